"""Builds the engine for a route: one engine, a chain of two, or several of those voting."""

from collections.abc import Sequence
from typing import NamedTuple

from dragoman.combination.recipe import METHODS, SINGLE, Recipe, standing_by_score
from dragoman.engines.base import Engine
from dragoman.engines.consensus import ConsensusEngine
from dragoman.engines.pivot import PivotEngine
from dragoman.errors import DragomanError, require_choice
from dragoman.model.library import Library, Packed
from dragoman.model.manifest import DEFAULT_ENGINE, PairEntry
from dragoman.model.routes import DIRECT, Route

_DIRECT_LEAD = 1.0  # BLEU points that a direct engine is taken to be ahead, where nothing is measured
_BEHIND = {"ngram": 1.0, "word": 15.0}  # likewise, of the phrase engine


class Kinds(NamedTuple):
    """Which of a pair's engines to use, and how."""

    names: tuple[str, ...] = (DEFAULT_ENGINE,)
    guess: bool = True
    pivot_texts: int = 1  # that a chain passes on


def open_route(
    library: Library, source: str, target: str, route: Route, kinds: Kinds, method: str | None
) -> Engine:
    ways = [(voter, kind) for voter in route.voters for kind in kinds.names]
    if len(ways) == 1 and not method:
        return open_voter(library, source, target, route.voters[0], kinds)
    names = [
        kind if route.voters == [DIRECT] else voter + f"/{kind}" * (len(kinds.names) > 1)
        for voter, kind in ways
    ]
    voters = {
        name: open_voter(library, source, target, voter, kinds._replace(names=(kind,)))
        for name, (voter, kind) in zip(names, ways, strict=True)
    }
    recipe = _recipe(library, source, route, ways, method)._replace(systems=names)
    return ConsensusEngine(voters, library.teller(recipe, target), str(route))


def open_voter(library: Library, source: str, target: str, voter: str, kinds: Kinds) -> Engine:
    legs = library.matrix.legs(source, target, voter)

    def engine(leg: PairEntry) -> Engine:
        own = library.engine(leg.source, leg.target, kinds.names[0], kinds.guess, leg.bridge)
        return library.within_memory(own, leg)

    if len(legs) == 1:
        return engine(legs[0])
    return PivotEngine(engine(legs[0]), library.tokeniser(legs[0].target), engine(legs[1]), kinds.pivot_texts)


def require_method(method: str, voters: Sequence[str]) -> None:
    require_choice("method", method, [*METHODS, SINGLE])
    if method == "rescore" and voters[0] != DIRECT:
        raise DragomanError(
            "rescore chooses among a direct engine's translations; start the route with direct"
        )


def _recipe(
    library: Library, source: str, route: Route, ways: Sequence[tuple[str, str]], method: str | None
) -> Recipe:
    """The tuned weights for these voters, or what carries over from others'."""
    tuned, voters = route.tuned, [voter for voter, _ in ways]
    method = method or (tuned.method if tuned and tuned.method != SINGLE else "network")
    require_method(method, voters)
    scores = tuned.dev_scores if tuned and tuned.source == source else {}
    if not all(voter in scores for voter in voters):
        scores = {voter: _DIRECT_LEAD * (voter == DIRECT) for voter in voters}
    standing = standing_by_score([scores[voter] - _BEHIND.get(kind, 0) for voter, kind in ways])
    if tuned and tuned.method == method:
        return (
            library.files[tuned.file]
            .read(Packed, "recipe")
            .recipe()
            .among(voters)
            ._replace(standing=standing)
        )
    return Recipe(method, list(voters), standing)
