"""Routes: which engines and chains of engines serve a pair, and which of them `auto` takes."""

from collections.abc import Collection, Iterable, Sequence
from itertools import groupby, permutations
from typing import NamedTuple

from dragoman.errors import DragomanError
from dragoman.model.manifest import Manifest, PairEntry, RouteEntry
from dragoman.model.outside_ways import OutsideWays
from dragoman.model.voters import AUTO, BRIDGES, DIRECT, VIA, outside_in, parse_voters, pivot_of
from dragoman.text.languages import resolve

__all__ = [
    "AUTO",
    "BRIDGES",
    "DEFAULT_METHOD",
    "DIRECT",
    "VIA",
    "Matrix",
    "Route",
    "is_auto",
    "pivot_of",
    "tried_outside",
]

DEFAULT_METHOD = "network"
_UNTUNED_PIVOTS = 4
_DWARFED = 10  # times fewer segments than the best way has, from which on one is used only if dev says so


class Route(NamedTuple):
    voters: list[str]  # such as "direct", "via:en" and "table:en"
    method: str = DEFAULT_METHOD
    tuned: RouteEntry | None = None  # whose weights it takes; that may be another pair's
    standby: "Route | None" = None  # the model's own, where every voter has an outside engine
    auto: bool = False

    def __str__(self) -> str:
        runs = groupby((voter.partition(":") for voter in self.voters), key=lambda parts: parts[:2])
        return "+".join("".join(way) + ",".join(pivot for *_, pivot in run) for way, run in runs)


class Matrix:
    """What a manifest's engines can reach."""

    def __init__(self, manifest: Manifest) -> None:
        self._manifest, self.outside = manifest, OutsideWays(manifest)
        self.languages = self.outside.languages
        self._entries = {
            (p.source, p.target, p.bridge or DIRECT): p for p in (*manifest.pairs, *manifest.bridges)
        }
        direct = [(pair.source, pair.target) for pair in manifest.pairs]
        others = (pair for pair in permutations(self.languages, 2) if (*pair, DIRECT) not in self._entries)
        self.pairs = [*direct, *(pair for pair in others if self.all_voters(*pair))]
        self._wanted = {(source, target) for source, target in manifest.wanted} or set(direct)

    def pair(self, source: str | None, target: str | None) -> tuple[str, str]:
        """A language may be left out where the model, or else what it was trained for, leaves no choice."""
        source, target = (tag and resolve(tag, self.languages) for tag in (source, target))
        found = [pair for pair in self.pairs if source in (None, pair[0]) and target in (None, pair[1])]
        for choices in (found, [pair for pair in found if pair in self._wanted]):
            if len(choices) == 1:
                return choices[0]
        if found:
            pairs = ", ".join(map("-".join, found))
            raise DragomanError(f"say which languages to translate from and to; the pairs are: {pairs}")
        near = [pair for pair in self.pairs if source == pair[0] or target == pair[1]] or self.pairs
        routes = "; ".join(f"{a}-{b} {Route(self.all_voters(a, b))}" for a, b in near)
        raise DragomanError(
            f"no route from {source or 'anything'} to {target or 'anything'}; there are: {routes}"
        )

    def legs(self, source: str, target: str, voter: str) -> list[PairEntry]:
        """The engines that a voter is made of; none if the model lacks one, or one is from outside."""
        way, _, pivot = voter.partition(":")
        keys = [(source, pivot, DIRECT), (pivot, target, DIRECT)] if way == VIA else [(source, target, voter)]
        return [self._entries[key] for key in keys] if all(key in self._entries for key in keys) else []

    def voters(self, source: str, target: str) -> list[str]:
        """All of the model's own: the direct engine, then the others from the most promising."""
        names = (f"{way}:{pivot}" for way in (VIA, *BRIDGES) for pivot in self.languages)
        found = {voter: legs for voter in (DIRECT, *names) if (legs := self.legs(source, target, voter))}
        return sorted(found, key=lambda voter: (voter == DIRECT, _promise(found[voter])), reverse=True)

    def all_voters(self, source: str, target: str) -> list[str]:
        return [*self.voters(source, target), *self.outside.voters(source, target)]

    def has(self, source: str, target: str, voter: str) -> bool:
        return bool(self.legs(source, target, voter) or self.outside.legs(source, target, voter))

    def nearest_legs(self, source: str, target: str, voters: Sequence[str]) -> list[PairEntry]:
        """Of the first voter that is the model's own, or else of its best way, if it has any."""
        ways = (self.legs(source, target, voter) for voter in (*voters, *self.voters(source, target)))
        return next(filter(None, ways), [])

    def allowed(self, source: str, target: str, avoid: Collection[str] = ()) -> list[str]:
        """The model's own voters that `auto` may choose from."""
        barred = {*self._manifest.barred, *avoid}
        return [voter for voter in self.voters(source, target) if pivot_of(voter) not in barred]

    def allowed_outside(self, source: str, target: str, avoid: Collection[str] = ()) -> list[str]:
        barred, voters = {*self._manifest.barred, *avoid}, self.outside.voters(source, target)
        return [own for own in voters if pivot_of(own) not in barred and self.outside.suit_auto([own])]

    def route(
        self, source: str, target: str, text: str = AUTO, avoid: Iterable[str] = (), method: str | None = None
    ) -> Route:
        barred = {resolve(tag, self.languages) for tag in avoid}
        if is_auto(text):
            route = self._auto_with_outside(source, target, barred, method)
        else:
            named = (self._filled_in(source, target, voter) for voter in self.parse(text))
            voters = [voter for voter in dict.fromkeys(named) if pivot_of(voter) not in barred]
            route = self._weighted(source, target, voters, method, barred)
        if all(map(outside_in, route.voters)) and self.allowed(source, target, barred):
            route = route._replace(standby=self.own_route(source, target, barred))
        return route._replace(auto=is_auto(text))

    def own_route(
        self, source: str, target: str, avoid: Collection[str] = (), method: str | None = None
    ) -> Route:
        """`auto`, as it is without outside engines."""
        lenders = [entry for entry in self._lenders(source, target) if entry.auto]
        voters = self._auto(source, target, avoid, lenders)
        tuned = (e.method for e in lenders if e.source == source and len(e.voters) > 1 and e.voters == voters)
        return self._weighted(
            source, target, voters, method or next(tuned, None), {*avoid, *self._manifest.barred}
        )

    def parse(self, text: str) -> list[str]:
        return parse_voters(text, self.languages, self.outside.entries)

    def _auto_with_outside(
        self, source: str, target: str, avoid: Collection[str], method: str | None
    ) -> Route:
        """One joins if the dev set has shown a gain; or untried, if it is wished for or is the only way."""
        outside, allowed = self.allowed_outside(source, target, avoid), self.allowed(source, target, avoid)
        tried = (e for e in self._manifest.routes if e.auto and tried_outside(e))
        entry = next((e for e in tried if (e.source, e.target) == (source, target)), None)
        chosen = [voter for voter in entry.voters if voter in (*allowed, *outside)] if entry else []
        untried = (voter for voter in outside if not (entry and voter in entry.dev_scores))
        wished = [voter for voter in untried if not pivot_of(voter) and self.outside.is_wished(voter)]
        if entry and any(map(outside_in, chosen)):
            tuned = entry.method if len(chosen) > 1 else None
            return self._weighted(source, target, [*chosen, *wished], method or tuned, avoid)
        if allowed:
            own = self.own_route(source, target, avoid, method)
            return self._weighted(source, target, [*own.voters, *wished], method, avoid) if wished else own
        voters = [voter for voter in outside if not pivot_of(voter)] or outside[:_UNTUNED_PIVOTS]
        if not voters and (
            others := [v for v in self.outside.voters(source, target) if not self.outside.suit_auto([v])]
        ):
            raise DragomanError(
                f"{source}-{target} needs an outside engine that you have not allowed in auto; "
                f"give --route {others[0]}, or add the engine with --auto"
            )
        return self._weighted(source, target, voters, method, {*avoid, *self._manifest.barred})

    def _filled_in(self, source: str, target: str, voter: str) -> str:
        """A chain that lacks a leg takes an outside engine that `auto` may use."""
        chains = (own for own in self.outside.voters(source, target) if own.startswith(voter + "@"))
        return next((own for own in chains if self.outside.suit_auto([own])), voter)

    def _weighted(
        self, source: str, target: str, voters: list[str], method: str | None, barred: Collection[str]
    ) -> Route:
        if not voters or (lacking := [voter for voter in voters if not self.has(source, target, voter)]):
            what = f"no route {lacking[0]}" if voters else f"no route that avoids {', '.join(sorted(barred))}"
            routes = ", ".join(self.all_voters(source, target))
            raise DragomanError(f"{what} from {source} to {target}; its routes are: {routes}")
        lenders = self._lenders(source, target, voters)
        method = method or DEFAULT_METHOD
        alike = [
            entry
            for entry in lenders
            if (len(entry.voters) > 1 and entry.method == method) == (len(voters) > 1)
        ]
        exact = [entry for entry in alike if entry.source == source and set(entry.voters) == set(voters)]
        return Route(voters, method, next(iter(exact + alike * (len(voters) > 1)), None))

    def _auto(
        self, source: str, target: str, avoid: Collection[str], lenders: Sequence[RouteEntry]
    ) -> list[str]:
        """Only the dev set can tell that pivots improve a direct engine, so an untuned pair keeps to that."""
        allowed = self.allowed(source, target, avoid)
        own = [entry for entry in lenders if entry.source == source]
        if tuned := [voter for entry in own for voter in entry.voters if voter in allowed]:
            return tuned
        sizes = {voter: min(leg.segments for leg in self.legs(source, target, voter)) for voter in allowed}
        sound = [voter for voter in allowed if _DWARFED * sizes[voter] >= max(sizes.values())]
        if DIRECT in sound:
            return [DIRECT]
        lent = lenders[0].voters if lenders else []
        return sorted(sound, key=lambda voter: voter not in lent)[: max(len(lent), _UNTUNED_PIVOTS)]

    def _lenders(self, source: str, target: str, voters: Sequence[str] = ()) -> list[RouteEntry]:
        """The tuned routes into the target: the pair's own, then those like it in having an engine.

        One that tried outside engines serves only those.
        """
        outside = set(filter(outside_in, voters))
        direct = bool(self.legs(source, target, DIRECT))
        return sorted(
            (
                entry
                for entry in self._manifest.routes
                if entry.target == target and (not tried_outside(entry) or outside & set(entry.voters))
            ),
            key=lambda entry: (
                entry.source != source,
                not tried_outside(entry),
                (DIRECT in entry.dev_scores) != direct,
                not entry.auto,
            ),
        )


def is_auto(route: str) -> bool:
    return route.strip().lower() == AUTO


def tried_outside(entry: RouteEntry) -> bool:
    return any(map(outside_in, entry.dev_scores))


def _promise(legs: Sequence[PairEntry]) -> tuple[float, int]:
    """BLEU differs by language, so the legs are judged by chrF."""
    return min(leg.dev_scores.get("chrf", 0) for leg in legs), min(leg.segments for leg in legs)
