"""Finds stretches where one side has lost or gained lines, from the lengths alone."""

from collections.abc import Mapping, Sequence

import numpy as np

from dragoman.errors import DragomanError
from dragoman.kernels.ragged import Array

_WINDOW = 50  # pairs
_LONGEST_LAG = 5
_STRONG, _POOR = 0.7, 0.4  # correlations
# Mean deviation over standard deviation. Below it a few outliers, as in a glossary, could line up by chance.
_LEAST_EVENNESS = 0.6


def out_of_step(source_lengths: Array, target_lengths: Array) -> Array:
    """By pair: whether the lengths around it fit a neighbouring line's, and not each other."""
    pairs = len(source_lengths)
    windows = pairs // _WINDOW
    if windows < 2:
        return np.zeros(pairs, np.bool_)
    source, target = (np.log1p(lengths, dtype=np.float32) for lengths in (source_lengths, target_lengths))
    ours, padded = _standardised(source, windows), np.pad(target, _LONGEST_LAG, "reflect")

    def correlations(lag: int) -> Array:
        theirs = _standardised(padded[_LONGEST_LAG + lag :], windows)
        return np.asarray(np.einsum("ij,ij->i", ours, theirs) / _WINDOW)

    level, found = correlations(0), np.zeros(windows, np.bool_)
    telling = (np.abs(level) < _POOR) & (np.abs(ours).mean(axis=1) > _LEAST_EVENNESS)
    for lag in (*range(-_LONGEST_LAG, 0), *range(1, _LONGEST_LAG + 1)) if telling.any() else ():
        lagged = correlations(lag)
        sure = telling & (lagged > _STRONG)
        # Two sure windows running condemn all the stretch around them that fits this lag better.
        better = (lagged > level) & (lagged > _POOR)
        stretches = np.cumsum(~better)
        found |= better & np.isin(stretches, stretches[1:][sure[1:] & sure[:-1]])
    return np.pad(found.repeat(_WINDOW), (0, pairs % _WINDOW), "edge")


def require_in_step(texts: Mapping[str, Sequence[str]]) -> None:
    """Of equally long lists that should say the same line by line."""
    first, *others = texts
    if len(texts[first]) < 2 * _WINDOW:
        return
    lengths = {name: np.fromiter(map(len, lines), np.int64) for name, lines in texts.items()}
    for name in others:
        if (shifted := out_of_step(lengths[first], lengths[name])).any():
            cause = f"{first} and {name} are out of step from about line {shifted.argmax() + 1:,}"
            raise DragomanError(f"{cause}; one has lost or gained a line, so put that right")


def _standardised(values: Array, windows: int) -> Array:
    """A row for each window, with mean 0 and deviation 1. A constant one is all but 0."""
    rows = values[: windows * _WINDOW].reshape(windows, _WINDOW)
    rows = rows - rows.mean(axis=1, keepdims=True)
    variances = np.einsum("ij,ij->i", rows, rows) / _WINDOW
    return np.asarray(rows / np.sqrt(variances + 1e-6)[:, None])
