"""Files of beads, one a line: `[9, 10]:[9]`, with an optional `:confidence`."""

from typing import NamedTuple


class Bead(NamedTuple):
    """Sentences that translate each other, counted from 0. One side is empty if the other has no match."""

    source: tuple[int, ...]
    target: tuple[int, ...]
    confidence: float = 1.0  # the chance that both sides are exactly right
