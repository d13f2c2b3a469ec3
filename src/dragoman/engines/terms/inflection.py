"""Inflected terms, as the corpus shows them: a change of ending in the source brings one in the target."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import islice, product
from typing import NamedTuple

import numpy as np

from dragoman.engines.word_list import WordList
from dragoman.kernels.ragged import Array, heaviest
from dragoman.text.endings import Change, change_between, changes_among
from dragoman.text.segments import Kind

_SAME: Change = ("", "")
_STUDIED = 8000  # the commonest words show which endings go together
_REGULAR, _RELIABLE = 0.1, 0.4  # a change's share of the commonest one's cases, and of its own
_USUAL = 0.5  # that first share for a change, such as the plural, that is trusted with no form to show for it
_ACCOMPANIES = 0.08  # how often a target's change must come with the source's
_VOWELS = frozenset("aeiouy")
_MOST_FORMS = 64
_FEW_CHANGES = 2  # a corpus that shows fewer is too small to rule one out


class _Rule(NamedTuple):
    """What comes of one change of ending in the source."""

    companions: dict[Change, float]  # the share of each change in the target
    is_usual: bool


class Inflector:
    """All words are in lower case. Threads may share it."""

    def __init__(self, word_list: WordList, sources: Array, targets: Array) -> None:
        """`sources` and `targets` are the two corpora's words."""
        self._word_list, self._sources, self._targets = word_list, sources, targets
        self._translations = lru_cache(1 << 14)(self._look_up)

    def inflect(self, changed: tuple[str, str], wording: Sequence[str]) -> Sequence[str] | None:
        """The wording's words for a source with one word changed; none if that makes it another word."""
        word, form = changed
        companions, usual = self._rule(word, form)
        shown = [
            other
            for other in self._translations(form)
            if len(wording) == 1 and change_between(wording[0], other)
        ]
        if shown and (companions or (form.startswith(word) and len(self._regular) < _FEW_CHANGES)):
            return shown[:1]
        if not companions or not self._alike(word, form):
            return None
        ranked = [(companions.get(_SAME, 0), 0, wording)] * usual
        for choice in islice(product(*(_changed(own, companions) for own in wording)), 1, _MOST_FORMS):
            words = [own for own, _ in choice]
            if count := self._occurrences(words):
                ranked.append((max(share for _, share in choice), count, words))
        return max(ranked)[2] if ranked else None

    def variants(self, source: Sequence[str], wording: Sequence[str], any_form: bool) -> list[Sequence[str]]:
        """Other forms of the wording that the source is translated as: any, or rarer and longer ones."""
        known: dict[str, float] = {}
        for word in source:
            known |= self._translations(word)

        def forms(word: str) -> list[str]:
            akin = [other for other in known if other != word and change_between(word, other)]
            marked = [
                other for other in akin if known[other] < known.get(word, 0) and len(other) >= len(word)
            ]
            return [word, *(akin if any_form else marked)]

        return list(islice(product(*map(forms, wording)), 1, _MOST_FORMS))

    def _rule(self, word: str, form: str) -> _Rule:
        """A rare spelling of a usual change counts as that, unless it may be another word: cod, codes."""
        change = change_between(word, form) or _SAME
        if change in self._regular:
            return self._regular[change]
        if change[0] or (self._translations(word) and self._translations(form)):
            for other, rule in self._regular.items():
                if rule.is_usual and _is_spelling_of(change, other):
                    return rule
        return _Rule({}, is_usual=False)

    def _alike(self, word: str, form: str) -> bool:
        """Where the corpus has both, new and news are told apart by their translations."""
        ours, theirs = (list(self._translations(own))[:2] for own in (word, form))
        return not ours or not theirs or any(change_between(a, b) for a in ours for b in theirs)

    def _look_up(self, word: str) -> dict[str, float]:
        """The likeliest first."""
        casing = self._word_list.source.casing
        _, words, chances, _ = self._word_list.look_up(casing.usual[casing.lower.ids([word])])
        found: dict[str, float] = defaultdict(float)
        for other, chance in zip(
            self._word_list.target.vocabulary.words(words), chances.tolist(), strict=True
        ):
            found[other.lower()] += chance
        return dict(sorted(found.items(), key=lambda entry: -entry[1]))

    def _occurrences(self, words: Sequence[str]) -> int:
        casing = self._word_list.target.casing
        ids = casing.usual[casing.lower.ids(words)]
        if len(ids) == 1 or not ids.all():
            return int(ids.all())
        places = np.flatnonzero(self._targets[: len(self._targets) - len(ids) + 1] == ids[0])
        for step, word in enumerate(ids):
            places = places[self._targets[places + step] == word]
        return len(places)

    @cached_property
    def _regular(self) -> dict[Change, _Rule]:
        cases: Counter[Change] = Counter()
        seen: dict[Change, Counter[Change]] = defaultdict(Counter)
        for change, meaning, other_meaning in changes_among(self._meanings()):
            cases[change] += 1
            if companion := change_between(meaning, other_meaning):
                seen[change][companion] += 1
        most = max((own.total() for own in seen.values()), default=0)
        return {
            change: _Rule(
                {one: n / own.total() for one, n in own.most_common() if n >= _ACCOMPANIES * own.total()},
                own.total() >= _USUAL * most,
            )
            for change, own in seen.items()
            if own.total() >= max(_REGULAR * most, _RELIABLE * cases[change])
        }

    def _meanings(self) -> Iterator[tuple[str, str]]:
        """The commonest words, each with its likeliest translation."""
        source, target = self._word_list.source, self._word_list.target
        counts = np.bincount(self._sources, minlength=len(source.kinds)) * (source.kinds == Kind.WORD)
        words = np.argsort(-counts, kind="stable")[:_STUDIED].astype(np.int32)
        owners, others, chances, _ = self._word_list.look_up(words)
        known = np.unique(owners)
        best = others[heaviest(owners, chances, len(words))[known]]
        spellings, meanings = source.vocabulary.words(words[known]), target.vocabulary.words(best)
        return zip(map(str.lower, spellings), map(str.lower, meanings), strict=True)


def _is_spelling_of(change: Change, usual: Change) -> bool:
    """As boxes and entries are of the plural in -s."""
    old, new = change
    joint = new.removesuffix(usual[1])
    return not usual[0] and joint != new and len(joint) > len(old) and _VOWELS.issuperset(old + joint)


def _changed(word: str, changes: dict[Change, float]) -> Iterator[tuple[str, float]]:
    """The word itself first."""
    yield word, 0
    for (ending, other), share in changes.items():
        if (
            ending != other
            and word.endswith(ending)
            and change_between(word, form := word.removesuffix(ending) + other)
        ):
            yield form, share
