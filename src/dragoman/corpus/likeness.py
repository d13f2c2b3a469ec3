"""How like a sample each sentence of a pool is: cross-entropy difference (Moore and Lewis 2010)."""

import numpy as np

from dragoman.kernels.hashing import hash_rows
from dragoman.kernels.ragged import Array, Ragged
from dragoman.kernels.workers import Workers, chunks
from dragoman.lm.automaton import NO_CONTEXT, LanguageModel
from dragoman.lm.batch import score_rows
from dragoman.lm.kneser_ney import estimate, with_markers
from dragoman.progress import Progress
from dragoman.text.vocabulary import SPECIAL_WORDS

_ORDER = 2
_RARE = len(SPECIAL_WORDS)  # stands for every word that the sample does not vouch for
_CHUNK_TOKENS = 1 << 18


def likeness(pool: Ragged, sample: Ragged, workers: Workers) -> Array:
    """By sentence: bits a token that the sample's model saves over the pool's. No sentence is empty."""
    # Words seen once become rare too, which teaches the sample's model how often to expect a new one.
    known = np.bincount(sample.values, minlength=pool.values.max() + 1) > 1
    numbers = np.where(known, _RARE + np.cumsum(known), _RARE).astype(np.int32)
    hashes = hash_rows(pool)
    pool, sample = (text.with_values(numbers[text.values]) for text in (pool, sample))

    def model(text: Ragged) -> LanguageModel:
        return LanguageModel.compile(estimate(text, int(numbers.max()) + 1, _ORDER, Progress(), quiet=True))

    workers.progress.expect(3)
    scores = _mean_scores(model(sample), pool, workers)
    # Each half is judged by a model of the other, since a model favours the sentences that it has seen.
    order = np.argsort(hashes, kind="stable")
    halves = [order[hashes[order] % 2 == half] for half in (0, 1)]
    for judged, others in (halves, halves[::-1]):
        if len(judged):
            others = others if len(others) else judged
            # As much text as the sample, so that neither model wins by its size.
            enough = np.searchsorted(np.cumsum(pool.lengths[others]), len(sample.values)) + 1
            scores[judged] -= _mean_scores(model(pool.take(others[:enough])), pool.take(judged), workers)
    return scores / np.log(2)


def _mean_scores(lm: LanguageModel, sentences: Ragged, workers: Workers) -> Array:
    def score(rows: slice) -> Array:
        marked = with_markers(sentences.cut(rows))
        states = np.full(marked.rows, NO_CONTEXT, np.uint32)
        scores, _ = score_rows(lm, marked.with_values(lm.tokens[marked.values]), states)
        return marked.with_values(scores).sums() / (marked.lengths - 1)  # <s> is given

    return np.concatenate(list(workers.map(score, chunks(sentences.lengths, _CHUNK_TOKENS))))
