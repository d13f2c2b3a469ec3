"""Searches a corridor, and keeps the beads of every path that is nearly as good as the best."""

from typing import NamedTuple

import numpy as np

from dragoman.align.sentences.corridor import Corridor
from dragoman.align.sentences.habits import Habits, score
from dragoman.align.sentences.overlap import Overlap
from dragoman.align.sentences.spans import Spans
from dragoman.kernels.hashing import mix, pair_key
from dragoman.kernels.jit import inline, kernel
from dragoman.kernels.ragged import Array

# Kept for each cell: the best score of all paths, and of those that skip a sentence of one side there.
_ANY, _SOURCE_GAP, _TARGET_GAP = range(3)
_ROOM, _SPARE_ROOM = 25, 200_000  # beads for each sentence, and for any text
_TIE = 1e-4  # times up to 255 is added to a score, so that paths through monotonous text differ


class _Search(NamedTuple):
    habits: Habits
    shapes: Array
    source: Overlap
    target: Overlap
    trust: float  # in the words of each direction
    lows: Array
    highs: Array
    origins: Array  # by row: the number of its cell in column 0


def plausible_beads(
    habits: Habits, overlaps: list[Overlap], trust: float, corridor: Corridor, beam: float
) -> Spans:
    """In the order of their ends."""
    widths = corridor.highs - corridor.lows + 1
    shapes = np.ascontiguousarray(np.argwhere(np.isfinite(habits.shapes)))
    origins = np.cumsum(widths) - widths - corridor.lows
    search = _Search(habits, shapes, overlaps[0], overlaps[1], trust / 2, *corridor, origins)
    before = np.empty((widths.sum(), 3))
    _forward(search, before)
    room = _ROOM * (len(widths) + corridor.highs[-1]) + _SPARE_ROOM
    while True:
        found = np.empty((room, 4), np.int32)
        count = _backward(search, before, np.full_like(before, -np.inf), before[-1, _ANY] - beam, found)
        if count <= room:
            return Spans(*found[:count][::-1].T.copy())
        # In monotonous or unrelated texts, too many paths are alike.
        beam, room = (beam / 3, room) if beam > _TIE else (beam, 2 * room)


@inline
def _cell(search: _Search, row: int, column: int) -> int:
    """Or -1 outside the corridor."""
    inside = row >= 0 and search.lows[row] <= column <= search.highs[row]
    return search.origins[row] + column if inside else -1


@inline
def _within_document(habits: Habits, row: int, column: int, sources: int, targets: int) -> bool:
    ours, theirs = habits.source.documents, habits.target.documents
    return ours[row - sources] == theirs[column - 1] and ours[row - 1] == theirs[column - targets]


@inline
def _score(search: _Search, row: int, column: int, sources: int, targets: int) -> float:
    total = 0.0
    for sentence in range(row - sources, row):
        total += search.source.values[search.source.origins[sentence] + column, targets - 1]
    for sentence in range(column - targets, column):
        total += search.target.values[search.target.origins[sentence] + row, sources - 1]
    tie = _TIE * (mix(pair_key(row, column)) >> np.uint64(56))
    return score(search.habits, row, column, sources, targets) + search.trust * total + tie


@inline
def _gap(search: _Search, row: int, column: int, state: int) -> tuple[int, float]:
    """The cell where a skipped sentence starts, or -1, and its score."""
    if state == _SOURCE_GAP:
        return _cell(search, row - 1, column), search.habits.source.lone[max(row - 1, 0)]
    return _cell(search, row, column - 1), search.habits.target.lone[max(column - 1, 0)]


@kernel
def _forward(search: _Search, before: Array) -> None:
    habits = search.habits
    for row in range(len(search.lows)):
        origin, low, high = search.origins[row], search.lows[row], search.highs[row]
        before[origin + low : origin + high + 1] = -np.inf
        before[0, _ANY] = 0.0
        for shape in range(len(search.shapes)):
            if search.shapes[shape, 0] <= row:
                _arrive(search, before, row, search.shapes[shape, 0], search.shapes[shape, 1])
        for column in range(low, high + 1):
            for state in range(_SOURCE_GAP, _TARGET_GAP + 1):
                start, lone = _gap(search, row, column, state)
                if start >= 0:
                    opened = before[start, _ANY] + habits.gap_opens[state - 1]
                    total = lone + max(opened, before[start, state] + habits.gap_goes_on)
                    before[origin + column, state] = total
                    before[origin + column, _ANY] = max(before[origin + column, _ANY], total)


@inline
def _arrive(search: _Search, before: Array, row: int, sources: int, targets: int) -> None:
    first = row - sources
    low = max(search.lows[row], search.lows[first] + targets)
    for column in range(low, min(search.highs[row], search.highs[first] + targets) + 1):
        if _within_document(search.habits, row, column, sources, targets):
            start, cell = search.origins[first] + column - targets, search.origins[row] + column
            total = before[start, _ANY] + _score(search, row, column, sources, targets)
            before[cell, _ANY] = max(before[cell, _ANY], total)


@kernel
def _backward(search: _Search, before: Array, after: Array, least: float, found: Array) -> int:
    """Follows only the beads that it keeps. Returns their number, or more than there is room for."""
    habits, count = search.habits, 0
    after[-1, _ANY] = 0.0
    for row in range(len(search.lows) - 1, -1, -1):
        if count > len(found):
            break
        for column in range(search.highs[row], search.lows[row] - 1, -1):
            cell = search.origins[row] + column
            for state in range(_SOURCE_GAP, _TARGET_GAP + 1):
                rest = max(after[cell, _ANY], after[cell, state])
                if before[cell, state] + rest >= least:
                    start, lone = _gap(search, row, column, state)
                    after[start, state] = rest + lone + habits.gap_goes_on
                    after[start, _ANY] = max(after[start, _ANY], rest + lone + habits.gap_opens[state - 1])
                    count = _keep(
                        found, count, row, column, int(state == _SOURCE_GAP), int(state == _TARGET_GAP)
                    )
            if before[cell, _ANY] + after[cell, _ANY] < least:
                continue
            for shape in range(len(search.shapes)):
                sources, targets = search.shapes[shape, 0], search.shapes[shape, 1]
                start = _cell(search, row - sources, column - targets)
                if start >= 0 and _within_document(habits, row, column, sources, targets):
                    rest = after[cell, _ANY] + _score(search, row, column, sources, targets)
                    if before[start, _ANY] + rest >= least:
                        after[start, _ANY] = max(after[start, _ANY], rest)
                        count = _keep(found, count, row, column, sources, targets)
    return count


@inline
def _keep(found: Array, count: int, row: int, column: int, sources: int, targets: int) -> int:
    if count < len(found):
        found[count, 0], found[count, 1] = row - sources, row
        found[count, 2], found[count, 3] = column - targets, column
    return count + 1
