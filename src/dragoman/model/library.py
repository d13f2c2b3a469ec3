"""A generation's engines and their parts, put together from its files when they are first needed."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from dragoman.combination.counting import Teller
from dragoman.combination.fluency import Fluency
from dragoman.combination.recipe import Recipe
from dragoman.engines.phrase.engine import PhraseEngine
from dragoman.engines.phrase.guessing import Guesser
from dragoman.engines.phrase.neural import Judges
from dragoman.engines.phrase.parts import Parts
from dragoman.engines.phrase.reranking import Reranker
from dragoman.engines.phrase.table import PhraseTable
from dragoman.engines.phrase.tuples import TupleModel
from dragoman.errors import DragomanError
from dragoman.kernels.ragged import Array, Ragged
from dragoman.lm.automaton import LanguageModel
from dragoman.model.folder import Generation
from dragoman.model.manifest import DEFAULT_ENGINE, PairEntry
from dragoman.text.orthography import Orthography
from dragoman.text.segments import Tokeniser


class Packed(NamedTuple):
    """A recipe as bytes, so that opening a model need not parse it."""

    encoded: Array

    @classmethod
    def of(cls, recipe: Recipe) -> "Packed":
        return cls(np.frombuffer(recipe.encode(), np.uint8))

    def recipe(self) -> Recipe:
        return Recipe.parse(self.encoded.tobytes())


class Library:
    """Threads may share it."""

    def __init__(self, path: Path, generation: Generation) -> None:
        self.path, (self.manifest, self.files) = path, generation
        self.pairs = {(pair.source, pair.target): pair for pair in self.manifest.pairs}
        self.orthography: Callable[[str], Orthography] = cache(self._orthography)
        self._language_models: Callable[[str], dict[str, LanguageModel]] = cache(self._read_language_models)
        self._engine: Callable[[str, str, str, bool], PhraseEngine] = cache(self._open)

    def engine(self, source: str, target: str, name: str | None = None, guess: bool = True) -> PhraseEngine:
        pair, name = self.pairs[source, target], name or DEFAULT_ENGINE
        if name not in pair.engines:
            remedy = "; train without --effort fast for ngram" * (name == "ngram" and bool(pair.alignment))
            cause = f"no engine {name!r} for this pair; the engines are: {', '.join(pair.engines)}"
            raise DragomanError(cause + remedy, self.path)
        return self._engine(source, target, name, guess)

    def tokeniser(self, language: str) -> Tokeniser:
        return self.orthography(language).tokeniser

    def fluency(self, target: str) -> Fluency:
        return Fluency(self.orthography(target), self._language_models(target))

    def teller(self, recipe: Recipe, target: str) -> Teller:
        return Teller(recipe, self.tokeniser(target), self.fluency(target))

    def _orthography(self, language: str) -> Orthography:
        return self.files[self.manifest.languages[language].text].read(Orthography, "orthography")

    def _read_language_models(self, language: str) -> dict[str, LanguageModel]:
        return self.files[self.manifest.languages[language].lms].read(dict[str, LanguageModel])

    def _open(self, source: str, target: str, name: str, guess: bool) -> PhraseEngine:
        files, pair = self.files, self.pairs[source, target]
        entry = pair.engines[name]
        parts = Parts(
            self.orthography(source),
            self.orthography(target),
            self._tables(pair, entry.tables),
            entry.scores,
            self._language_models(target),
            files[entry.tuples].read(TupleModel) if entry.tuples else None,
            files[entry.guesser].read(Guesser) if entry.guesser and guess else None,
            entry.minimal,
        )
        reranker = Reranker(files[entry.judges].read(Judges), dict(entry.reranking)) if entry.judges else None
        return PhraseEngine(name, parts, entry.weights, entry.search, reranker)

    def _tables(self, pair: PairEntry, names: list[str]) -> list[PhraseTable]:
        stored = self.files[pair.tables].read(dict[str, PhraseTable])
        if not pair.alignment:
            return [stored[name] for name in names]
        texts = [self.files[self.manifest.languages[tag].text] for tag in (pair.source, pair.target)]
        return [stored[name].over(*(text.read(Ragged, "words").values for text in texts)) for name in names]
