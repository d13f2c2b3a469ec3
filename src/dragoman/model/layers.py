"""What is done above every route, and so is written once: tags, terms, checks and confidence."""

from collections.abc import Sequence
from functools import cached_property, lru_cache

from dragoman.engines.base import Engine
from dragoman.engines.checked import CheckedEngine
from dragoman.engines.confidence.engine import ConfidentEngine
from dragoman.engines.confidence.evidence import Witness
from dragoman.engines.confidence.scale import Scale
from dragoman.engines.tagged import TaggedEngine
from dragoman.engines.terms.engine import TermEngine
from dragoman.engines.terms.finder import Finder
from dragoman.engines.terms.inflection import Inflector
from dragoman.engines.word_list import WordList
from dragoman.kernels.ragged import Array
from dragoman.model.glossary import Glossary
from dragoman.model.library import Library
from dragoman.model.manifest import PairEntry
from dragoman.model.routes import Route, pivot_of

_GLOSSARIES_KEPT = 8
_MEASURED = 20_000  # segments, by which a pair's lengths are judged


def witness_of(library: Library, source: str, target: str) -> Witness | None:
    """The pair's best way judges all its routes, so that their confidences can be compared."""
    legs = library.matrix.nearest_legs(source, target, [])
    if not legs or not library.manifest.memory:
        return None
    return Witness(library.parts(legs), direct=len(legs) == 1 and not legs[0].bridge)


class Layers:
    def __init__(
        self, library: Library, sources: Sequence[str], target: str, engine: Engine, route: Route
    ) -> None:
        self._library, self._source, self._target, self._engine = library, sources[0], target, engine
        self._on_the_way = [
            *sources[1:],
            *(library.matrix.languages if len(sources) > 1 else map(pivot_of, route.voters)),
        ]
        self._legs = library.matrix.nearest_legs(sources[0], target, route.voters)
        self._finder = lru_cache(_GLOSSARIES_KEPT)(self._make_finder)

    def engine(self, glossary: Glossary | None, check: bool, confidence: bool = False) -> Engine:
        source, target = map(self._library.tokeniser, (self._source, self._target))
        engine = self._engine
        if check:
            engine = CheckedEngine(engine, self._word_list, self._expansion)
        if check and confidence:
            engine = ConfidentEngine(engine, target, self._witness, self._scale)
        if finder := self._finder(glossary):
            engine = TermEngine(engine, finder)
        return engine if source.pretokenised else TaggedEngine(engine, source, target)

    def _make_finder(self, given: Glossary | None) -> Finder | None:
        indexes = [own.index(self._source, self._target) for own in (given, self._library.glossary) if own]
        if not (indexes := [index for index in indexes if index.entries]):
            return None
        languages = [tag for tag in dict.fromkeys(self._on_the_way) if tag]
        return Finder(indexes, self._library.orthography(self._target), self._inflector, languages)

    @cached_property
    def _word_list(self) -> WordList | None:
        """An imported model has none, nor has a pair that only outside engines serve."""
        if not self._legs or not self._library.manifest.memory:
            return None
        return WordList(self._library.parts(self._legs))

    @cached_property
    def _witness(self) -> Witness | None:
        return witness_of(self._library, self._source, self._target)

    @cached_property
    def _scale(self) -> Scale:
        for source, target, *weights in self._library.manifest.calibrations:
            if (source, target) == (self._source, self._target):
                return Scale(*weights)
        return Scale.default(bool(self._witness and self._witness.direct))

    @cached_property
    def _inflector(self) -> Inflector | None:
        texts = (self._library.words(tag).values for tag in (self._source, self._target))
        return Inflector(self._word_list, *texts) if self._word_list else None

    @cached_property
    def _expansion(self) -> float:
        """Target tokens for a source token."""
        expansion, pivot = 1.0, pivot_of(self._legs[0].bridge) if self._legs else ""
        legs = self._library.matrix.legs(self._source, self._target, f"via:{pivot}") if pivot else self._legs
        for leg in legs if self._word_list else ():
            expansion *= self._tokens(leg, leg.target) / self._tokens(leg, leg.source)
        return expansion

    def _tokens(self, pair: PairEntry, language: str) -> int:
        rows = self._library.files[pair.alignment].read(dict[str, Array], "rows")[language]
        rows, offsets = rows[:: len(rows) // _MEASURED + 1], self._library.words(language).offsets
        return int((offsets[rows + 1] - offsets[rows]).sum())
