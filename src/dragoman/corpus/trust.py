"""How far to trust each of several corpora: by how much of a dev set it explains, for its size."""

import numpy as np

from dragoman.kernels.hashing import distinct, pair_keys
from dragoman.kernels.ragged import Array, Ragged

_LEAST_TRUST = 0.001
_FULL_TRUST = 1 / 3  # corpora of one kind differ this much by chance
_SMOOTHING = 10  # tokens of all the corpora that each one's word frequencies start from
_DOUBT = 200  # dev tokens that it takes to doubt a corpus
_ROUNDS = 50


def corpus_trust(sentences: Ragged, corpora: Array, dev: Array) -> Array:
    """By sentence, from `_LEAST_TRUST` to 1. `corpora` numbers each one's corpus, and `dev` has words.

    The dev set is fitted as a mixture of the corpora's word frequencies. Counts weighted by the result
    are about those of that mixture.
    """
    everywhere = np.bincount(sentences.values) / max(len(sentences.values), 1)
    dev = dev[dev < len(everywhere)]
    wanted = np.bincount(dev[everywhere[dev] > 0], minlength=len(everywhere))
    sizes = np.bincount(corpora, sentences.lengths)
    if np.count_nonzero(sizes) < 2 or not wanted.any():
        return np.ones(sentences.rows, np.float32)
    asked = wanted[sentences.values] > 0
    owners, words = np.repeat(corpora, sentences.lengths)[asked], sentences.values[asked]
    entries, firsts = distinct(pair_keys(owners, words))
    owners, words, counts = owners[firsts], words[firsts], np.bincount(entries)
    explained = expected = wanted.sum() * sizes / sizes.sum()
    for _ in range(_ROUNDS):
        scales = explained / wanted.sum() / (sizes + _SMOOTHING)
        mixture = np.bincount(words, scales[owners] * counts, len(wanted))
        claims = wanted / (mixture + _SMOOTHING * scales.sum() * everywhere + 1e-30)
        own = np.bincount(owners, counts * claims[words], len(sizes))
        explained = scales * (own + _SMOOTHING * (everywhere * claims).sum())
    # What each would explain if it were like the corpora that explain most.
    due = expected * np.exp(np.average(np.log((explained + 1) / (expected + 1)), weights=explained))
    trust = (explained + _DOUBT) / (due + _DOUBT)
    return np.where(trust > _FULL_TRUST, 1, trust.clip(min=_LEAST_TRUST)).astype(np.float32)[corpora]
