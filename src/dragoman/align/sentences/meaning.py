"""Adds the likeness of sentence vectors to the evidence."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np

from dragoman.align.sentences.rounds import Round, decide
from dragoman.align.sentences.spans import Spans
from dragoman.kernels.ragged import Array
from dragoman.kernels.workers import Workers

Embed = Callable[[Sequence[str], Workers], Array]  # gives a vector of length 1 for each text
Texts = tuple[Sequence[str], Sequence[str]]

_BEAM = 14.0
# Weights in log odds, fitted together to the likelihood of known beads.
_WORDS = 0.45  # the vectors tell much the same again
_DISTANCE = 1.8
_SPILL = 4.8
_MERGE = 1.5  # for each sentence beyond two, since longer texts lie nearer whatever they say
_PAIR = 0.4
_NEAREST, _FARTHEST_USUAL = 0.02, 0.5  # distances: one less the cosine
_BLOCK = 10_000  # beads whose vectors are held at once


def refine(latest: Round, texts: Texts, embed: Embed) -> Round:
    """Only the beads that the words leave plausible are embedded."""
    judge = latest.judge
    beads = judge.plausible(latest.path, _BEAM)
    scores, paired = judge.scores(beads), np.flatnonzero(beads.paired)
    chances = decide(judge, beads, scores).chances[paired]
    if not chances.any():
        return latest
    blocks = [beads.take(paired[start : start + _BLOCK]) for start in range(0, len(paired), _BLOCK)]
    judge.workers.progress.expect(len(blocks))
    distances, spills = np.hstack([_compare(block, texts, embed, judge.workers) for block in blocks])
    # Models and languages differ in scale, so both count from what is usual here.
    distances -= min(np.average(distances, weights=chances), np.log(_FARTHEST_USUAL))
    spills -= np.average(spills, weights=chances)
    merged = np.add(*beads.shapes)[paired] - 2
    scores[paired] = (
        _WORDS * scores[paired] - _DISTANCE * distances - _SPILL * spills - _MERGE * merged + _PAIR
    )
    return decide(judge, beads, scores)


def _compare(beads: Spans, texts: Texts, embed: Embed, workers: Workers) -> Array:
    """The log distance between each bead's sides, and how much of their meaning spills over its edges."""
    runs: dict[str, int] = {}
    rows = [
        [
            [runs.setdefault(" ".join(side[start:end]), len(runs)) for start, end in spans]
            for spans in _own_and_beside(*own)
        ]
        for side, own in zip(texts, beads.sides, strict=True)
    ]
    vectors = embed(list(runs), workers)
    if "" in runs:  # beyond either end of the text
        vectors[runs[""]] = 0
    ours, theirs = vectors[np.array(rows)]
    cosines = np.vecdot(ours[0], theirs[0])
    spills = _spill(ours, theirs[0], cosines) + _spill(theirs, ours[0], cosines)
    return np.array([np.log((1 - cosines).clip(_NEAREST)), spills])


def _own_and_beside(starts: Array, ends: Array) -> list[Iterable[tuple[int, int]]]:
    spans = (starts, ends), ((starts - 1).clip(0), starts), (ends, ends + 1)
    return [zip(firsts.tolist(), lasts.tolist(), strict=True) for firsts, lasts in spans]


def _spill(side: Array, other: Array, cosines: Array) -> Array:
    """How well a sentence beside this side explains what the side itself leaves of the other."""
    own, before, after = side
    rest = other - cosines[:, None] * own
    sines = np.sqrt((1 - cosines**2).clip(_NEAREST))
    return np.maximum(np.vecdot(before, rest), np.vecdot(after, rest)) / sines
