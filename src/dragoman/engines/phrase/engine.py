"""The phrase-based engine: options from tables, the beam search, and text again."""

from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np

from dragoman.engines.base import Request, Translation, among
from dragoman.engines.phrase.explaining import explain
from dragoman.engines.phrase.hinted import add_hints
from dragoman.engines.phrase.parts import HINTED, Parts
from dragoman.engines.phrase.reranking import Reranker, list_lengths
from dragoman.engines.phrase.wordings import Spelt, impose
from dragoman.kernels.ragged import Array, Ragged
from dragoman.search.chart import Batch
from dragoman.search.decoder import Derivations, SearchSettings, decode, features_of, words_of
from dragoman.text.tokens import Tokens
from dragoman.text.writing import Drafts, Writer
from dragoman.tune.tuner import Weights


class PhraseEngine:
    def __init__(
        self,
        name: str,
        parts: Parts,
        weights: Weights,
        settings: SearchSettings,
        reranker: Reranker | None = None,
    ) -> None:
        self.name, self.parts, self.settings, self.reranker = name, parts, settings, reranker
        self.weights = {feature: weights[feature] for feature in parts.features}
        self._vector = np.array(list(self.weights.values()))
        self._writer = Writer(parts.source, parts.target)

    def translate(self, requests: Sequence[Request]) -> list[list[Translation]]:
        # A guide goes by the requests' places in the batch, so that cannot be divided.
        if self.parts.guide or not any(request.hints for request in requests):
            return self._translate(requests)
        hinted = among(requests, lambda request: bool(request.hints), self._hinted._translate)
        plain = among(requests, lambda request: not request.hints, self._translate)
        return [one or other for one, other in zip(hinted, plain, strict=True)]

    @cached_property
    def _hinted(self) -> "PhraseEngine":
        """With one more feature, which counts as the language models do."""

        def extended(weights: Weights) -> Weights:
            return {**weights, HINTED: sum(abs(weights[name]) for name in self.parts.named_lms)}

        reranker = self.reranker and self.reranker._replace(weights=extended(self.reranker.weights))
        return PhraseEngine(
            self.name, self.parts._replace(hinted=True), extended(self.weights), self.settings, reranker
        )

    def _options(self, requests: Sequence[Request], tokens: Tokens, words: Ragged) -> Spelt:
        parts, options = self.parts, self.parts.options(tokens, words)
        spelt = add_hints(options, requests, words.offsets, parts) if parts.hinted else Spelt(options, {})
        return impose(spelt, requests, words.offsets, parts.target, parts.features)

    def _translate(self, requests: Sequence[Request]) -> list[list[Translation]]:
        results = among(requests, lambda request: bool(request.segment.pieces), self._searched)
        return [
            listed if request.segment.pieces else [Translation(request.segment.text, 0.0, self.name)]
            for request, listed in zip(requests, results, strict=True)
        ]

    def _searched(self, requests: Sequence[Request]) -> list[list[Translation]]:
        """None of the segments is empty."""
        parts, segments = self.parts, [request.segment for request in requests]
        tokens = parts.source.tokens(segments)
        words = parts.source.encode(tokens)
        spelt = self._options(requests, tokens, words)
        batch = parts.batch_of(tokens, words, spelt.options)
        derivations, verdicts = self._best(batch, np.array([request.n_best for request in requests]))
        path, sentences = derivations.options.values, derivations.sentences
        origins, given = batch.options.origins(path), spelt.by_word(path)
        drafts = Drafts(words_of(batch, derivations), origins, sentences, given)
        written = self._writer.write(segments, tokens, drafts)
        steps = features_of(batch, parts.lms, derivations) if any(r.explain for r in requests) else None
        results: list[dict[str, Translation]] = [{} for _ in requests]
        for number, (sentence, score) in enumerate(zip(sentences, derivations.scores.tolist(), strict=True)):
            request, target = requests[sentence], written[number]
            translation = Translation(target.text, score, self.name)
            if request.explain and steps:
                own = slice(*steps.offsets[number : number + 2])
                chosen = batch.options.take(path[own], batch.offsets[sentence])
                judged = translation._replace(features=verdicts[number])
                translation = explain(
                    judged, request.segment, target, chosen, steps.values[own], self._final_weights
                )
            results[sentence].setdefault(target.text, translation)  # words may differ in case alone
        return [list(by_text.values()) for by_text in results]

    def _best(self, batch: Batch, wanted: Array) -> tuple[Derivations, Sequence[Mapping[str, float]]]:
        """With the reranker's features of each."""
        lengths = list_lengths(batch, wanted) if self.reranker else wanted
        listed = decode(batch, self.parts.lms, self._vector, self.settings, lengths)
        if self.reranker:
            return self.reranker.best(self.parts, batch, listed, wanted)
        return listed, [{}] * len(listed.scores)

    @cached_property
    def _final_weights(self) -> Weights:
        """The search's features, as they weigh in the score that a translation ends with."""
        weights = self.reranker.weights if self.reranker else self.weights
        return {name: weights[name] for name in self.weights}
