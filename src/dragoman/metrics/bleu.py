"""BLEU (Papineni et al. 2002), as sacreBLEU computes it by default."""

import math
from collections.abc import Sequence
from functools import partial

import numpy as np

from dragoman.kernels.ragged import Array, Ragged
from dragoman.metrics.batch import Batch, Lines
from dragoman.metrics.ngrams import count_matches, count_ngrams
from dragoman.metrics.words import tokeniser_for, words_of

ORDER = 4


def word_statistics(hypotheses: Ragged, sentences: Array, references: Ragged, per_sentence: int = 1) -> Array:
    """For each hypothesis: its matches and its n-grams by order, and the nearest reference's length."""
    lengths = np.sort(references.lengths.reshape(-1, per_sentence))[sentences]
    nearest = np.take_along_axis(
        lengths, np.abs(lengths - hypotheses.lengths[:, None]).argmin(axis=1)[:, None], 1
    )
    matches = count_matches(hypotheses, sentences, references, per_sentence, ORDER)
    return np.hstack([matches, count_ngrams(hypotheses.lengths, ORDER), nearest])


def statistics(hypotheses: Lines, references: Sequence[Lines], language: str) -> Array:
    return batch_statistics(Batch.of([hypotheses], references), language)


def batch_statistics(batch: Batch, language: str) -> Array:
    return word_statistics(*batch.encode(partial(words_of, tokeniser=tokeniser_for(language))))


def score(totals: Array, effective_order: bool = False) -> float:
    """With `effective_order`, as for one sentence, orders that have no n-grams are left out."""
    *counts, reference_length = totals.tolist()
    matches, ngrams = counts[:ORDER], counts[ORDER:]
    orders = ORDER - ngrams.count(0)
    if not any(matches) or (orders < ORDER and not effective_order):
        return 0.0
    log_score, stand_in = min(0, 1 - reference_length / ngrams[0]), 1.0
    for matched, total in zip(matches[:orders], ngrams[:orders], strict=True):
        stand_in /= 1 if matched else 2
        log_score += math.log((matched or stand_in) / total) / orders
    return 100 * math.exp(log_score)


def scores(counts: Array, effective_order: bool = False) -> Array:
    """`score` along the last axis."""
    rows = counts.reshape(-1, counts.shape[-1])
    return np.reshape([score(totals, effective_order) for totals in rows], counts.shape[:-1])
