"""Adds the likeness of sentence vectors to the evidence."""

from collections.abc import Callable, Sequence

import numpy as np

from dragoman.align.sentences.rounds import Round, decide
from dragoman.align.sentences.spans import Spans
from dragoman.kernels.hashing import distinct, pair_keys
from dragoman.kernels.ragged import Array
from dragoman.kernels.workers import Workers

Embed = Callable[[Sequence[str], Workers], Array]  # gives a vector of length 1 for each text

_BEAM = 14.0
_WORD_TRUST = 0.45  # the vectors tell much the same again
_NEARNESS = 3.2  # log odds for each unit in the logarithm of the distance between two vectors
_MERGE = 1.5  # for each sentence beyond two, since longer texts lie nearer whatever they say
_PAIR = 1.0  # for a bead that lies as near as most
_NEAREST, _FARTHEST_USUAL = 0.02, 0.5  # distances: one less the cosine
_BLOCK = 20_000  # beads whose vectors are held at once


def refine(latest: Round, texts: tuple[Sequence[str], Sequence[str]], embed: Embed) -> Round:
    """Only the beads that the words leave plausible are embedded."""
    judge = latest.judge
    beads = judge.plausible(latest.path, _BEAM)
    scores, paired = judge.scores(beads), np.flatnonzero(beads.paired)
    chances = decide(judge, beads, scores).chances[paired]
    if not chances.any():
        return latest
    blocks = [beads.take(paired[start : start + _BLOCK]) for start in range(0, len(paired), _BLOCK)]
    judge.workers.progress.expect(len(blocks))
    cosines = np.concatenate([_cosines(block, texts, embed, judge.workers) for block in blocks])
    distances = np.log((1 - cosines).clip(_NEAREST))
    # Models and languages differ in scale.
    distances -= min(np.average(distances, weights=chances), np.log(_FARTHEST_USUAL))
    merged = np.add(*beads.shapes)[paired] - 2
    scores[paired] = _WORD_TRUST * scores[paired] - _NEARNESS * distances - _MERGE * merged + _PAIR
    return decide(judge, beads, scores)


def _cosines(
    beads: Spans, texts: tuple[Sequence[str], Sequence[str]], embed: Embed, workers: Workers
) -> Array:
    runs: list[str] = []
    rows = []
    for side, (starts, ends) in zip(texts, beads.sides, strict=True):
        numbers, firsts = distinct(pair_keys(starts, ends))
        rows.append(numbers + len(runs))
        runs += [" ".join(side[start:end]) for start, end in zip(starts[firsts], ends[firsts], strict=True)]
    vectors = embed(runs, workers)
    return np.einsum("ij,ij->i", vectors[rows[0]], vectors[rows[1]])
