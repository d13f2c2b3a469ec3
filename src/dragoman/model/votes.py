"""A model's engines voting: the recipes that it stores, and the one that a route gets."""

from collections.abc import Mapping, Sequence
from statistics import median
from typing import NamedTuple

import numpy as np

from dragoman.combination.counting import Teller
from dragoman.combination.fluency import Fluency
from dragoman.combination.recipe import METHODS, SINGLE, Recipe, standing_by_score
from dragoman.engines.base import Engine
from dragoman.engines.consensus import ConsensusEngine
from dragoman.errors import DragomanError, require_choice
from dragoman.kernels.ragged import Array
from dragoman.model.library import Library
from dragoman.model.routes import DIRECT, Route
from dragoman.model.voters import outside_in

_DIRECT_LEAD = 2.0  # BLEU points that a direct engine is taken to be ahead, where nothing is measured
_BEHIND = {"ngram": 1.0, "word": 15.0}  # likewise, behind phrase; example is level where it speaks


class Packed(NamedTuple):
    """A recipe as bytes, so that opening a model need not parse it."""

    encoded: Array

    @classmethod
    def of(cls, recipe: Recipe) -> "Packed":
        return cls(np.frombuffer(recipe.encode(), np.uint8))

    def recipe(self) -> Recipe:
        return Recipe.parse(self.encoded.tobytes())


def fluency_of(library: Library, target: str) -> Fluency:
    return Fluency(library.orthography(target), library.language_models(target))


def teller_of(library: Library, recipe: Recipe, target: str) -> Teller:
    entry = library.manifest.languages.get(target)  # which only an outside engine may write
    return Teller(
        recipe, library.tokeniser(target), fluency_of(library, target) if entry and entry.lms else None
    )


def open_vote(
    library: Library,
    target: str,
    route: Route,
    engines: Mapping[tuple[str, str], Engine],
) -> Engine:
    """`engines` is by voter and kind of engine."""
    several = len(engines) > len(route.voters)
    names = [kind if route.voters == [DIRECT] else voter + f"/{kind}" * several for voter, kind in engines]
    recipe = _recipe(library, route, list(engines))._replace(systems=names)
    return ConsensusEngine(
        dict(zip(names, engines.values(), strict=True)), teller_of(library, recipe, target), str(route)
    )


def require_method(method: str, voters: Sequence[str]) -> None:
    require_choice("method", method, [*METHODS, SINGLE])
    if method == "rescore" and voters[0] != DIRECT:
        raise DragomanError(
            "rescore chooses among a direct engine's translations; start the route with direct"
        )


def _recipe(library: Library, route: Route, ways: Sequence[tuple[str, str]]) -> Recipe:
    """The tuned weights for these voters, or what carries over from others'."""
    voters, tuned = [voter for voter, _ in ways], route.tuned
    require_method(route.method, voters)
    scores = dict(tuned.dev_scores) if tuned else {}
    usual = median([score for voter, score in scores.items() if voter != DIRECT] or [0])
    scores.setdefault(DIRECT, max(scores.values(), default=0) + _DIRECT_LEAD)
    untried = (voter for voter in voters if outside_in(voter) == [voter] and voter not in scores)
    scores |= dict.fromkeys(untried, scores[DIRECT] - _DIRECT_LEAD)
    standing = standing_by_score([scores.get(voter, usual) - _BEHIND.get(kind, 0) for voter, kind in ways])
    if tuned and tuned.method == route.method:
        stored = library.files[tuned.file].read(Packed, "recipe").recipe()
        return stored.among(voters)._replace(standing=standing)
    return Recipe(route.method, voters, standing)
