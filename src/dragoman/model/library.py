"""A generation's engines and their parts, put together from its files when they are first needed."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from dragoman.combination.counting import Teller
from dragoman.combination.fluency import Fluency
from dragoman.combination.recipe import Recipe
from dragoman.engines.base import Engine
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
from dragoman.model.residence import DEFAULT_MEMORY, Residence, Resident
from dragoman.model.routes import Matrix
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

    def __init__(self, path: Path, generation: Generation, memory: float = DEFAULT_MEMORY) -> None:
        self.path, (self.manifest, self.files) = path, generation
        self.pairs = {(pair.source, pair.target): pair for pair in self.manifest.pairs}
        self.matrix = Matrix(self.manifest)
        self.bridges = {(pair.source, pair.target, pair.bridge): pair for pair in self.manifest.bridges}
        self.orthography: Callable[[str], Orthography] = cache(self._orthography)
        self.language_models: Callable[[str], dict[str, LanguageModel]] = cache(self._language_models)
        self._engine: Callable[[str, str, str, bool, str], PhraseEngine] = cache(self._open)
        self._residence = Residence(memory)

    def engine(
        self, source: str, target: str, name: str | None = None, guess: bool = True, bridge: str = ""
    ) -> PhraseEngine:
        pair, name = self._entry(source, target, bridge), name or DEFAULT_ENGINE
        if name not in pair.engines:
            remedy = "; train without --effort fast for ngram" * (name == "ngram" and bool(pair.alignment))
            cause = f"no engine {name!r} for {source}-{target}; the engines are: {', '.join(pair.engines)}"
            raise DragomanError(cause + remedy, self.path)
        return self._engine(source, target, name, guess, bridge)

    def within_memory(self, engine: Engine, *pairs: PairEntry) -> Engine:
        """The engine, which reads these pairs' files, as one that counts against the limit."""
        languages = self.manifest.languages
        names = {
            name
            for p in pairs
            for name in (
                *p.files(),
                languages[p.target].lms,
                languages[p.source].text,
                languages[p.target].text,
            )
        }
        return Resident(engine, [self.files[name] for name in sorted(names)], self._residence)

    def _entry(self, source: str, target: str, bridge: str) -> PairEntry:
        return self.bridges[source, target, bridge] if bridge else self.pairs[source, target]

    def tokeniser(self, language: str) -> Tokeniser:
        return self.orthography(language).tokeniser

    def fluency(self, target: str) -> Fluency:
        return Fluency(self.orthography(target), self.language_models(target))

    def teller(self, recipe: Recipe, target: str) -> Teller:
        return Teller(recipe, self.tokeniser(target), self.fluency(target))

    def _orthography(self, language: str) -> Orthography:
        return self.files[self.manifest.languages[language].text].read(Orthography, "orthography")

    def _language_models(self, language: str) -> dict[str, LanguageModel]:
        return self.files[self.manifest.languages[language].lms].read(dict[str, LanguageModel])

    def _open(self, source: str, target: str, name: str, guess: bool, bridge: str) -> PhraseEngine:
        files, pair = self.files, self._entry(source, target, bridge)
        entry = pair.engines[name]
        parts = Parts(
            self.orthography(source),
            self.orthography(target),
            self._tables(pair, entry.tables),
            entry.scores,
            self.language_models(target),
            files[entry.tuples].read(TupleModel) if entry.tuples else None,
            files[entry.guesser].read(Guesser) if entry.guesser and guess else None,
            entry.minimal,
        )
        reranker = Reranker(files[entry.judges].read(Judges), dict(entry.reranking)) if entry.judges else None
        return PhraseEngine(name, parts, entry.weights, entry.search, reranker)

    def _tables(self, pair: PairEntry, names: list[str]) -> list[PhraseTable]:
        stored = self.files[pair.tables].read(dict[str, PhraseTable])
        if not self.manifest.memory:  # imported
            return [stored[name] for name in names]
        texts = [self.files[self.manifest.languages[tag].text] for tag in (pair.source, pair.target)]
        return [stored[name].over(*(text.read(Ragged, "words").values for text in texts)) for name in names]
