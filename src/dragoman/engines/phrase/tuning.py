"""The phrase engine's weights: sound ones to start from, and tuned ones."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from dragoman.engines.phrase.neural import Judges
from dragoman.engines.phrase.parts import Parts
from dragoman.engines.phrase.reranking import Reranker, all_features, list_lengths
from dragoman.kernels.ragged import Array, Ragged
from dragoman.kernels.workers import Workers, chunks
from dragoman.lm.names import CLASS_MODEL, TUPLE_MODEL
from dragoman.metrics import bleu
from dragoman.progress import Progress
from dragoman.search.chart import Batch
from dragoman.search.decoder import Derivations, SearchSettings, decode, features_of, words_of
from dragoman.text.segments import Segment
from dragoman.text.vocabulary import UNKNOWN
from dragoman.tune.tuner import Candidates, Weights, tune

_CHUNK_TOKENS = 500
_BEAM = 32  # keeps tuning quick where the search is wider
_FEW_PAIRS = 5000
# Near the middle of what tuning finds on corpora of 1,500 to 30,000 segments.
_DEFAULTS = {
    "p(source|target)": 0.6,
    "lex(source|target)": 0.5,
    "p(target|source)": 0.9,
    "lex(target|source)": 0.1,
    "rarity": 5.0,
    "words": 1.0,
    "phrases": 0.5,
    "unknown": -8.0,
    "guessed": 0.0,
    "trust": -0.7,
    "distortion": 0.4,
    "monotone before": 0.7,
    "swap before": 0.6,
    "jump before": 1.5,
    "monotone after": 0.9,
    "swap after": 0.5,
    "jump after": 1.5,
    CLASS_MODEL: 0.8,
    TUPLE_MODEL: 0.5,
}


def default_weights(parts: Parts) -> Weights:
    """The models of words share a weight of 1."""
    word_models = [name for name in parts.language_models if name != CLASS_MODEL]
    weights = _DEFAULTS | dict.fromkeys(word_models, 1 / len(word_models))
    weights["words"] += len(parts.lms) - len(word_models)  # makes up for what each other model charges
    if len(parts.tables[0].rows) < _FEW_PAIRS:  # then all are rare, the right ones too
        weights["rarity"] = 1.0
    return {name: weights[name] for name in parts.features}


class DevSet:
    """Tunes for BLEU on the model's own words. No segment is empty. `parts` serves a run of them."""

    def __init__(
        self,
        parts: Callable[[slice], Parts],
        settings: SearchSettings,
        sources: Sequence[Segment],
        references: Sequence[Segment],
        workers: Workers,
    ) -> None:
        self._settings, self._workers = settings, workers
        runs = chunks(np.array([len(source.pieces) for source in sources]), _CHUNK_TOKENS)
        self._runs = list(workers.stream(lambda run: _prepare(parts(run), sources, references, run), runs))

    def search_weights(self, start: Weights) -> Weights:
        hurried = self._settings._replace(beam=min(self._settings.beam, _BEAM))

        def decode_all(weights: Array, n_best: int) -> Candidates:
            def decode_run(run: _Run) -> Candidates:
                lms, wanted = run.parts.lms, np.full(run.references.rows, n_best)
                derivations = decode(run.batch, lms, weights, hurried, wanted)
                return run.candidates(derivations, features_of(run.batch, lms, derivations).sums())

            return Candidates.concatenate(list(self._workers.map(decode_run, self._runs)))

        return tune(start, decode_all, bleu.score, self._workers.progress)

    def reranker(self, search_weights: Weights, judges: Judges) -> Reranker:
        """Tuning starts once from heeding the judges and once from ignoring them, so it never ends worse."""
        vector = np.array(list(search_weights.values()))

        def judge(run: _Run) -> Candidates:
            wanted = list_lengths(run.batch, np.ones(run.references.rows, np.int64))
            listed = decode(run.batch, run.parts.lms, vector, self._settings, wanted)
            return run.candidates(listed, all_features(judges, run.parts, run.batch, listed))

        def tuned(heed: float) -> Weights:
            start = search_weights | dict.fromkeys(judges.networks, heed)
            return tune(start, lambda weights, _: judged.ranked(weights), bleu.score, Progress())

        def merit(weights: Weights) -> float:
            return bleu.score(judged.ranked(np.array(list(weights.values()))).first_choice_totals())

        self._workers.progress.expect(1)
        judged = Candidates.concatenate(list(self._workers.map(judge, self._runs)))
        return Reranker(judges, max(self._workers.stream(tuned, (1.0, 0.0)), key=merit))


class _Run(NamedTuple):
    """Some sentences of the dev set."""

    first: int
    parts: Parts
    batch: Batch
    references: Ragged

    def candidates(self, derivations: Derivations, features: Array) -> Candidates:
        statistics = bleu.word_statistics(
            words_of(self.batch, derivations), derivations.sentences, self.references
        )
        return Candidates(derivations.sentences + self.first, features, statistics)


def _prepare(parts: Parts, sources: Sequence[Segment], references: Sequence[Segment], run: slice) -> _Run:
    tokens, wanted = parts.source.tokens(sources[run]), parts.target.tokens(references[run])
    words = parts.target.encode(wanted)
    # An unknown word of a reference can be matched only if the source has it to copy.
    copyable = np.isin(np.array(wanted.keys, object), tokens.keys)[wanted.key_ids]
    words.values[(words.values == UNKNOWN) & ~copyable] = -1
    return _Run(run.start, parts, parts.batch(tokens), words)
