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
_WEIGHT, _EVEN, _MERGE, _KEEP = 10.0, 0.6, 0.0, 1.0
_BLOCK = 20_000  # beads whose vectors are held at once


def refine(latest: Round, texts: tuple[Sequence[str], Sequence[str]], embed: Embed) -> Round:
    """Only the beads that the words leave plausible are embedded."""
    judge = latest.judge
    beads = judge.plausible(latest.path, _BEAM)
    scores, paired = judge.scores(beads), np.flatnonzero(beads.paired)
    chances = decide(judge, beads, scores).chances[paired]
    if not len(paired):
        return latest
    blocks = [beads.take(paired[start : start + _BLOCK]) for start in range(0, len(paired), _BLOCK)]
    judge.workers.progress.expect(len(blocks))
    likeness, strangers = np.concatenate(
        [_cosines(block, texts, embed, judge.workers) for block in blocks], axis=1
    )
    # Models differ in scale, so 0 becomes the likeness of strangers, and 1 that of a usual translation.
    chance = strangers.mean()
    likeness = (likeness - chance) / max(likeness @ chances / (chances.sum() or 1) - chance, 0.1)
    sizes = np.add(*beads.shapes)[paired]
    scores[paired] = _KEEP * scores[paired] + _WEIGHT * (likeness - _EVEN) * sizes / 2 - _MERGE * (sizes - 2)
    return decide(judge, beads, scores)


def _cosines(
    beads: Spans, texts: tuple[Sequence[str], Sequence[str]], embed: Embed, workers: Workers
) -> Array:
    """Between each bead's sides; and between its source and the target of a bead far away."""
    runs: list[str] = []
    rows = []
    for side, (starts, ends) in zip(texts, beads.sides, strict=True):
        numbers, firsts = distinct(pair_keys(starts, ends))
        rows.append(numbers + len(runs))
        runs += [" ".join(side[start:end]) for start, end in zip(starts[firsts], ends[firsts], strict=True)]
    vectors = embed(runs, workers)
    partners = rows[1], np.roll(rows[1], beads.size // 2)
    return np.array([np.einsum("ij,ij->i", vectors[rows[0]], vectors[other]) for other in partners])
