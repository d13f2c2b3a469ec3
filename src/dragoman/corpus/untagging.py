"""Text without its inline tags."""

import numpy as np

from dragoman.corpus.columns import Column
from dragoman.kernels.ragged import Ragged
from dragoman.markup.stripping import untagged


def without_tags(column: Column) -> Column:
    """Engines are asked without inline tags, so they learn without them."""
    texts = column.texts
    rows = np.unique(texts.offsets.searchsorted(np.flatnonzero(texts.values == ord("<")), "right") - 1)
    if not len(rows):
        return column
    bare, order = Ragged.from_strings(map(untagged, texts.take(rows).strings())), np.arange(texts.rows)
    order[rows] = texts.rows + np.arange(len(rows))
    return Column(column.units, Ragged.concatenate([texts, bare]).take(order))
