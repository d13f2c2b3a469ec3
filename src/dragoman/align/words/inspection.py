"""Chosen sentence pairs with their links, to be looked at."""

import re
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from dragoman.errors import DragomanError
from dragoman.formats.fields import Text, name_of
from dragoman.formats.links import SURE, read_links
from dragoman.formats.tokenised import Pairs, require_as_many
from dragoman.progress import Progress

FIRST_LINES = 20
_RANGE = re.compile(r" *([0-9]{1,12})(?:-([0-9]{1,12}))? *")
Cells = dict[tuple[int, int], bool]  # each link, and whether it is sure


class LinkedPair(NamedTuple):
    line: int
    source: list[str]
    target: list[str]
    links: Cells
    gold: Cells | None


def linked_pairs(
    source: Text,
    target: Text | None,
    links: Text,
    gold: Text | None,
    one_based: bool,
    lines: str | Iterable[int] | None,
    progress: Progress,
) -> list[LinkedPair]:
    pairs = Pairs()
    pairs.read(source, target, progress)
    rows = _rows(lines, pairs.rows, name_of(source), progress)
    words = [[[side.words[word] for word in row] for row in side.take(rows).lists()] for side in pairs.sides]

    def cells(text: Text, one_based: bool) -> list[Cells]:
        read = read_links(text, one_based)
        require_as_many(source, pairs.rows, text, read.rows)
        found = [{(i, j): score == SURE for i, j, score in row} for row in read.take(rows).lists()]
        for row, own, *sides in zip(rows.tolist(), found, *words, strict=True):
            _require_inside(own, len(sides[0]), len(sides[1]), name_of(text), row + 1)
        return found

    wanted = [None] * len(rows) if gold is None else cells(gold, one_based)
    return list(map(LinkedPair, (rows + 1).tolist(), words[0], words[1], cells(links, False), wanted))


def _rows(lines: str | Iterable[int] | None, count: int, name: str, progress: Progress) -> np.ndarray:
    if lines is None:
        lines = range(1, max(min(count, FIRST_LINES), 1) + 1)
        if count > FIRST_LINES:
            progress.note(f"showing the first {FIRST_LINES} of {count:,} pairs; --lines chooses others")
    rows: list[int] = []
    for part in (lines if isinstance(lines, str) else ",".join(map(str, lines))).split(","):
        found = _RANGE.fullmatch(part)
        first, last = (int(found[1]), int(found[2] or found[1])) if found else (0, 0)
        if not 1 <= first <= last:
            raise DragomanError(f"{part!r} names no lines; count them from 1, as in --lines 3,5-8")
        if last > count:
            raise DragomanError(f"it has {count} lines, so no line {last}; choose others with --lines", name)
        rows += range(first - 1, last)
    return np.array(rows)


def _require_inside(cells: Cells, sources: int, targets: int, name: str, line: int) -> None:
    for i, j in cells:
        if i >= sources or j >= targets:
            cause = f"the link {i}-{j} is outside a pair of {sources} and {targets} tokens"
            raise DragomanError(
                f"{cause}; check the order of the files, and whether links count from 1", name, line
            )
