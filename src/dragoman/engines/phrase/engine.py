"""The phrase-based engine: options from tables, the beam search, and text again."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from dragoman.engines.base import Request, Translation
from dragoman.engines.phrase.explaining import explain
from dragoman.engines.phrase.table import PhraseTable
from dragoman.kernels.ragged import Array, Ragged
from dragoman.lm.automaton import LanguageModel
from dragoman.search.chart import Batch, LanguageModels
from dragoman.search.decoder import SEARCH_FEATURES, Derivations, SearchSettings, decode, features_of
from dragoman.search.options import ORIENTATIONS, Options
from dragoman.text.orthography import Orthography
from dragoman.text.tokens import Tokens
from dragoman.text.walls import walls
from dragoman.text.writing import Drafts, Writer
from dragoman.tune.tuner import Weights

COUNT_FEATURES = ("words", "phrases", "unknown")
WORD_MODEL, CLASS_MODEL = "language model", "class model"


class Parts(NamedTuple):
    source: Orthography
    target: Orthography
    tables: Sequence[PhraseTable]  # each serves only the words that those before it cannot translate alone
    scores: Sequence[str]  # the names of the tables' columns
    language_models: dict[str, LanguageModel]  # by the name of their feature

    @property
    def lms(self) -> LanguageModels:
        return tuple(self.language_models.values())

    @property
    def features(self) -> list[str]:
        """In the order of the search's vectors."""
        return [*self.scores, *COUNT_FEATURES, *SEARCH_FEATURES, *self.language_models]

    def batch(self, tokens: Tokens) -> Batch:
        """The options of segments that are not empty."""
        words = self.source.encode(tokens)
        lacking = np.ones(len(words.values), np.bool_)
        found: list[Options] = []
        for table in self.tables:
            positions = np.flatnonzero(lacking)
            options = table.look_up(
                Ragged(words.values[positions], np.arange(len(positions) + 1)) if found else words
            )
            found.append(_counted(options._replace(starts=positions[options.starts]), unknown=False))
            lacking[found[-1].starts[options.lengths == 1]] = False
        found.append(_counted(self._copies(tokens, np.flatnonzero(lacking)), unknown=True))
        fixed = np.zeros_like(lacking) if self.source.tokeniser.pretokenised else walls(tokens)
        return Batch.of(words.offsets, fixed, Options.concatenate(found), self.lms)

    def _copies(self, tokens: Tokens, positions: Array) -> Options:
        words = self.target.vocabulary.ids(tokens.keys[key] for key in tokens.key_ids[positions])
        size = len(positions)
        scores = np.zeros((size, self.tables[0].scores.shape[1]), np.float32)
        reordering = np.zeros((size, 2 * ORIENTATIONS), np.float32)
        ones = np.ones(size, np.int64)
        return Options(
            positions, ones, Ragged.from_lengths(words, ones), ones.view(np.uint64), scores, reordering
        )


class PhraseEngine:
    def __init__(self, name: str, parts: Parts, weights: Weights, settings: SearchSettings) -> None:
        self.name, self.parts, self.settings = name, parts, settings
        self.weights = {feature: weights[feature] for feature in parts.features}
        self._vector = np.array(list(self.weights.values()))
        self._writer = Writer(parts.source, parts.target)

    def translate(self, requests: Sequence[Request]) -> list[list[Translation]]:
        results = [
            [] if r.segment.pieces else [Translation(r.segment.text, 0.0, self.name)] for r in requests
        ]
        asked = [(request, result) for request, result in zip(requests, results, strict=True) if not result]
        if not asked:
            return results
        segments = [request.segment for request, _ in asked]
        tokens = self.parts.source.tokens(segments)
        batch = self.parts.batch(tokens)
        wanted = np.array([request.n_best for request, _ in asked])
        derivations = decode(batch, self.parts.lms, self._vector, self.settings, wanted)
        drafts = Drafts(
            words_of(batch, derivations),
            batch.options.origins(derivations.options.values),
            derivations.sentences,
        )
        written = self._writer.write(segments, tokens, drafts)
        steps = features_of(batch, self.parts.lms, derivations) if any(r.explain for r in requests) else None
        for number, (sentence, score) in enumerate(
            zip(derivations.sentences, derivations.scores.tolist(), strict=True)
        ):
            request, result = asked[sentence]
            translation = Translation(written[number].text, score, self.name)
            if request.explain and steps:
                own = slice(*steps.offsets[number : number + 2])
                chosen = batch.options.take(derivations.options.values[own], batch.offsets[sentence])
                translation = explain(
                    translation, request.segment, written[number], chosen, steps.values[own], self.weights
                )
            if all(translation.text != better.text for better in result):  # words may differ in case alone
                result.append(translation)
        return results


def words_of(batch: Batch, derivations: Derivations) -> Ragged:
    phrases = batch.options.words.take(derivations.options.values)
    return Ragged(phrases.values, phrases.offsets[derivations.options.offsets])


def _counted(options: Options, unknown: bool) -> Options:
    """Adds `COUNT_FEATURES`."""
    size, scores = options.features.shape
    features = np.empty((size, scores + len(COUNT_FEATURES)), np.float32)
    features[:, :scores], features[:, scores], features[:, scores + 1 :] = (
        options.features,
        options.words.lengths,
        (1, unknown),
    )
    return options._replace(features=features)
