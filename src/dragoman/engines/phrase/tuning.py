"""The phrase engine's weights: sound ones to start from, and tuned ones."""

from collections.abc import Sequence

import numpy as np

from dragoman.engines.phrase.engine import Parts, feature_names, words_of
from dragoman.engines.phrase.table import SCORES
from dragoman.kernels.ragged import Array, Ragged
from dragoman.kernels.workers import Workers, chunks
from dragoman.metrics import bleu
from dragoman.search.chart import Batch
from dragoman.search.decoder import SearchSettings, decode, features_of
from dragoman.text.segments import Segment
from dragoman.text.vocabulary import UNKNOWN
from dragoman.tune.tuner import Candidates, Weights, tune

_CHUNK_TOKENS = 500


def default_weights(lms: int) -> Weights:
    table = [0.6, 0.6, 0.9, 0.15, 1.5]
    words, phrases, unknown = 1.0, 0.2, -8.0
    values = [*table, words, phrases, unknown, 0.4, 0.6, 0.5, 0.9, 0.8, 0.3, 0.8, *[1 / lms] * lms]
    return dict(zip(feature_names(SCORES, lms), values, strict=True))


def tuned_weights(
    parts: Parts,
    settings: SearchSettings,
    sources: Sequence[Segment],
    references: Sequence[Segment],
    workers: Workers,
) -> Weights:
    """Tunes for BLEU on the model's own words. No segment is empty."""
    runs = chunks(np.array([len(source.pieces) for source in sources]), _CHUNK_TOKENS)
    prepared = [_prepare(parts, sources[run], references[run]) for run in runs]

    def decode_all(weights: Array, n_best: int) -> Candidates:
        def decode_run(number: int) -> Candidates:
            batch, wanted = prepared[number]
            derivations = decode(batch, parts.lms, weights, settings, np.full(wanted.rows, n_best))
            statistics = bleu.word_statistics(words_of(batch, derivations), derivations.sentences, wanted)
            features = features_of(batch, parts.lms, derivations).sums()
            return Candidates(derivations.sentences + runs[number].start, features, statistics)

        return Candidates.concatenate(list(workers.map(decode_run, range(len(runs)))))

    return tune(default_weights(len(parts.lms)), decode_all, bleu.score, workers.progress)


def _prepare(parts: Parts, sources: Sequence[Segment], references: Sequence[Segment]) -> tuple[Batch, Ragged]:
    tokens, wanted = parts.source.tokens(sources), parts.target.tokens(references)
    words = parts.target.encode(wanted)
    # An unknown word of a reference can be matched only if the source has it to copy.
    copyable = np.isin(np.array(wanted.keys, object), tokens.keys)[wanted.key_ids]
    words.values[(words.values == UNKNOWN) & ~copyable] = -1
    return parts.batch(tokens), words
