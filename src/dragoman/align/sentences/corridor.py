"""The part of the table of all sentence pairs that is worth searching."""

from typing import NamedTuple

import numpy as np

from dragoman.align.sentences.linking import Dictionary
from dragoman.align.sentences.sides import Side
from dragoman.align.sentences.spans import Spans
from dragoman.kernels.hashing import pair_keys
from dragoman.kernels.jit import kernel
from dragoman.kernels.ragged import Array, Ragged, group, places_in_rows

_RARE = 12  # uses, at most, of a word that anchors
_LEAST_CHANCE = 0.15  # that a use of it is linked to its partner
_SLACK = 4  # anchors in a row that may be wrong
_MARGIN = 4  # sentences
_NEAR = 80  # sentences between anchors that support each other
_CELLS, _CELLS_A_SENTENCE = 5_000_000, 30


class Corridor(NamedTuple):
    """With `i` source sentences done, from `lows[i]` to `highs[i]` target sentences may be. Both rise."""

    lows: Array
    highs: Array

    def transposed(self) -> "Corridor":
        columns = np.arange(self.highs[-1] + 1)
        return Corridor(
            np.searchsorted(self.highs, columns), np.searchsorted(self.lows, columns, "right") - 1
        )


def corridor_of(sides: tuple[Side, Side], dictionary: Dictionary, path: Spans | None) -> Corridor:
    """Narrow where rare words show the way, and narrower still where they bear out an earlier path."""
    rows, columns = _supported(*_heaviest_chain(*rare_matches(sides, dictionary), sides[1].size))
    wide = _along(sides, rows, columns)
    if path is None:
        return wide
    narrow = _widened(_between(np.append(0, path.source_ends), np.append(0, path.target_ends), 0))
    agrees = (narrow.lows[rows] <= columns) & (columns <= narrow.highs[rows])
    settled = np.concatenate([[False], agrees[:-1] & agrees[1:] & (np.diff(rows) <= _NEAR), [False]])
    settled = settled[np.searchsorted(rows, np.arange(len(wide.lows)))]
    lows = np.where(settled, narrow.lows, np.minimum(narrow.lows, wide.lows))
    highs = np.where(settled, narrow.highs, np.maximum(narrow.highs, wide.highs))
    return Corridor(np.minimum.accumulate(lows[::-1])[::-1].copy(), np.maximum.accumulate(highs))


def _along(sides: tuple[Side, Side], *anchors: Array) -> Corridor:
    """Between anchors, as wide as can be afforded."""
    documents = np.arange(max(side.documents[-1] for side in sides) + 2)
    corners = [np.searchsorted(side.documents, documents) for side in sides]
    rows, columns = (np.sort(np.append(*points)) for points in zip(corners, anchors, strict=True))
    wide, bounds = _between(rows, columns, _SLACK), _between(corners[0], corners[1], 0)
    wide = Corridor(np.maximum(wide.lows, bounds.lows), np.minimum(wide.highs, bounds.highs))
    line = np.interp(np.arange(sides[0].size + 2), rows, columns).astype(np.int64)
    line[0] = 0
    radius, budget = sides[1].size, max(_CELLS, _CELLS_A_SENTENCE * (sides[0].size + sides[1].size))
    while True:
        lows = np.maximum(wide.lows, np.append(0, line[:-2]) - radius)
        corridor = Corridor(lows, np.minimum(wide.highs, line[1:] + radius))
        if (corridor.highs - corridor.lows).sum() <= budget or not radius:
            return _widened(corridor)
        radius = radius * 3 // 4


def _between(rows: Array, columns: Array, slack: int) -> Corridor:
    """The rectangles between points in order, from the table's first corner to its last."""
    every = np.arange(rows[-1] + 1)
    before, after = np.searchsorted(rows, every) - 1 - slack, np.searchsorted(rows, every, "right") + slack
    return Corridor(columns[before.clip(0)], columns[after.clip(max=len(rows) - 1)])


def _widened(corridor: Corridor) -> Corridor:
    rows, half = np.arange(len(corridor.lows)), _MARGIN // 2
    lows, highs = corridor.lows[(rows - half).clip(0)], corridor.highs[(rows + half).clip(max=rows[-1])]
    return Corridor((lows - half).clip(0), (highs + half).clip(max=highs[-1]))


def homes(side: Side) -> Ragged:
    """By word: the sentence of each use."""
    places = group(side.words.values, len(side.counts))
    return places.with_values(side.words.row_numbers()[places.values])


def rare_matches(sides: tuple[Side, Side], dictionary: Dictionary) -> tuple[Array, Array, Array]:
    """The pairs of sentences that share rare words, in order, and how much that says."""
    sources, targets = dictionary.partners.row_numbers(), dictionary.partners.values
    uses = np.maximum(sides[0].counts[sources], sides[1].counts[targets])
    chances = dictionary.lifts / dictionary.words
    telling = np.flatnonzero(chances * uses > _LEAST_CHANCE)
    telling = telling[np.argsort(uses[telling], kind="stable")]
    # A text that repeats itself has no rare words, and its rarest must do.
    rare = telling[(uses[telling] <= _RARE) | (np.cumsum(uses[telling]) <= sides[0].size)]
    ours, theirs = homes(sides[0]).take(sources[rare]), homes(sides[1]).take(targets[rare])
    partners = _of_like_rank(ours, theirs)
    rows, columns = np.repeat(ours.values, partners.lengths), partners.values
    weights = np.repeat(np.sqrt(chances[rare])[ours.row_numbers()], partners.lengths)
    kept = sides[0].documents[rows] == sides[1].documents[columns]
    rows, columns = rows[kept], columns[kept]
    # Columns fall within a row, so that a chain takes one of them at most.
    _, firsts, points = np.unique(
        pair_keys(rows, sides[1].size - columns), return_index=True, return_inverse=True
    )
    return rows[firsts], columns[firsts], np.bincount(points, weights[kept]).astype(np.float64)


def _of_like_rank(ours: Ragged, theirs: Ragged) -> Ragged:
    """For each use of a word, a few uses of its partner that are about as far through the text."""
    entries = ours.row_numbers()
    others = theirs.lengths[entries]
    sizes, middles = others.clip(max=_RARE), places_in_rows(ours.lengths) * others // ours.lengths[entries]
    return Ragged.gather(
        theirs.values, theirs.offsets[entries] + (middles - _RARE // 2).clip(0, others - sizes), sizes
    )


def _heaviest_chain(rows: Array, columns: Array, weights: Array, width: int) -> tuple[Array, Array]:
    chosen = np.zeros(len(rows), np.bool_)
    if len(rows):
        _chain(columns, weights, np.full(width + 1, -1), np.empty(len(rows), np.int64), chosen)
    return rows[chosen], columns[chosen]


@kernel
def _chain(columns: Array, totals: Array, tree: Array, previous: Array, chosen: Array) -> None:
    """`tree` is a Fenwick tree of the best point so far in each range of columns."""
    last = 0
    for point in range(len(columns)):
        best, node = -1, np.int64(columns[point])
        while node:
            if tree[node] >= 0 and (best < 0 or totals[tree[node]] > totals[best]):
                best = tree[node]
            node &= node - 1
        previous[point], node = best, columns[point] + 1
        totals[point] += totals[best] if best >= 0 else 0.0
        while node < len(tree):
            if tree[node] < 0 or totals[point] > totals[tree[node]]:
                tree[node] = point
            node += node & -node
        if totals[point] > totals[last]:
            last = point
    while last >= 0:
        chosen[last], last = True, previous[last]


def _supported(rows: Array, columns: Array) -> tuple[Array, Array]:
    """The anchors with two neighbours on either side that lie near and along a diagonal."""
    down, across = np.diff(rows), np.diff(columns)
    steady = (np.maximum(down, across) <= _NEAR) & (abs(down - across) <= 2 + 0.15 * (down + across))
    kept = 2 + np.flatnonzero(steady[:-3] & steady[1:-2] & steady[2:-1] & steady[3:])
    return rows[kept], columns[kept]
