"""Symmetrising and inverting links that any tool made."""

import numpy as np

from dragoman.align.words.alignments import Alignments
from dragoman.align.words.names import DEFAULT_HEURISTIC, HEURISTICS
from dragoman.align.words.symmetrise import symmetrise
from dragoman.errors import require_choice
from dragoman.formats.fields import Text
from dragoman.formats.links import in_order, read_links
from dragoman.formats.tokenised import require_as_many
from dragoman.kernels.ragged import Ragged
from dragoman.kernels.workers import Workers, chunks

_CHUNK_LINKS = 1 << 16


def symmetrise_links(
    forward: Text, backward: Text, method: str | None = None, *, threads: int | None = None
) -> Alignments:
    """Both are files or lists of `i-j` lines, with the source position first."""
    heuristic = method or DEFAULT_HEURISTIC
    require_choice("symmetrisation", heuristic, HEURISTICS)
    one, other = read_links(forward), read_links(backward)
    require_as_many(forward, one.rows, backward, other.rows)
    return Alignments.concatenate(
        Workers(threads).map(
            lambda rows: _unscored(symmetrise(one.cut(rows), other.cut(rows), heuristic)),
            chunks(one.lengths + other.lengths, _CHUNK_LINKS),
        )
    )


def invert_links(links: Text) -> Alignments:
    """With `j-i` for each `i-j`."""
    rows = read_links(links)
    rows.values["source"], rows.values["target"] = rows.values["target"], rows.values["source"].copy()
    return Alignments.concatenate(
        _unscored(in_order(rows.cut(part))) for part in chunks(rows.lengths, _CHUNK_LINKS)
    )


def _unscored(links: Ragged) -> Alignments:
    return Alignments(links, np.full(links.rows, np.nan))
