"""Sentence alignment against a gold standard: a bead counts only if both its sides are exactly right."""

import os
from collections.abc import Iterable, Sequence

from dragoman.errors import DragomanError
from dragoman.formats.beads import Bead, read_beads
from dragoman.formats.files import AnyPath

Beads = AnyPath | Iterable[Bead]


def score_beads(beads: Beads, gold: Beads) -> dict[str, float]:
    """Strict precision, recall and F, in percent. Recall is over the gold beads that have two sides."""
    return score_documents([(beads, gold)])


def score_documents(documents: Sequence[tuple[Beads, Beads]]) -> dict[str, float]:
    """As `score_beads`, over several documents together."""
    found, wanted = (
        {(number, *sides) for number, beads in enumerate(column) for sides in _sides(beads)}
        for column in zip(*documents, strict=True)
    )
    pairs = set(filter(lambda bead: bead[1] and bead[2], wanted))
    if not pairs:
        raise DragomanError("the gold standard has no bead with two sides; write them as [9, 10]:[9]")
    precision, recall = 100 * len(found & wanted) / max(len(found), 1), 100 * len(found & pairs) / len(pairs)
    return {"precision": precision, "recall": recall, "f": 2 * precision * recall / (precision + recall or 1)}


def _sides(beads: Beads) -> list[tuple[frozenset[int], frozenset[int]]]:
    listed = read_beads(beads) if isinstance(beads, str | os.PathLike) else beads
    return [(frozenset(bead.source), frozenset(bead.target)) for bead in listed if bead.source or bead.target]
