"""One way to translate with a model, opened: its engine, and running that here or on a cluster."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, partial
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from dragoman.engines.base import Engine, Request, Translation
from dragoman.engines.example.abstaining import ABSTENTION
from dragoman.engines.example.engine import EXAMPLE
from dragoman.engines.running import translate_in_chunks
from dragoman.errors import DragomanError
from dragoman.formats.arrays import as_json
from dragoman.kernels.workers import Workers
from dragoman.memory.matches import Context
from dragoman.model.cluster import connected
from dragoman.model.folder import digest, open_generation
from dragoman.model.glossary import Glossary
from dragoman.model.layers import Layers
from dragoman.model.library import Library
from dragoman.model.manifest import DEFAULT_ENGINE
from dragoman.model.memories import Memories
from dragoman.model.routes import DIRECT, Route, is_auto
from dragoman.model.routing import Kinds, open_route
from dragoman.progress import Progress

LONGEST_SEGMENT = 200_000  # characters
TOO_LONG = f"a segment may have at most {LONGEST_SEGMENT:,} characters; split it into sentences or lines"
_BLOCK = 20_000  # texts tokenised at once, which bounds memory
_SHARD = 2000  # texts in a worker's task

Row = tuple[Sequence[str], Context]
"""A text in each source language, and where it stands."""


class Way(NamedTuple):
    sources: tuple[str, ...]  # links refer to the first
    target: str
    route: str
    avoid: tuple[str, ...]
    engines: tuple[str, ...]  # the kinds that the user has named
    guess: bool
    pivot_texts: int
    method: str | None


class Asked(NamedTuple):
    """What may differ from call to call at no cost."""

    n_best: int = 1
    explain: bool = False
    check: bool = True
    glossary: Glossary | None = None  # before the model's own
    confidence: bool = False


class Translator:
    def __init__(self, library: Library, memories: Memories, way: Way) -> None:
        self._library, self._way = library, way
        recalling = partial(memories.recalling, trained=uses_training_text(way.engines))
        engine, route = _open(library, way, recalling)
        self._layers = Layers(
            library, way.sources, way.target, recalling(engine, way.sources[0], way.target), route
        )

    def translate(self, rows: Sequence[Row], asked: Asked, workers: Workers) -> Iterator[list[Translation]]:
        engine = self._layers.engine(asked.glossary, asked.check, asked.confidence)
        blocks = range(0, len(rows), _BLOCK)
        workers.progress.expect(len(blocks))
        for start in blocks:
            requests = self._requests(rows[start : start + _BLOCK], asked)
            yield from (own or [ABSTENTION] for own in translate_in_chunks(engine, requests, workers))

    def on_cluster(
        self,
        address: str,
        rows: Sequence[Row],
        asked: Asked,
        threads: int | None,
        progress: Progress,
    ) -> Iterator[list[Translation]]:
        library = self._library
        model = library.path.resolve(), _generation(library), library.gigabytes, self._way
        shards = [
            (model, rows[start : start + _SHARD], asked, threads) for start in range(0, len(rows), _SHARD)
        ]
        with connected(address, progress) as cluster:
            progress.expect(1)
            yield from chain.from_iterable(cluster.map(_translate_shard, shards, __name__))

    def _requests(self, rows: Sequence[Row], asked: Asked) -> list[Request]:
        source, *others = self._way.sources
        segment = self._library.tokeniser(source).segment
        return [
            Request(
                segment(text),
                source,
                self._way.target,
                asked.n_best,
                asked.explain,
                dict(zip(others, same, strict=True)),
                context=context,
            )
            for (text, *same), context in rows
        ]


def uses_training_text(engines: Sequence[str]) -> bool:
    """Whoever names an engine wants to hear it and not the memory, unless it is the one made of that."""
    return not engines or EXAMPLE in engines


def _open(library: Library, way: Way, wrap: Callable[[Engine, str, str], Engine]) -> tuple[Engine, Route]:
    """With the route from the first source."""
    kinds = Kinds(tuple(dict.fromkeys(way.engines)) or (DEFAULT_ENGINE,), way.guess, way.pivot_texts, wrap)
    alone = len(way.sources) == 1

    def route_from(source: str) -> Route:
        # Whoever names an engine, or has other sources to vote, means the pair's own if it has one.
        plain = is_auto(way.route) and (way.engines or not alone) and (source, way.target) in library.pairs
        text, method = DIRECT if plain else way.route, way.method if alone else None
        return library.matrix.route(source, way.target, text, way.avoid, method)

    routes = {source: route_from(source) for source in way.sources}
    engines = {
        source: open_route(library, source, way.target, route, kinds) for source, route in routes.items()
    }
    if alone:
        return engines[way.sources[0]], routes[way.sources[0]]
    from dragoman.model.multi_source import open_multi_source

    direct = is_auto(way.route) or library.matrix.parse(way.route) == [DIRECT]
    return open_multi_source(library, engines, way.target, way.method, kinds, direct), routes[way.sources[0]]


def _generation(library: Library) -> str:
    return digest(as_json(library.manifest))


def _translate_shard(
    model: tuple[Path, str, float, Way],
    rows: Sequence[Row],
    asked: Asked,
    threads: int | None,
    progress: Progress,
) -> list[list[Translation]]:
    return list(_on_worker(*model).translate(rows, asked, Workers(threads, progress)))


@lru_cache(maxsize=1)
def _on_worker(path: Path, generation: str, gigabytes: float, way: Way) -> Translator:
    library = Library(path, open_generation(path), gigabytes)
    if _generation(library) != generation:
        raise DragomanError(
            "a worker has another model under this path; share it, and do not retrain meanwhile", path
        )
    return Translator(library, Memories(library), way)
