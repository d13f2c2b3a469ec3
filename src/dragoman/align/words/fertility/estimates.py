"""Word classes, and probabilities from counts. Sparse counts lean on those of a wider context."""

import math
from functools import cache

import numpy as np

from dragoman.align.words.fertility.limits import CLASSES, LONGEST, MOST_FERTILE, SAME_CEPT
from dragoman.align.words.grid import Side
from dragoman.kernels.ragged import Array

# How many counts the wider context is worth.
FERTILITY_PRIOR, DISTORTION_PRIOR = 10, 300
# The share of each distortion that is spread evenly. It also keeps a pair's product within a float64.
EVEN_SHARE = 0.2
_FIRST_FERTILITIES = np.append(0.2, 0.6 * 0.25 ** np.arange(MOST_FERTILE))
_FIRST_INSERTIONS = np.array([0.95, 0.05])
_TENSION = 4.0


def frequency_classes(side: Side) -> Array:
    """By word. The commonest have a class each, and all others class 0: bands of those align no better."""
    order = np.argsort(-np.bincount(side.words.values, minlength=len(side.types)), kind="stable")
    return np.maximum(CLASSES - 1 - np.argsort(order), 0).astype(np.int32)


def smoothed(counts: Array, prior: Array, worth: float) -> Array:
    """Distributions along the last axis."""
    counts = counts + worth * prior / prior.sum(axis=-1, keepdims=True)
    return counts / counts.sum(axis=-1, keepdims=True)


def class_fertilities(counts: Array, classes: Array) -> Array:
    """[class, fertility], from the counts of each word."""
    pooled = np.stack([np.bincount(classes, column, CLASSES) for column in counts.T], axis=1)
    return smoothed(
        pooled, smoothed(pooled.sum(axis=0), _FIRST_FERTILITIES, FERTILITY_PRIOR), FERTILITY_PRIOR
    )


def insertion(counts: Array) -> Array:
    """The chance that a word brings one from the empty word: p1."""
    return smoothed(counts, _FIRST_INSERTIONS, FERTILITY_PRIOR)[1]


def null_fertilities(chance: float, deficient: bool) -> Array:
    """[emitted words, how many the empty word emits]: each of the others brings one with this probability.

    If `deficient`, those words pick among all positions, as the others do in Models 3 and 4, and not just
    the vacant ones. Else they alone would waste no probability, and training would favour them.
    """
    heights, sizes = np.ogrid[: LONGEST + 1, : LONGEST + 1]
    return _null_ways(deficient) * chance**sizes * (1 - chance) ** np.maximum(heights - 2 * sizes, 0)


def positions(counts: Array) -> Array:
    """[emitted words - 1, position on the diagonal, position], and 0 outside the sentence."""
    lasts, diagonals, places = np.ogrid[:LONGEST, :LONGEST, :LONGEST]
    inside = places <= lasts
    prior = inside * np.exp(-_TENSION * np.abs(places - diagonals) / np.maximum(lasts + 1, diagonals))
    return _evened(smoothed(counts, prior, DISTORTION_PRIOR), inside) * (diagonals <= lasts)


def jumps(counts: Array) -> Array:
    """[context, class, jump + LONGEST]. Within a cept, jumps only go forward."""
    sizes, table = np.arange(-LONGEST, LONGEST + 1), np.empty_like(counts)
    for contexts, allowed in (slice(SAME_CEPT), np.ones(len(sizes))), (slice(SAME_CEPT, None), sizes > 0):
        prior = smoothed(
            counts[contexts].sum(axis=(0, 1)), allowed * 0.6 ** np.abs(sizes - 1), DISTORTION_PRIOR
        )
        table[contexts] = _evened(smoothed(counts[contexts], prior, DISTORTION_PRIOR), allowed)
    return table


def _evened(probabilities: Array, allowed: Array) -> Array:
    return (1 - EVEN_SHARE) * probabilities + EVEN_SHARE * allowed / allowed.sum(axis=-1, keepdims=True)


@cache
def _null_ways(deficient: bool) -> Array:
    ways = np.zeros((LONGEST + 1, LONGEST + 1))
    for height in range(1, LONGEST + 1):
        for size in range(height // 2 + 1):
            placing = math.factorial(size) / height**size if deficient else 1
            ways[height, size] = math.comb(height - size, size) * placing
    return ways
