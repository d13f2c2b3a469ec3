"""Which words set each hypothesis apart from its nearest reference."""

from collections import Counter
from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from dragoman.kernels.jit import kernel
from dragoman.kernels.ragged import Array, Ragged, row
from dragoman.metrics.band import Alignment, align, lay_band, room_for, slopes_of
from dragoman.metrics.batch import Batch, Encoded
from dragoman.metrics.wer import distances
from dragoman.metrics.words import Words, locate_words, tokeniser_for

_SUBSTITUTION = 2  # as dear as a spare word and a missing one, so that as many words as possible match


class Verdict(IntEnum):
    MOVED = 1  # the other text has the word to spare, in another place
    ABSENT = 2


class Run(NamedTuple):
    """Neighbouring words with the same verdict."""

    verdict: Verdict
    start: int
    end: int


class Difference(NamedTuple):
    reference: int  # which of the sentence's
    in_hypothesis: list[Run]
    in_reference: list[Run]


def differences(batch: Batch, language: str) -> Iterator[Difference]:
    """One for each hypothesis."""
    offered, wanted = (
        locate_words(side, tokeniser_for(language)) for side in (batch.hypotheses, batch.references)
    )
    nearest = distances(Encoded(offered.hashes, batch.sentences, wanted.hashes, batch.per_sentence)).argmin(
        axis=1
    )
    rows = batch.sentences * batch.per_sentence + nearest
    pairs = Encoded(offered.hashes, np.arange(len(rows)), wanted.hashes.take(rows), 1)
    wrong, missing = (
        side.with_values(np.empty(len(side.values), np.bool_))
        for side in (pairs.hypotheses, pairs.references)
    )
    _find_errors(pairs, slopes_of(pairs), room_for(pairs), wrong, missing)
    for number, (own, other) in enumerate(zip(wrong.lists(), missing.lists(), strict=True)):
        spare, lacking = _errors(offered, number, own), _errors(wanted, rows[number], other)
        yield Difference(int(nearest[number]), _runs(spare, lacking), _runs(lacking, spare))


class _Error(NamedTuple):
    position: int
    word: int
    start: int
    end: int


def _errors(words: Words, line: int, flags: list[bool]) -> list[_Error]:
    own = slice(*words.hashes.offsets[line : line + 2])
    hashes, spans = words.hashes.values[own].tolist(), words.spans[own].tolist()
    return [_Error(at, hashes[at], *spans[at]) for at, flag in enumerate(flags) if flag]


def _runs(errors: list[_Error], opposite: list[_Error]) -> list[Run]:
    unclaimed, previous = Counter(error.word for error in opposite), -2
    runs: list[Run] = []
    for position, word, start, end in errors:
        verdict = Verdict.MOVED if unclaimed[word] > 0 else Verdict.ABSENT
        unclaimed[word] -= 1
        if position == previous + 1 and runs[-1].verdict == verdict:
            start = runs.pop().start
        runs.append(Run(verdict, start, end))
        previous = position
    return runs


@kernel
def _find_errors(pairs: Encoded, slopes: Array, alignment: Alignment, wrong: Ragged, missing: Ragged) -> None:
    for number in range(len(slopes)):
        words, reference = row(pairs.hypotheses, number), row(pairs.references, number)
        lay_band(alignment.band, len(words), len(reference), slopes[number, 0])
        align(alignment, words, reference, _SUBSTITUTION)
        for i in range(len(words)):
            wrong.values[wrong.offsets[number] + i] = alignment.wrong[i]
        for j in range(len(reference)):
            missing.values[missing.offsets[number] + j] = alignment.missing[j]
