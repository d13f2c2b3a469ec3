"""Routes: which engines and chains of engines serve a pair, and which of them `auto` takes."""

from collections.abc import Collection, Iterable, Sequence
from itertools import groupby, permutations
from typing import NamedTuple

from dragoman.errors import DragomanError
from dragoman.model.manifest import Manifest, PairEntry, RouteEntry
from dragoman.text.languages import resolve

AUTO, DIRECT, VIA = "auto", "direct", "via"
BRIDGES = ("table", "data")
_UNTUNED_PIVOTS = 4
_DWARFED = 10  # times fewer segments than the best way has, from which on one is used only if dev says so


class Route(NamedTuple):
    voters: list[str]  # such as "direct", "via:en" and "table:en"
    tuned: RouteEntry | None  # whose weights it takes; that may be another pair's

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
        self.pairs = [(pair.source, pair.target) for pair in manifest.pairs]
        self.pairs += [
            pair
            for pair in permutations(manifest.languages, 2)
            if pair not in self.pairs and self.voters(*pair)
        ]

    def pair(self, source: str | None, target: str | None) -> tuple[str, str]:
        """A language may be left out where the model, or else its engines, leave no choice."""
        source, target = (tag and resolve(tag, self.languages) for tag in (source, target))
        found = [pair for pair in self.pairs if source in (None, pair[0]) and target in (None, pair[1])]
        for choices in (found, [pair for pair in found if self.legs(*pair, DIRECT)]):
            if len(choices) == 1:
                return choices[0]
        if found:
            pairs = ", ".join(map("-".join, found))
            raise DragomanError(f"say which languages to translate from and to; the pairs are: {pairs}")
        near = [pair for pair in self.pairs if source == pair[0] or target == pair[1]] or self.pairs
        routes = "; ".join(f"{a}-{b} {Route(self.voters(a, b), None)}" for a, b in near)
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

    def route(self, source: str, target: str, text: str = AUTO, avoid: Iterable[str] = ()) -> Route:
        barred = {resolve(tag, self.languages) for tag in avoid}
        if text.strip().lower() == AUTO:
            voters = self._auto(source, target, barred)
        else:
            voters = [voter for voter in self.parse(text) if pivot_of(voter) not in barred]
        lacking = [voter for voter in voters if not self.legs(source, target, voter)]
        if lacking or not voters:
            what = f"no route {lacking[0]}" if lacking else "no route through the allowed pivots"
            raise DragomanError(
                f"{what} from {source} to {target}; its routes are: {', '.join(self.voters(source, target))}"
            )
        return Route(voters, self._tuning_for(source, target, voters))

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

    def _auto(self, source: str, target: str, avoid: Collection[str]) -> list[str]:
        """As tuned for the pair, or for another with its target; else the direct engine or some pivots."""
        allowed = self.allowed(source, target, avoid)
        sizes = {voter: min(leg.segments for leg in self.legs(source, target, voter)) for voter in allowed}
        sound = [voter for voter in allowed if _DWARFED * sizes[voter] >= max(sizes.values())]
        plain = sound[:1] if DIRECT in sound else sound[:_UNTUNED_PIVOTS]
        lenders = [entry for entry in self._lenders(source, target) if entry.auto]
        if lenders and lenders[0].source == source:
            return [voter for voter in lenders[0].voters if voter in allowed] or plain
        if not lenders or len(lenders[0].voters) == 1:
            return plain
        liked = sorted(sound, key=lambda voter: (voter != DIRECT, voter not in lenders[0].voters))
        return liked[: len(lenders[0].voters) + (DIRECT in sound and DIRECT not in lenders[0].voters)]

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

    def _tuning_for(self, source: str, target: str, voters: Sequence[str]) -> RouteEntry | None:
        lenders = self._lenders(source, target)
        exact = [entry for entry in lenders if entry.source == source and set(entry.voters) == set(voters)]
        voting = [entry for entry in lenders if len(entry.voters) > 1 and len(voters) > 1]
        return next(iter(exact + voting), None)


def pivot_of(voter: str) -> str:
    return voter.partition(":")[2]


def _promise(legs: Sequence[PairEntry]) -> tuple[float, int]:
    """BLEU differs by language, so the legs are judged by chrF."""
    return min(leg.dev_scores.get("chrf", 0) for leg in legs), min(leg.segments for leg in legs)
