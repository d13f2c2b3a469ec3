"""Builds the engine for a route: one engine, a chain of two, or several of those voting."""

from collections.abc import Callable, Sequence
from itertools import chain
from typing import NamedTuple

from dragoman.engines.base import Engine
from dragoman.engines.example.engine import EXAMPLE, ExampleEngine
from dragoman.engines.outside.unlinked import TermsAsStandIns
from dragoman.engines.pivot import PivotEngine
from dragoman.engines.recall.examples import Examples
from dragoman.engines.word_list import WordList
from dragoman.model.library import Library
from dragoman.model.manifest import DEFAULT_ENGINE, PairEntry
from dragoman.model.outside_ways import Leg, OutsideLeg
from dragoman.model.routes import DEFAULT_METHOD, Route
from dragoman.model.voters import outside_in


class Kinds(NamedTuple):
    """Which of a pair's engines to use, and how."""

    names: tuple[str, ...] = (DEFAULT_ENGINE,)
    guess: bool = True
    pivot_texts: int = 1  # that a chain passes on
    wrap: Callable[[Engine, str, str], Engine] | None = None  # a chain's leg, with its source and target
    keep: bool = False  # whether outside engines' answers are stored in the model


def open_route(library: Library, source: str, target: str, route: Route, kinds: Kinds) -> Engine:
    engine = open_voters(library, source, target, route, kinds)
    if not all(map(outside_in, route.voters)):
        return engine
    from dragoman.engines.outside.standby import WithStandby

    standby = open_voters(library, source, target, route.standby, kinds) if route.standby else None
    return WithStandby(str(route), engine, standby, route.auto)


def open_voters(library: Library, source: str, target: str, route: Route, kinds: Kinds) -> Engine:
    """Their engines are in memory together, or they would push each other out for every chunk."""
    matrix = library.matrix
    legs: dict[str, Sequence[Leg]] = {
        voter: matrix.legs(source, target, voter) or matrix.outside.legs(source, target, voter)
        for voter in route.voters
    }
    engines = {
        (voter, kind): _chain(library, own, kind, kinds)
        for voter, own in legs.items()
        for kind in (kinds.names[:1] if outside_in(voter) else kinds.names)
    }
    if len(engines) == 1 and route.method == DEFAULT_METHOD:
        (engine,) = engines.values()
    else:
        from dragoman.model.votes import open_vote  # which a lone engine need not load

        engine = open_vote(library, target, route, engines)
    own_legs = (leg for leg in chain.from_iterable(legs.values()) if isinstance(leg, PairEntry))
    return library.within_memory(engine, *own_legs)


def _chain(library: Library, legs: Sequence[Leg], kind: str, kinds: Kinds) -> Engine:
    engines = [_leg(library, leg, kind, kinds) for leg in legs]
    if len(legs) == 1:
        return engines[0]
    first, second = (
        kinds.wrap(engine, leg.source, leg.target) if kinds.wrap else engine
        for engine, leg in zip(engines, legs, strict=True)
    )
    source, pivot = legs[0].source, legs[0].target
    engine = PivotEngine(first, library.tokeniser(pivot), second, kinds.pivot_texts)
    return engine if library.matrix.voters(source, pivot) else TermsAsStandIns(engine, pivot)


def _leg(library: Library, leg: Leg, kind: str, kinds: Kinds) -> Engine:
    if isinstance(leg, OutsideLeg):
        from dragoman.model.services import open_outside

        return open_outside(library, leg, kinds.keep)
    if kind == EXAMPLE:
        drafter = library.engine(leg.source, leg.target, guess=kinds.guess, bridge=leg.bridge)
        return ExampleEngine(drafter, Examples(WordList([drafter.parts])), drafter.parts.target)
    return library.engine(leg.source, leg.target, kind, kinds.guess, leg.bridge)
