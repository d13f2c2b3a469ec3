"""What one trained generation of a model consists of. Files are named within the folder's `stages`."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from dragoman.search.decoder import SearchSettings
from dragoman.tune.tuner import Weights

DEFAULT_ENGINE = "phrase"
CTRANSLATE2, LIBRETRANSLATE, CHAT, APERTIUM = "ctranslate2", "libretranslate", "chat", "apertium"


class LanguageEntry(NamedTuple):
    text: str  # a file of `stages.Text`
    lms: str  # a file with language models by name; "" for a language that is only a source
    words: int
    pretokenised: bool
    variants: Sequence[str] = ()  # the memory's columns that it is read from
    shelf: str = ""  # a file of `Shelf`: the index of those


class EngineEntry(NamedTuple):
    tables: list[str]  # names in the pair's file of tables
    scores: list[str]  # the names of their columns
    weights: Weights
    search: SearchSettings
    guesser: str = ""  # a file of `Guesser`, if it has one
    tuples: str = ""  # a file of `TupleModel`, likewise
    minimal: bool = False  # as in `Parts`
    judges: str = ""  # a file of `Judges`, likewise
    reranking: Mapping[str, float] = {}  # the weights that go with those


class PairEntry(NamedTuple):
    source: str
    target: str
    tables: str  # a file with phrase tables by name
    engines: dict[str, EngineEntry]
    phrases: int
    segments: int = 0
    tuned: bool = False
    dev_segments: int = 0
    dev_scores: Mapping[str, float] = {}
    alignment: str = ""  # a file of `stages.Alignment`; "" for an imported model
    bridge: str = ""  # as in "table:en", for an engine that is made from two others

    def files(self) -> set[str]:
        """Those that its engines read, beside their languages'."""
        own = (
            file
            for engine in self.engines.values()
            for file in (engine.guesser, engine.tuples, engine.judges)
        )
        return {self.tables, *own} - {""}


class RouteEntry(NamedTuple):
    source: str
    target: str
    voters: list[str]  # as in a route: "direct", "via:en"
    method: str
    file: str  # of `route_tuning.Tuning`
    dev_scores: dict[str, float]  # BLEU of each voter that was tried
    dev_bleu: float
    auto: bool  # whether the voters were chosen on dev, and so are the pair's default


class MultiSourceEntry(NamedTuple):
    target: str
    sources: list[str]  # the best first
    method: str  # the best on dev
    file: str  # of `multi_source.Tunings`
    dev_scores: dict[str, float]  # BLEU by method


class CalibrationEntry(NamedTuple):
    source: str
    target: str
    words: dict[str, float]  # as in `Scale`
    segments: dict[str, float]


class OutsideEntry(NamedTuple):
    name: str
    kind: str
    place: str  # a folder, an address or an Apertium mode
    pairs: list[list[str]]
    model: str  # on a chat server
    key_variable: str
    auto: bool  # whether the user has asked for it in the `auto` route
    timeout: float
    stamp: str = ""  # partly random, so that no other model can guess what a user has consented to


class Manifest(NamedTuple):
    languages: dict[str, LanguageEntry]
    pairs: list[PairEntry]
    memory: str  # a file of `Memory`; "" for an imported model
    data: list[dict[str, str]]  # each input file's name, role and SHA-256
    dev: str = ""  # a file of `HeldOut`, if the model has one
    cut: str = ""  # a file of `Cut`, if the dev set was cut from the memory
    wanted: Sequence[Sequence[str]] = ()  # the pairs that it was trained for, if not those of its engines
    hubs: Sequence[str] = ()  # the languages that the matrix was built around
    barred: Sequence[str] = ()  # the languages that `auto` does not go through
    bridges: Sequence[PairEntry] = ()
    routes: Sequence[RouteEntry] = ()
    multi_source: Sequence[MultiSourceEntry] = ()
    glossary: str = ""  # a file of `PackedGlossary`, if it was trained with one
    outside: Sequence[OutsideEntry] = ()
    calibrations: Sequence[CalibrationEntry] = ()
    unsteered: Sequence[list[str]] = ()  # the pairs for which close matches did harm on the dev set

    def only(self, pairs: Sequence[PairEntry]) -> "Manifest":
        """With just these engines and their languages, which is all that a task has to open."""
        tags = {tag for pair in pairs for tag in (pair.source, pair.target)}
        languages = {tag: entry for tag, entry in self.languages.items() if tag in tags}
        direct, bridges = (
            [pair for pair in pairs if bool(pair.bridge) == bridged] for bridged in (False, True)
        )
        return Manifest(languages, direct, self.memory, [], self.dev, bridges=bridges, outside=self.outside)

    def files(self) -> set[str]:
        of_languages = (
            file for entry in self.languages.values() for file in (entry.text, entry.lms, entry.shelf)
        )
        of_pairs = (file for pair in (*self.pairs, *self.bridges) for file in (pair.alignment, *pair.files()))
        of_joins = (entry.file for entries in (self.routes, self.multi_source) for entry in entries)
        return {self.memory, self.dev, self.cut, self.glossary, *of_languages, *of_pairs, *of_joins} - {""}
