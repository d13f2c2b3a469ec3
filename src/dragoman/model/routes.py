"""Routes: which engines and chains of engines serve a pair, and which of them `auto` takes."""

from collections.abc import Collection, Iterable, Sequence
from itertools import groupby, permutations
from typing import NamedTuple

from dragoman.errors import DragomanError
from dragoman.model.manifest import Manifest, PairEntry, RouteEntry
from dragoman.text.languages import resolve

AUTO, DIRECT, VIA = "auto", "direct", "via"
DEFAULT_METHOD = "network"
BRIDGES = ("table", "data")
_UNTUNED_PIVOTS = 4
_DWARFED = 10  # times fewer segments than the best way has, from which on one is used only if dev says so


class Route(NamedTuple):
    voters: list[str]  # such as "direct", "via:en" and "table:en"
    method: str = DEFAULT_METHOD
    tuned: RouteEntry | None = None  # whose weights it takes; that may be another pair's

    def __str__(self) -> str:
        runs = groupby((voter.partition(":") for voter in self.voters), key=lambda parts: parts[:2])
        return "+".join("".join(way) + ",".join(pivot for *_, pivot in run) for way, run in runs)


class Matrix:
    """What a manifest's engines can reach."""

    def __init__(self, manifest: Manifest) -> None:
        self._manifest, self.languages = manifest, list(manifest.languages)
        self._entries = {
            (p.source, p.target, p.bridge or DIRECT): p for p in (*manifest.pairs, *manifest.bridges)
        }
        direct = [(pair.source, pair.target) for pair in manifest.pairs]
        others = (pair for pair in permutations(self.languages, 2) if (*pair, DIRECT) not in self._entries)
        self.pairs = [*direct, *(pair for pair in others if self.voters(*pair))]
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
        routes = "; ".join(f"{a}-{b} {Route(self.voters(a, b))}" for a, b in near)
        raise DragomanError(
            f"no route from {source or 'anything'} to {target or 'anything'}; there are: {routes}"
        )

    def legs(self, source: str, target: str, voter: str) -> list[PairEntry]:
        """The engines that a voter is made of; none if the model lacks one."""
        way, _, pivot = voter.partition(":")
        keys = [(source, pivot, DIRECT), (pivot, target, DIRECT)] if way == VIA else [(source, target, voter)]
        return [self._entries[key] for key in keys] if all(key in self._entries for key in keys) else []

    def voters(self, source: str, target: str) -> list[str]:
        """All that the pair has: the direct engine, then the others from the most promising."""
        names = (f"{way}:{pivot}" for way in (VIA, *BRIDGES) for pivot in self.languages)
        found = {voter: legs for voter in (DIRECT, *names) if (legs := self.legs(source, target, voter))}
        return sorted(found, key=lambda voter: (voter == DIRECT, _promise(found[voter])), reverse=True)

    def allowed(self, source: str, target: str, avoid: Collection[str] = ()) -> list[str]:
        """The voters that `auto` may choose from."""
        barred = {*self._manifest.barred, *avoid}
        return [voter for voter in self.voters(source, target) if pivot_of(voter) not in barred]

    def route(
        self, source: str, target: str, text: str = AUTO, avoid: Iterable[str] = (), method: str | None = None
    ) -> Route:
        barred, lenders = {resolve(tag, self.languages) for tag in avoid}, self._lenders(source, target)
        if is_auto(text):
            voters = self._auto(source, target, barred, [entry for entry in lenders if entry.auto])
            barred.update(self._manifest.barred)
            method = method or next(
                (
                    e.method
                    for e in lenders
                    if e.auto and e.source == source and len(e.voters) > 1 and e.voters == voters
                ),
                None,
            )
        else:
            voters = [voter for voter in self.parse(text) if pivot_of(voter) not in barred]
        if not voters or (lacking := [voter for voter in voters if not self.legs(source, target, voter)]):
            what = f"no route {lacking[0]}" if voters else f"no route that avoids {', '.join(sorted(barred))}"
            raise DragomanError(
                f"{what} from {source} to {target}; its routes are: {', '.join(self.voters(source, target))}"
            )
        method = method or DEFAULT_METHOD
        alike = [
            entry
            for entry in lenders
            if (len(entry.voters) > 1 and entry.method == method) == (len(voters) > 1)
        ]
        exact = [entry for entry in alike if entry.source == source and set(entry.voters) == set(voters)]
        return Route(voters, method, next(iter(exact + alike * (len(voters) > 1)), None))

    def parse(self, text: str) -> list[str]:
        voters = []
        for term in text.split("+"):
            way, _, pivots = (part.strip() for part in term.partition(":"))
            if way.lower() not in ((VIA, *BRIDGES) if pivots else (DIRECT,)):
                raise DragomanError(
                    f"{text!r} is not a route; write auto, direct, via:en, via:en,es or direct+via:en,es"
                )
            tags = [resolve(tag.strip(), self.languages) for tag in pivots.split(",") if tag.strip()]
            voters += [f"{way.lower()}:{tag}" for tag in tags] if pivots else [DIRECT]
        return list(dict.fromkeys(voters))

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

    def _lenders(self, source: str, target: str) -> list[RouteEntry]:
        """The tuned routes into the target: the pair's own, then those like it in having an engine."""
        direct = bool(self.legs(source, target, DIRECT))
        return sorted(
            (entry for entry in self._manifest.routes if entry.target == target),
            key=lambda entry: (
                entry.source != source,
                (DIRECT in entry.dev_scores) != direct,
                not entry.auto,
            ),
        )


def is_auto(route: str) -> bool:
    return route.strip().lower() == AUTO


def pivot_of(voter: str) -> str:
    return voter.partition(":")[2]


def _promise(legs: Sequence[PairEntry]) -> tuple[float, int]:
    """BLEU differs by language, so the legs are judged by chrF."""
    return min(leg.dev_scores.get("chrf", 0) for leg in legs), min(leg.segments for leg in legs)
