"""Word precision, recall and F: how many words are shared with the reference, in any order."""

from functools import partial

import numpy as np

from dragoman.kernels.ragged import Array
from dragoman.metrics.batch import Batch
from dragoman.metrics.ngrams import best_overlaps, overlaps
from dragoman.metrics.words import tokeniser_for, words_of


def batch_statistics(batch: Batch, language: str) -> Array:
    """For each hypothesis, against its best reference: matches, its words and the reference's."""
    encoded = batch.encode(partial(words_of, tokeniser=tokeniser_for(language)))
    return best_overlaps(overlaps(encoded, 1), f_scores)


def precisions(counts: Array) -> Array:
    return 100 * counts[..., 0] / np.maximum(counts[..., 1], 1)


def recalls(counts: Array) -> Array:
    return 100 * counts[..., 0] / np.maximum(counts[..., 2], 1)


def f_scores(counts: Array) -> Array:
    return 200 * counts[..., 0] / np.maximum(counts[..., 1] + counts[..., 2], 1)
