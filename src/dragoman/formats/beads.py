"""Files of beads, one a line: `[9, 10]:[9]`, with an optional `:confidence`."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from dragoman.errors import DragomanError
from dragoman.formats.files import AnyPath, display_name, read_text

DOUBTFUL = 0.8  # a bead with less confidence than this wants a look, and is not learnt from
_SIDE = r"\s*\[\s*((?:[0-9]{1,12}(?:[\s,]+[0-9]{1,12})*)?)\s*\]\s*"
_BEAD = re.compile(rf"{_SIDE}:{_SIDE}(?::\s*([0-9]*\.?[0-9]+(?:e-?[0-9]+)?)\s*)?", re.IGNORECASE)


class Bead(NamedTuple):
    """Sentences that translate each other, counted from 0. One side is empty if the other has no match."""

    source: tuple[int, ...]
    target: tuple[int, ...]
    confidence: float = 1.0  # the chance that both sides are exactly right

    @property
    def is_pair(self) -> bool:
        return bool(self.source and self.target)

    @property
    def is_sure_pair(self) -> bool:
        return self.is_pair and self.confidence >= DOUBTFUL


def are_beads(lines: Iterable[str]) -> bool:
    return next(filter(str.strip, lines), "").lstrip().startswith("[")


def read_beads(path: AnyPath) -> list[Bead]:
    return parse_beads(read_text(path).splitlines(), display_name(path))


def parse_beads(lines: Iterable[str], name: str) -> list[Bead]:
    beads = []
    for number, line in enumerate(lines, 1):
        if match := _BEAD.fullmatch(line):
            source, target = (tuple(map(int, side.replace(",", " ").split())) for side in match.group(1, 2))
            beads.append(Bead(source, target, float(match[3] or 1)))
        elif line.strip():
            raise DragomanError("this is not a bead; write one a line, such as [9, 10]:[9]", name, number)
    return beads


def beads_text(beads: Iterable[Bead]) -> str:
    return "".join(f"{list(bead.source)}:{list(bead.target)}:{bead.confidence:.3f}\n" for bead in beads)
