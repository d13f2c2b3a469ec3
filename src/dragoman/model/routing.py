"""Builds the engine for a route: one engine, a chain of two, or several of those voting."""

from collections.abc import Callable, Sequence
from itertools import chain
from typing import NamedTuple

from dragoman.engines.base import Engine
from dragoman.engines.pivot import PivotEngine
from dragoman.model.library import Library
from dragoman.model.manifest import DEFAULT_ENGINE, PairEntry
from dragoman.model.routes import DEFAULT_METHOD, Route


class Kinds(NamedTuple):
    """Which of a pair's engines to use, and how."""

    names: tuple[str, ...] = (DEFAULT_ENGINE,)
    guess: bool = True
    pivot_texts: int = 1  # that a chain passes on
    wrap: Callable[[Engine, str, str], Engine] | None = None  # a chain's leg, with its source and target


def open_route(library: Library, source: str, target: str, route: Route, kinds: Kinds) -> Engine:
    """Its engines are in memory together, or they would push each other out for every chunk."""
    legs = {voter: library.matrix.legs(source, target, voter) for voter in route.voters}
    engines = {
        (voter, kind): _chain(library, own, kind, kinds)
        for voter, own in legs.items()
        for kind in kinds.names
    }
    if len(engines) == 1 and route.method == DEFAULT_METHOD:
        (engine,) = engines.values()
    else:
        from dragoman.model.votes import open_vote  # which a lone engine need not load

        engine = open_vote(library, target, route, engines)
    return library.within_memory(engine, *chain.from_iterable(legs.values()))


def _chain(library: Library, legs: Sequence[PairEntry], kind: str, kinds: Kinds) -> Engine:
    engines: list[Engine] = [
        library.engine(leg.source, leg.target, kind, kinds.guess, leg.bridge) for leg in legs
    ]
    if len(legs) == 1:
        return engines[0]
    first, second = (
        kinds.wrap(engine, leg.source, leg.target) if kinds.wrap else engine
        for engine, leg in zip(engines, legs, strict=True)
    )
    return PivotEngine(first, library.tokeniser(legs[0].target), second, kinds.pivot_texts)
