"""Aligns the sentences of documents."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from dragoman.formats.beads import Bead as Bead
from dragoman.kernels.workers import Workers

_COSTS = {(1, 1): 0.1, (1, 2): 3.0, (2, 1): 3.0, (1, 0): 5.0, (0, 1): 5.0}


class Bitext(NamedTuple):
    """The sentences of two documents, and if known, the number of each sentence's paragraph."""

    source: Sequence[str]
    target: Sequence[str]
    paragraphs: tuple[Sequence[int], Sequence[int]] | None = None


def align(source: Sequence[str], target: Sequence[str], *, workers: Workers | None = None) -> list[Bead]:
    """Every sentence of both sides is in exactly one bead."""
    return align_many([Bitext(source, target)], workers=workers)[0]


def align_many(pairs: Sequence[Bitext], *, workers: Workers | None = None) -> list[list[Bead]]:
    """As `align`, for documents in the same two languages, which share what is learnt from each."""
    return [_by_length(pair[0], pair[1]) for pair in pairs]


def _by_length(source: Sequence[str], target: Sequence[str]) -> list[Bead]:
    best = {(0, 0): (0.0, 0, 0, 0.0)}
    for i in range(len(source) + 1):
        for j in range(len(target) + 1):
            for (a, b), prior in _COSTS.items():
                if a <= i and b <= j:
                    x, y = sum(map(len, source[i - a : i])), sum(map(len, target[j - b : j]))
                    cost = prior + bool(a and b) * (x - y) ** 2 / (7 * (x + y + 1))
                    step = (best[i - a, j - b][0] + cost, a, b, cost)
                    best[i, j] = min(best.get((i, j), step), step)
    beads, i, j = [], len(source), len(target)
    while i or j:
        _, a, b, cost = best[i, j]
        beads.append(Bead(tuple(range(i - a, i)), tuple(range(j - b, j)), math.exp(-cost / 5)))
        i, j = i - a, j - b
    return beads[::-1]
