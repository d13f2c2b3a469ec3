"""Posteriors and expected counts, over the best alignment found and its neighbours."""

import math
from typing import NamedTuple

import numpy as np

from dragoman.align.words.components import Posteriors
from dragoman.align.words.fertility.distortion import ALL_CEPTS, Distortions, place
from dragoman.align.words.fertility.exchange import Chunk, Counts
from dragoman.align.words.fertility.limits import VACANCIES
from dragoman.align.words.fertility.pair import PAIR, Pair, alignable, change, fertility, load, start
from dragoman.align.words.fertility.search import MOST_NEIGHBOURS, NEIGHBOUR, climb, log_probability
from dragoman.align.words.grid import Grids, grid_row
from dragoman.kernels.jit import inline, kernel
from dragoman.kernels.ragged import Array


class _Results(NamedTuple):
    cells: Array
    nulls: Array
    scores: Array
    counts: Counts


def expect(chunk: Chunk, mode: int, table: Array, guide: Posteriors, climbing: bool) -> Posteriors:
    """Starts from the guide's best alignments. Pairs that are beyond the model keep the guide's beliefs.

    Without `climbing`, those alignments alone are counted, and all pairs keep the guide's beliefs.
    """
    counts = Counts(np.zeros(chunk.fertilities.shape), np.zeros(2), np.zeros(table.shape))
    totals = table.cumsum(axis=-1, dtype=np.float64) if mode == VACANCIES else np.zeros((0, 0, 0))
    model = Distortions(mode, table, totals, counts.distortions)
    results = _Results(guide.cells.copy(), guide.nulls.copy(), guide.scores.copy(), counts)
    scratch = np.zeros(1, PAIR), np.empty(MOST_NEIGHBOURS, NEIGHBOUR)
    _expect(chunk, alignable(chunk.grids), model, climbing, *scratch, results)
    return Posteriors(*results) if climbing else guide._replace(evidence=counts)


@kernel
def _expect(
    chunk: Chunk,
    numbers: Array,
    model: Distortions,
    climbing: bool,
    pairs: Array,
    neighbours: Array,
    results: _Results,
) -> None:
    pair, grids = pairs[0], chunk.grids
    for number in numbers:
        load(pair, chunk, number)
        start(pair, grids, number, results.cells, results.nulls)
        found = climb(model, pair, neighbours) if climbing else 0
        total = _count_neighbourhood(model, pair, neighbours[:found], grids, number, results)
        if climbing:
            results.scores[number] = log_probability(pair) + math.log(total)


@inline
def _count_neighbourhood(
    model: Distortions, pair: Pair, neighbours: Array, grids: Grids, number: int, results: _Results
) -> float:
    """Returns its probability over that of the alignment itself."""
    results.cells[grids.offsets[number] : grids.offsets[number + 1]] = 0
    results.nulls[grids.emitted.offsets[number] : grids.emitted.offsets[number + 1]] = 0
    total = 1.0
    for neighbour in neighbours:
        total += neighbour.gain
    for neighbour in neighbours:
        left = change(pair, neighbour.word, neighbour.cept, neighbour.partner)
        _count(model, pair, neighbour.gain / total, grids, number, results)
        change(pair, neighbour.word, left, neighbour.partner)
    _count(model, pair, 1 / total, grids, number, results)
    return total


@inline
def _count(
    model: Distortions, pair: Pair, weight: float, grids: Grids, number: int, results: _Results
) -> None:
    for word in range(pair.height):
        if pair.links[word] < pair.width:
            grid_row(results.cells, grids, number, word)[pair.links[word]] += weight
        else:
            results.nulls[grids.emitted.offsets[number] + word] += weight
    for cept in range(pair.width):
        results.counts.fertilities[grids.given.offsets[number] + cept, fertility(pair, cept)] += weight
    inserted = fertility(pair, pair.width)
    results.counts.insertions[0] += weight * (pair.height - 2 * inserted)
    results.counts.insertions[1] += weight * inserted
    place(model, pair, ALL_CEPTS, weight)
