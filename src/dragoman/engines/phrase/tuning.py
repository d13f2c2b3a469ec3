"""The phrase engine's weights: sound ones to start from, and tuned ones."""

from collections.abc import Sequence

import numpy as np

from dragoman.engines.phrase.engine import CLASS_MODEL, Parts, words_of
from dragoman.kernels.ragged import Array, Ragged
from dragoman.kernels.workers import Workers, chunks
from dragoman.metrics import bleu
from dragoman.search.chart import Batch
from dragoman.search.decoder import SearchSettings, decode, features_of
from dragoman.text.segments import Segment
from dragoman.text.vocabulary import UNKNOWN
from dragoman.tune.tuner import Candidates, Weights, tune

_CHUNK_TOKENS = 500
# Near the middle of what tuning finds on corpora of 1,500 to 30,000 segments.
_DEFAULTS = {
    "p(source|target)": 0.6,
    "lex(source|target)": 0.6,
    "p(target|source)": 0.9,
    "lex(target|source)": 0.15,
    "rarity": 1.5,
    "words": 1.0,
    "phrases": 0.2,
    "unknown": -8.0,
    "distortion": 0.4,
    "monotone before": 0.6,
    "swap before": 0.5,
    "jump before": 0.9,
    "monotone after": 0.8,
    "swap after": 0.3,
    "jump after": 0.8,
    CLASS_MODEL: 0.5,
}


def default_weights(parts: Parts) -> Weights:
    """The models of words share a weight of 1."""
    word_models = [name for name in parts.language_models if name != CLASS_MODEL]
    weights = _DEFAULTS | dict.fromkeys(word_models, 1 / len(word_models))
    if CLASS_MODEL in parts.language_models:
        weights["words"] += 1  # makes up for what another model charges for a word
    return {name: weights[name] for name in parts.features}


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

    return tune(default_weights(parts), decode_all, bleu.score, workers.progress)


def _prepare(parts: Parts, sources: Sequence[Segment], references: Sequence[Segment]) -> tuple[Batch, Ragged]:
    tokens, wanted = parts.source.tokens(sources), parts.target.tokens(references)
    words = parts.target.encode(wanted)
    # An unknown word of a reference can be matched only if the source has it to copy.
    copyable = np.isin(np.array(wanted.keys, object), tokens.keys)[wanted.key_ids]
    words.values[(words.values == UNKNOWN) & ~copyable] = -1
    return parts.batch(tokens), words
