"""Options that a request brings along. They are written as given, even if the corpus lacks their words."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from dragoman.engines.base import Request
from dragoman.engines.phrase.parts import HINTED
from dragoman.kernels.ragged import Array, Ragged
from dragoman.search.options import LINKED_WORDS, Options
from dragoman.text.languages import compounds_freely
from dragoman.text.orthography import Orthography
from dragoman.text.segments import Kind
from dragoman.text.terms import Term
from dragoman.text.vocabulary import UNKNOWN
from dragoman.text.writing import Given, given_word

_SHORTEST_HEAD = 4  # letters
_OFTEN = 4  # a phrase pair needs more occurrences to inflect a term


class Wording(NamedTuple):
    words: list[int]
    given: list[Given]

    @classmethod
    def of(cls, texts: Sequence[tuple[str, bool]], target: Orthography) -> list["Wording"]:
        """Each text comes with whether it is verbatim."""
        tokens = target.tokens(target.tokeniser.segment(text) for text, _ in texts)
        words = target.vocabulary.ids(tokens.keys)
        if not target.tokeniser.pretokenised:
            usual = target.casing.usual[target.casing.lower.ids(map(str.lower, tokens.keys))]
            words = np.where(target.casing.seen_inside[words], words, usual)
        rows = tokens.piece_ids.with_values(words[tokens.key_ids]).lists()
        return [
            cls(own, [given_word(tokens, start + at, not at, verbatim) for at in range(len(own))])
            for own, start, (_, verbatim) in zip(rows, tokens.offsets.tolist(), texts, strict=False)
        ]


class Spelt(NamedTuple):
    """Options, some of whose words are written as given."""

    options: Options
    given: dict[int, dict[int, Given]]  # by option, then by its word

    def by_word(self, chosen: Array) -> dict[int, Given]:
        """For the words of these options, end to end."""
        if not self.given:
            return {}
        lengths = self.options.words.lengths[chosen]
        starts, steps = np.cumsum(lengths) - lengths, np.flatnonzero(np.isin(chosen, list(self.given)))
        return {
            start + at: word
            for start, option in zip(starts[steps].tolist(), chosen[steps].tolist(), strict=True)
            for at, word in self.given[option].items()
        }


def impose(
    spelt: Spelt,
    requests: Sequence[Request],
    offsets: Array,
    target: Orthography,
    features: Sequence[str],
) -> Spelt:
    """Leaves for each term its own option, and the phrases that hold it whole and have its wording."""
    terms = [
        (term, range(offset + at.start, offset + at.stop))
        for request, offset in zip(requests, offsets.tolist(), strict=False)
        for term, at in _located(request)
    ]
    if not terms:
        return spelt
    options = spelt.options
    texts = [(form, term.verbatim) for term, _ in terms for form in (term.wording, *term.variants)]
    wordings, chooser = iter(Wording.of(texts, target)), _Chooser(spelt, features)
    own = [
        chooser.require(at, list(islice(wordings, 1 + len(term.variants))), term.inflected)
        for term, at in terms
    ]
    kept, added = np.flatnonzero(chooser.allowed), [entry for entry in own if entry]
    given = {
        int(kept.searchsorted(old)): words for old, words in chooser.given.items() if chooser.allowed[old]
    }
    given |= {len(kept) + new: dict(enumerate(entry.wording.given)) for new, entry in enumerate(added)}
    return Spelt(
        Options.concatenate([options.take(kept), _options_of(added, options, target, features)]), given
    )


def _located(request: Request) -> list[tuple[Term, range]]:
    """Where an outside text has made two terms share a token, the first has it."""
    found: list[tuple[Term, range]] = []
    tokens = request.segment.tokens if request.terms else []
    starts, ends = [token.start for token in tokens], [token.end for token in tokens]
    for term in request.terms:
        at = range(bisect_right(ends, term.span.start), bisect_left(starts, term.span.end))
        if at and (not found or found[-1][1].stop <= at.start):
            found.append((term, at))
    return found


class _Added(NamedTuple):
    at: range
    wording: Wording
    model: int  # the option whose scores it takes


class _Chooser:
    def __init__(self, spelt: Spelt, features: Sequence[str]) -> None:
        options = spelt.options
        self._recurs = (
            options.features[:, features.index("rarity") if "rarity" in features else 0] > -1 / _OFTEN
        )
        self._options, self._longest = options, int(options.lengths.max())
        self._order = np.argsort(options.starts, kind="stable")
        self._starts = options.starts[self._order]
        self.allowed = np.ones(len(options.starts), np.bool_)
        self.given = spelt.given.copy()

    def require(self, at: range, wordings: list[Wording], any_form: bool) -> _Added | None:
        """Returns the option to add, unless the table has it."""
        options = self._options
        near = self._order[slice(*self._starts.searchsorted([at.start - self._longest + 1, at.stop]))]
        near = near[options.starts[near] + options.lengths[near] > at.start]
        starts, lengths = options.starts[near], options.lengths[near]
        holds = (starts <= at.start) & (starts + lengths >= at.stop)
        self.allowed[near[~holds]] = False
        whole, known = near[holds], False
        spans = list(zip(starts[holds].tolist(), lengths[holds].tolist(), strict=True))
        listed = list(zip(whole.tolist(), spans, options.words.take(whole).lists(), strict=True))
        plain = {option: span for option, span, words in listed if self._has(option, words, wordings[:1])}
        for option, span, words in listed:
            # Another form will do after words with which the corpus often has it, and never the given one.
            governed = span[0] < at.start and self._recurs[option] and span not in plain.values()
            self.allowed[option] &= option in plain or (
                (governed or any_form) and self._has(option, words, wordings[1:])
            )
            known |= span[1] == len(at) and words == wordings[0].words and self.allowed[option]
        within = (starts == at.start) & (lengths <= len(at))
        return None if known else _Added(at, wordings[0], near[within][lengths[within].argmax()])

    def _has(self, option: int, words: list[int], wordings: list[Wording]) -> bool:
        given = self.given.get(option, {})
        for wording in wordings:
            size = len(wording.words)
            for start in range(len(words) - size + 1 if UNKNOWN not in wording.words else 0):
                places = range(start, start + size)
                if words[start : start + size] == wording.words and given.keys().isdisjoint(places):
                    self.given[option] = given | dict(zip(places, wording.given, strict=True))
                    return True
        return False


def _options_of(
    added: Sequence[_Added], options: Options, target: Orthography, features: Sequence[str]
) -> Options:
    like = options.take(np.array([entry.model for entry in added], np.int64))
    words = Ragged.from_rows(
        [_as_heard(entry.wording, own, target) for entry, own in zip(added, like.words.lists(), strict=True)]
    )
    for name, values in {"words": words.lengths, "unknown": 0, "guessed": 0, HINTED: 0}.items():
        if name in features:
            like.features[:, features.index(name)] = values
    lengths = np.array([len(entry.at) for entry in added], np.int64)
    links = np.array(list(map(_all_links, lengths.tolist(), words.lengths.tolist())), np.uint64)
    return like._replace(lengths=lengths, words=words, links=links)


def _all_links(read: int, written: int) -> int:
    """Every word of a term is linked to every other, since a glossary tells no more."""
    of_one_word = (1 << min(read, LINKED_WORDS)) - 1
    return sum(of_one_word << LINKED_WORDS * word for word in range(min(written, LINKED_WORDS)))


def _as_heard(wording: Wording, free: list[int], target: Orthography) -> list[int]:
    """The language models hear a word that they lack as its compound's head, or as the free translation.

    So the words around it still agree with something like it.
    """
    if target.tokeniser.pretokenised:
        return wording.words
    words = wording.words.copy()
    for at, given in enumerate(wording.given):
        if words[at] == UNKNOWN and given.kind == Kind.WORD and not given.verbatim:
            alone = free if len(words) == len(free) == 1 else []
            words[at] = next(filter(None, [*_heads(given.text, target), *alone]), UNKNOWN)
    return words


def _heads(word: str, target: Orthography) -> list[int]:
    """The words that it may end in, the longest first."""
    if not compounds_freely(target.tokeniser.language):
        return []
    starts = range(_SHORTEST_HEAD - 1, len(word) - _SHORTEST_HEAD + 1)
    return target.casing.usual[target.casing.lower.ids(word[start:].lower() for start in starts)].tolist()
