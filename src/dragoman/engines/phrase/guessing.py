"""Options for unknown words, which are read as other forms of known ones, or as compounds of those."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple, Self

import numpy as np
import regex

from dragoman.engines.phrase.table import PhraseTable, first_rows
from dragoman.kernels.ragged import Array, Ragged, group
from dragoman.search.options import LINKED_WORDS, Options
from dragoman.text.endings import LONGEST_ENDING, SHORTEST_STEM, Change, changes_among, cuts
from dragoman.text.languages import compounds_freely
from dragoman.text.orthography import Orthography
from dragoman.text.segments import Kind
from dragoman.text.tokens import Tokens
from dragoman.text.vocabulary import UNKNOWN, Vocabulary

_GUESSABLE = regex.compile(r"[\p{L}\p{M}]{4,40}")
_SAME_START = 4  # letters
_STUDIED = 15_000  # the commonest words show which endings can change
# A change needs so many cases, that share of the commonest change's, and to keep the meaning that often.
_FEWEST_CASES, _REGULAR, _RELIABLE = 3, 0.03, 0.4
# A reading costs so much for each part, less the log of its count, and for each ending that it changes.
_PART_COST, _MOST_FAMILIAR, _CHANGE_COST = 8.0, 5.0, 2.0
_AFFORDABLE = 1.5  # for each letter of the word
_CHOICES = (8, 4, 2)  # translations of each part, by the number of parts


class _Known(NamedTuple):
    word: int
    spelling: str
    translation: str
    occurrences: int


class Guesser(NamedTuple):
    forms: Vocabulary  # the words that have a translation, in lower case
    words: Array  # by form
    costs: Array
    changes: dict[str, list[str]]  # by ending: those that can take its place and keep the meaning
    most_parts: int
    titled: Array  # by word: whether it has a capital inside a sentence too, or may have
    guesses_titled: bool  # whether rare words with a capital are mostly translated, as German nouns are

    @classmethod
    def learn(cls, source: Orthography, target: Orthography, table: PhraseTable) -> Self:
        """From a table of single words."""
        best, spellings = table.rows[first_rows(table.rows)], source.vocabulary.words()
        best = best[source.kinds[best["source_start"]] == Kind.WORD]
        best = best[np.argsort(-best["counts"][:, 1].astype(np.int64), kind="stable")]
        words, counts = best["source_start"].tolist(), best["counts"][:, 1].tolist()
        translations = target.vocabulary.words(best["target_start"])
        known = list(map(_Known, words, (spellings[word] for word in words), translations, counts))
        forms = Vocabulary.of(entry.spelling.lower() for entry in known)
        commonest = np.unique(forms.ids(entry.spelling.lower() for entry in known), return_index=True)[1]
        chosen = [_Known(UNKNOWN, "", "", 0)] * (forms.size - len(commonest)) + [known[n] for n in commonest]
        lowered = [e.translation.islower() for e in known if e.occurrences <= 2 and e.spelling.istitle()]
        return cls(
            forms,
            np.array([entry.word for entry in chosen], np.int32),
            np.array([_PART_COST - min(math.log1p(entry.occurrences), _MOST_FAMILIAR) for entry in chosen]),
            _inflections(chosen[:_STUDIED]),
            len(_CHOICES) if compounds_freely(source.tokeniser.language) else 1,
            np.array([word == UNKNOWN or spelling.istitle() for word, spelling in enumerate(spellings)]),
            2 * sum(lowered) > len(lowered),
        )

    def options(self, tokens: Tokens, words: Array, unknown: Array, table: PhraseTable) -> Options:
        """For those of the words at the positions `unknown` that can be read."""
        positions = self._common_words(tokens, words, unknown)
        readings = [self._read(tokens.keys[key].lower()) for key in tokens.key_ids[positions].tolist()]
        parts = [word for reading in readings for word in reading]
        found = table.look_up(Ragged.of_singles(np.array(parts, np.int32)))
        rivals = iter(group(found.starts, len(parts)).lists())
        combinations = [
            (position, chosen)
            for position, reading in zip(positions.tolist(), readings, strict=True)
            if reading
            for chosen in product(*[next(rivals)[: _CHOICES[len(reading) - 1]] for _ in reading])
        ]
        return _joined(found, combinations)

    def _common_words(self, tokens: Tokens, words: Array, unknown: Array) -> Array:
        """Not names: words with a capital where those are mostly names, or beside another, as in Dr. Berg."""
        small, capital, stop = np.array([(k == k.lower(), k.istitle(), k == ".") for k in tokens.keys]).T
        titled = np.append(capital[tokens.key_ids] & self.titled[words], [False] * 2)
        rows = np.append(tokens.piece_ids.row_numbers(), [-1] * 2)
        shortened = stop[tokens.key_ids[unknown - 1]]
        named = np.zeros(len(unknown), np.bool_)
        for neighbour in (unknown - 1 - shortened, unknown + 1):
            named |= titled[neighbour] & (rows[neighbour] == rows[unknown])
        keys = tokens.key_ids[unknown]
        common = small[keys] | (capital[keys] & self.guesses_titled & ~named)
        return unknown[common & (tokens.key_kinds[keys] == Kind.WORD)]

    def _read(self, spelling: str) -> Sequence[int]:
        """The words of the cheapest reading; none if that costs too much."""
        size = len(spelling)
        best: dict[int, tuple[float, tuple[int, ...]]] = {0: (0, ())}
        for start in range(size if _GUESSABLE.fullmatch(spelling) else 0):
            if start in best and len(best[start][1]) < self.most_parts:
                spent, words = best[start]
                if spent + _PART_COST - _MOST_FAMILIAR > best.get(size, (_AFFORDABLE * size,))[0]:
                    continue
                last = len(words) + 1 == self.most_parts
                ends = [*range(size if last else start + SHORTEST_STEM, size - SHORTEST_STEM + 1), size]
                tries = list(self._other_forms(spelling, start, ends))
                forms = self.forms.ids(form for _, form, _ in tries)
                for number in np.flatnonzero(forms).tolist():
                    (end, _, cost), form = tries[number], forms[number]
                    longer = spent + cost + self.costs[form], (*words, self.words[form])
                    best[end] = min(best.get(end, longer), longer)
        cost, words = best.get(size, (0, ()))
        return words if cost <= _AFFORDABLE * size else ()

    def _other_forms(self, spelling: str, start: int, ends: list[int]) -> Iterator[tuple[int, str, float]]:
        """Each with the end of the part that it stands for, and its cost."""
        for end in ends:
            if len(part := spelling[start:end]) >= SHORTEST_STEM:
                yield end, part, 0
            for stem, ending in cuts(part):
                for other in self.changes.get(ending, ()):
                    yield end, stem + other, _CHANGE_COST


def _inflections(known: Sequence[_Known]) -> dict[str, list[str]]:
    """The changes of ending between known words that mostly leave the start of the translation as it is."""
    meanings = ((entry.spelling.lower(), entry.translation.lower()[:_SAME_START]) for entry in known)
    cases: Counter[Change] = Counter()
    alike: Counter[Change] = Counter()
    for change, meaning, other_meaning in changes_among(meanings):
        cases[change] += 1
        alike[change] += meaning == other_meaning
    changes, fewest = defaultdict(list), max(_FEWEST_CASES, _REGULAR * max(alike.values(), default=0))
    nouns = {e.spelling.lower() for e in known if len(e.spelling) == LONGEST_ENDING and e.spelling.istitle()}
    for (ending, other), count in alike.items():
        if count >= max(fewest, _RELIABLE * cases[ending, other]) and not {ending, other} & nouns:
            changes[ending].append(other)
    return dict(changes)


def _joined(found: Options, combinations: list[tuple[int, tuple[int, ...]]]) -> Options:
    """One option for each run of the parts' options, with every word linked to the unknown one."""
    chosen = Ragged.from_rows([options for _, options in combinations], np.int64)
    words = found.words.take(chosen.values)
    words = Ragged(words.values, words.offsets[chosen.offsets])
    linked = words.lengths.clip(max=LINKED_WORDS).astype(np.uint64)
    links = np.uint64(0x0101010101010101) >> LINKED_WORDS * (LINKED_WORDS - linked)
    features = chosen.with_values(found.features[chosen.values]).sums()
    starts = np.array([position for position, _ in combinations], np.int64)
    reordering = found.reordering[chosen.values[chosen.offsets[1:] - 1]]
    return Options(starts, np.ones_like(starts), words, links, features, reordering)
