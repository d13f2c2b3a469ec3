"""The phrase-based engine: options from tables, the beam search, and text again."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from dragoman.engines.base import Request, Translation, among
from dragoman.engines.phrase.explaining import explain
from dragoman.engines.phrase.hinted import add_hints
from dragoman.engines.phrase.parts import HINTED, Parts
from dragoman.engines.phrase.reranking import Reranker, list_lengths
from dragoman.engines.phrase.wordings import Spelt, impose
from dragoman.kernels.ragged import Ragged
from dragoman.search.decoder import SearchSettings, decode, features_of, words_of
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
        results = [
            [] if r.segment.pieces else [Translation(r.segment.text, 0.0, self.name)] for r in requests
        ]
        asked = [(request, result) for request, result in zip(requests, results, strict=True) if not result]
        if not asked:
            return results
        segments = [request.segment for request, _ in asked]
        tokens = self.parts.source.tokens(segments)
        parts, words = self.parts, self.parts.source.encode(tokens)
        imposed = self._options([request for request, _ in asked], tokens, words)
        batch, lms = parts.batch_of(tokens, words, imposed.options), parts.lms
        wanted = np.array([request.n_best for request, _ in asked])
        if self.reranker:
            listed = decode(batch, lms, self._vector, self.settings, list_lengths(batch, wanted))
            derivations, verdicts = self.reranker.best(self.parts, batch, listed, wanted)
        else:
            derivations = decode(batch, lms, self._vector, self.settings, wanted)
            verdicts = [{}] * len(derivations.scores)
        path = derivations.options.values
        drafts = Drafts(
            words_of(batch, derivations),
            batch.options.origins(path),
            derivations.sentences,
            imposed.by_word(path),
        )
        written = self._writer.write(segments, tokens, drafts)
        steps = features_of(batch, lms, derivations) if any(r.explain for r in requests) else None
        weights = self.reranker.weights if self.reranker else self.weights
        for number, (sentence, score) in enumerate(
            zip(derivations.sentences, derivations.scores.tolist(), strict=True)
        ):
            request, result = asked[sentence]
            translation = Translation(written[number].text, score, self.name)
            if request.explain and steps:
                own = slice(*steps.offsets[number : number + 2])
                chosen = batch.options.take(path[own], batch.offsets[sentence])
                translation = explain(
                    translation._replace(features=verdicts[number]),
                    request.segment,
                    written[number],
                    chosen,
                    steps.values[own],
                    {name: weights[name] for name in self.weights},
                )
            if all(translation.text != better.text for better in result):  # words may differ in case alone
                result.append(translation)
        return results
