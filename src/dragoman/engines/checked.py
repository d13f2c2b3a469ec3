"""Any engine, with flags on what looks wrong in its translations."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from itertools import chain

import numpy as np

from dragoman.engines.base import Engine, Request, Translation, overlap
from dragoman.engines.word_list import Renderings, WordList
from dragoman.kernels.hashing import pair_keys
from dragoman.kernels.ragged import Array, group
from dragoman.memory.matches import AMBIGUOUS
from dragoman.text.checks import (
    NUMBERS,
    OMISSION,
    PLACEHOLDERS,
    TERM,
    UNTRANSLATED,
    Flag,
    length_flags,
    text_flags,
)
from dragoman.text.languages import capitalises_nouns
from dragoman.text.segments import Kind, Span
from dragoman.text.terms import folded
from dragoman.text.vocabulary import UNKNOWN

_CODE = re.compile(r"\d|\w[._]\w")  # as in file_name and config.ini
_RELIABLE = 0.6  # how often a word must have some translation, to be missed when it has none
_PLAUSIBLE = 0.01  # the chance of a translation that accounts for a word
_OMITTED = 1.8  # the sum of those first chances, over missed words in a row


class CheckedEngine:
    """`expansion` is the usual number of target tokens for a source token."""

    def __init__(self, engine: Engine, word_list: WordList | None, expansion: float) -> None:
        self._engine, self._word_list, self._expansion = engine, word_list, expansion

    def translate(self, requests: Sequence[Request]) -> list[list[Translation]]:
        results = self._engine.translate(requests)
        asked = [request for request, listed in zip(requests, results, strict=True) for _ in listed]
        flags = iter(self.flags(asked, [translation.text for translation in chain.from_iterable(results)]))
        return [[_flagged(translation, next(flags)) for translation in listed] for listed in results]

    def flags(self, requests: Sequence[Request], texts: Sequence[str]) -> list[list[Flag]]:
        """Where only other sources have the text, there is nothing to check by."""
        flags: list[list[Flag]] = [[] for _ in requests]
        rows = [row for row, request in enumerate(requests) if request.segment.pieces]
        for row in rows:
            flags[row] += text_flags(requests[row].segment.text, texts[row], requests[row].terms)
        if self._word_list and rows:
            comparison = Comparison(
                self._word_list, [requests[row] for row in rows], [texts[row] for row in rows]
            )
            for number, flag in chain(
                comparison.untranslated(), comparison.omissions(), comparison.lengths(self._expansion)
            ):
                flags[rows[number]].append(flag)
        return flags


class Comparison:
    """Sources and their translations, as the words that the model knows."""

    def __init__(self, word_list: WordList, requests: Sequence[Request], texts: Sequence[str]) -> None:
        source, target = word_list.source, word_list.target
        self._word_list, self._requests = word_list, requests
        self.read = source.tokens(request.segment for request in requests)
        self.segments = list(map(target.tokeniser.segment, texts))
        self.written = target.tokens(self.segments)
        self.sources, self.targets = source.encode(self.read), target.encode(self.written)

    @cached_property
    def renderings(self) -> tuple[Renderings, Array]:
        """Those of the source's words, and for each a key of its segment and its word."""
        found = self._word_list.look_up(self.sources.values)
        return found, pair_keys(self.sources.row_numbers()[found.owners], found.words)

    @cached_property
    def target_keys(self) -> Array:
        return pair_keys(self.targets.row_numbers(), self.targets.values)

    def accounted(self) -> tuple[Array, Array]:
        """By source position: whether one of its translations is there, and the chance of having any."""
        (owners, _, chances, inverse), keys = self.renderings
        there = np.isin(keys, self.target_keys) & (chances + inverse >= _PLAUSIBLE)
        size = len(self.sources.values)
        return np.bincount(owners, there, size) > 0, np.bincount(owners, chances, size)

    def untranslated(self) -> Iterator[tuple[int, Flag]]:
        """Words of the source that the target's corpus lacks, other than names and terms."""
        written, rows = self.written, self.targets.row_numbers()
        strange = np.flatnonzero((self.targets.values == UNKNOWN) & (written.kinds < Kind.MARK))
        for number, positions in enumerate(group(rows[strange], self.targets.rows).lists()):
            if positions:
                words = dict.fromkeys(
                    written.texts[piece] for piece in written.piece_ids.values[strange[positions]]
                )
                if copied := self._copied(self._requests[number], list(words)):
                    yield number, Flag(UNTRANSLATED, ", ".join(copied))

    def omissions(self) -> Iterator[tuple[int, Flag]]:
        """Runs of words that nearly always have a translation, and here have none of theirs."""
        rows = self.sources.row_numbers()
        found, expected = self.accounted()
        judged = np.flatnonzero((expected >= _RELIABLE) & (self.read.kinds < Kind.MARK))
        runs = np.cumsum(found[judged] | (np.diff(rows[judged], prepend=0) != 0))[~found[judged]]
        lost = judged[~found[judged]]
        tokens_of = cache(lambda number: self._requests[number].segment.tokens)
        for run in np.flatnonzero(np.bincount(runs, expected[lost]) >= _OMITTED).tolist():
            own = lost[slice(*runs.searchsorted([run, run + 1]))]
            number = int(rows[own[0]])
            request, (first, last) = self._requests[number], own[[0, -1]] - self.sources.offsets[number]
            span = Span(tokens_of(number)[first].start, tokens_of(number)[last].end)
            if not any(overlap(term.span, span) for term in request.terms):
                yield number, Flag(OMISSION, span.of(request.segment.text))

    def lengths(self, expansion: float) -> Iterator[tuple[int, Flag]]:
        sizes = zip(self.targets.lengths.tolist(), (expansion * self.sources.lengths).tolist(), strict=True)
        return ((number, flag) for number, own in enumerate(sizes) for flag in length_flags(*own))

    def _copied(self, request: Request, words: list[str]) -> list[str]:
        text, terms = request.segment.text, folded(" ".join(term.wording for term in request.terms))
        nouns = capitalises_nouns(request.source)
        return [
            word
            for word in words
            if len(word) > 2
            and not _CODE.search(word)
            and folded(word) not in terms
            and (
                (word[1:] == word[1:].lower() and word.lower() in text)
                or (word.istitle() and (word in text if nouns else text.startswith(word)))
            )
        ]


def _flagged(translation: Translation, found: list[Flag]) -> Translation:
    """A person's translation is checked only for what can be wrong for certain."""
    match = translation.match
    if match and match.is_used_as(translation.text):
        found = [flag for flag in found if flag.kind in (TERM, NUMBERS, PLACEHOLDERS)]
    elif match and match.doubt == AMBIGUOUS:
        found = [*found, Flag(NUMBERS, f"the closest match was not used, as {AMBIGUOUS}")]
    return translation._replace(flags=[*translation.flags, *found]) if found else translation
