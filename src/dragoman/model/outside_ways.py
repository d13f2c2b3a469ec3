"""The voters that a model's outside engines add to its own."""

from collections.abc import Iterable
from itertools import product
from typing import NamedTuple

from dragoman.model.consent import has_consent
from dragoman.model.manifest import CHAT, LIBRETRANSLATE, Manifest, OutsideEntry, PairEntry
from dragoman.model.voters import VIA, outside_in, pivot_of


class OutsideLeg(NamedTuple):
    source: str
    target: str
    entry: OutsideEntry


Leg = PairEntry | OutsideLeg


class OutsideWays:
    def __init__(self, manifest: Manifest) -> None:
        self.entries = {entry.name: entry for entry in manifest.outside}
        self._own = {(pair.source, pair.target): pair for pair in manifest.pairs}
        self._serving: dict[tuple[str, str], list[str]] = {}
        for entry in manifest.outside:
            for source, target in entry.pairs:
                self._serving.setdefault((source, target), []).append(entry.name)
        self.languages = list(
            dict.fromkeys([*manifest.languages, *(tag for pair in self._serving for tag in pair)])
        )
        self._for_auto = {
            entry.name
            for entry in manifest.outside
            if (entry.auto or not is_remote(entry)) and has_consent(entry)
        }

    def voters(self, source: str, target: str) -> list[str]:
        """The engines for the pair, then the chains in which one fills a gap between the model's own."""
        found = list(self._serving.get((source, target), ()))
        for pivot in self.languages if self.entries else ():
            pairs = (source, pivot), (pivot, target)
            for names in product(
                *([""] if pair in self._own else self._serving.get(pair, []) for pair in pairs)
            ):
                if any(names):
                    found.append("@".join([f"{VIA}:{pivot}", *dict.fromkeys(filter(None, names))]))
        return found

    def legs(self, source: str, target: str, voter: str) -> list[Leg]:
        """Two names have a leg each. One name has each leg that it serves, or those that the model lacks."""
        names, pivot = outside_in(voter), pivot_of(voter)
        pairs = [(source, pivot), (pivot, target)] if pivot else [(source, target)]
        if not 0 < len(names) <= len(pairs) or (pivot and not voter.startswith(VIA)):
            return []
        gap = len(names) < len(pairs) and any(pair not in self._own for pair in pairs)
        legs = [
            OutsideLeg(*pair, self.entries[name])
            if name in self._serving.get(pair, ()) and not (gap and pair in self._own)
            else self._own.get(pair)
            for pair, name in zip(pairs, names * 2, strict=False)
        ]
        used = {leg.entry.name for leg in legs if isinstance(leg, OutsideLeg)}
        return [leg for leg in legs if leg] if all(legs) and used == set(names) else []

    def suit_auto(self, voters: Iterable[str]) -> bool:
        return all(self._for_auto.issuperset(outside_in(voter)) for voter in voters)

    def is_wished(self, voter: str) -> bool:
        """Whether the user has asked for it in `auto`."""
        return all(self.entries[name].auto for name in outside_in(voter))


def is_remote(entry: OutsideEntry) -> bool:
    """Even on this machine, since a server may pass text on."""
    return entry.kind in (LIBRETRANSLATE, CHAT)
