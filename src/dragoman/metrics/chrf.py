"""chrF (Popović 2015), as sacreBLEU computes it by default."""

from collections.abc import Sequence

import numpy as np

from dragoman.kernels.ragged import Array
from dragoman.metrics.batch import Batch, Encoded, Lines
from dragoman.metrics.ngrams import best_overlaps, overlaps
from dragoman.metrics.words import characters_of as characters_of

ORDER = 6
_RECALL_WEIGHT = 4  # beta squared


def statistics(hypotheses: Lines, references: Sequence[Lines], language: str) -> Array:
    return batch_statistics(Batch.of([hypotheses], references), language)


def batch_statistics(batch: Batch, language: str) -> Array:
    return character_statistics(batch.encode(characters_of))


def character_statistics(texts: Encoded) -> Array:
    """For each hypothesis, against its best reference: matches, its n-grams and the reference's, by order."""
    counts = overlaps(texts, ORDER)
    _, offered, wanted = np.split(counts, 3, axis=-1)
    offered[wanted == 0] = 0
    return best_overlaps(counts, f_scores)


def score(totals: Array) -> float:
    return float(f_scores(totals))


def f_scores(counts: Array) -> Array:
    matches, offered, wanted = np.split(counts, 3, axis=-1)
    orders = np.maximum(((offered > 0) & (wanted > 0)).sum(axis=-1), 1)
    precision, recall = (
        (matches / np.maximum(total, 1)).sum(axis=-1) / orders for total in (offered, wanted)
    )
    return (
        100
        * (1 + _RECALL_WEIGHT)
        * precision
        * recall
        / np.maximum(_RECALL_WEIGHT * precision + recall, 1e-16)
    )
