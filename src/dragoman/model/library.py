"""A generation's engines and their parts, put together from its files when they are first needed."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from threading import Lock

from dragoman.engines.base import Engine
from dragoman.engines.example.engine import EXAMPLE
from dragoman.engines.no_words import NoWords, bare_orthography
from dragoman.engines.outside.service import Service
from dragoman.engines.phrase.engine import PhraseEngine
from dragoman.engines.phrase.guessing import Guesser
from dragoman.engines.phrase.neural import Judges
from dragoman.engines.phrase.parts import Parts
from dragoman.engines.phrase.reranking import Reranker
from dragoman.engines.phrase.table import PhraseTable
from dragoman.engines.phrase.tuples import TupleModel
from dragoman.engines.word_list import WordList
from dragoman.errors import DragomanError
from dragoman.kernels.ragged import Ragged
from dragoman.lm.automaton import LanguageModel
from dragoman.model.folder import Generation
from dragoman.model.glossary import Glossary, PackedGlossary
from dragoman.model.manifest import DEFAULT_ENGINE, PairEntry
from dragoman.model.residence import DEFAULT_MEMORY, Residence, Resident
from dragoman.model.routes import DIRECT, Matrix
from dragoman.text.orthography import Orthography
from dragoman.text.segments import Tokeniser


class Library:
    """Threads may share it."""

    def __init__(self, path: Path, generation: Generation, gigabytes: float = DEFAULT_MEMORY) -> None:
        self.path, (self.manifest, self.files), self.gigabytes = path, generation, gigabytes
        self.pairs = {(pair.source, pair.target): pair for pair in self.manifest.pairs}
        self.matrix, self._residence = Matrix(self.manifest), Residence(gigabytes)
        self._engines: dict[tuple[str, str, str, bool, str], PhraseEngine] = {}
        self._orthographies: dict[str, Orthography] = {}
        self._word_lists: dict[tuple[str, str], WordList] = {}
        self.services: dict[str, Service | str] = {}  # by name; one that could not be opened leaves the cause
        self.services_lock = Lock()

    def engine(
        self, source: str, target: str, name: str | None = None, guess: bool = True, bridge: str = ""
    ) -> PhraseEngine:
        (pair,), name = self.matrix.legs(source, target, bridge or DIRECT), name or DEFAULT_ENGINE
        if name not in pair.engines:
            remedy = "; train without --effort fast for ngram" * (name == "ngram" and bool(pair.alignment))
            names = ", ".join(own for own in (*pair.engines, EXAMPLE) if own != name)
            cause = f"no engine {name!r} for {source}-{target}; the engines are: {names}"
            raise DragomanError(cause + remedy, self.path)
        if (key := (source, target, name, guess, bridge)) not in self._engines:
            self._engines[key] = self._open(pair, name, guess)
        return self._engines[key]

    def within_memory(self, engine: Engine, *pairs: PairEntry) -> Engine:
        """The engine, which reads these pairs' files, as one that counts against the limit."""
        names: set[str] = set()
        for pair in pairs:
            source, target = (self.manifest.languages[tag] for tag in (pair.source, pair.target))
            names.update(pair.files(), (source.text, target.text, target.lms))
        return Resident(engine, [self.files[name] for name in sorted(names)], self._residence)

    def word_list(self, source: str, target: str) -> WordList:
        """By the pair's own engine, or else by its most promising way."""
        if (source, target) not in self._word_lists:
            legs = self.matrix.nearest_legs(source, target, [])
            self._word_lists[source, target] = (
                WordList(self.parts(legs)) if legs else NoWords(*map(self.orthography, (source, target)))
            )
        return self._word_lists[source, target]

    def parts(self, legs: Sequence[PairEntry]) -> list[Parts]:
        """Of each one's default engine."""
        return [self.engine(leg.source, leg.target, bridge=leg.bridge).parts for leg in legs]

    @cached_property
    def glossary(self) -> Glossary:
        file = self.manifest.glossary
        return self.files[file].read(PackedGlossary).glossary() if file else Glossary([])

    def words(self, language: str) -> Ragged:
        """A trained language's text."""
        return self.files[self.manifest.languages[language].text].read(Ragged, "words")

    def tokeniser(self, language: str) -> Tokeniser:
        return self.orthography(language).tokeniser

    def orthography(self, language: str) -> Orthography:
        if language not in self._orthographies:
            entry = self.manifest.languages.get(language)  # an outside engine may bring others
            self._orthographies[language] = (
                self.files[entry.text].read(Orthography, "orthography")
                if entry
                else bare_orthography(language)
            )
        return self._orthographies[language]

    def language_models(self, language: str) -> dict[str, LanguageModel]:
        return self.files[self.manifest.languages[language].lms].read(dict[str, LanguageModel])

    def _open(self, pair: PairEntry, name: str, guess: bool) -> PhraseEngine:
        files, source, target = self.files, pair.source, pair.target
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
        texts = [self.words(tag).values for tag in (pair.source, pair.target)]
        return [stored[name].over(*texts) for name in names]
