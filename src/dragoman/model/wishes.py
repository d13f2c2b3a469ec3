"""From what the user asks `train` for, to the engines that it takes."""

from collections.abc import Sequence
from itertools import permutations
from typing import NamedTuple, Self

from dragoman.errors import DragomanError
from dragoman.memory.store import Memory
from dragoman.model.hubs import Pair, choose_hubs, engines_for, shared_units
from dragoman.model.routes import BRIDGES
from dragoman.model.sources import choose_pairs, columns_of, languages_in, languages_of, no_usable_segment
from dragoman.text.languages import as_tag, family, resolve

ALL = "all"  # in place of pairs: an engine for each that has data


class Bridge(NamedTuple):
    way: str
    source: str
    via: str
    target: str

    @classmethod
    def parse(cls, text: str, languages: Sequence[str]) -> Self:
        way, _, path = text.partition(":")
        tags = [resolve(tag.strip(), languages) for tag in path.split(",") if tag.strip()]
        if way.strip().lower() not in BRIDGES or len(set(tags)) != 3 or len(tags) != 3:
            raise DragomanError(
                f"{text!r} is not a bridge; write table:fr,en,de or data:fr,en,de for fr-de through en"
            )
        return cls(way.strip().lower(), *tags)

    @property
    def legs(self) -> list[Pair]:
        return [(self.source, self.via), (self.via, self.target)]


class Wishes(NamedTuple):
    pairs: list[Pair]  # to be served
    engines: list[Pair]
    required: set[Pair]  # the engines that the user has named
    hubs: list[str]
    barred: list[str]
    bridges: list[Bridge]

    @classmethod
    def of(
        cls,
        memory: Memory,
        pairs: Sequence[str],
        pivots: Sequence[str],
        avoid: Sequence[str],
        bridges: Sequence[str],
        earlier_hubs: Sequence[str],
    ) -> Self:
        named = bool(pairs) and list(pairs) != [ALL]
        wanted = choose_pairs(memory, pairs if named else [])
        own = languages_of(wanted)
        named_variants = [
            tag
            for tag in map(as_tag, pivots)
            if tag and tag in memory.columns and family(tag) not in map(family, own)
        ]
        apart = list(dict.fromkeys([*own, *named_variants]))
        languages = [*apart, *(tag for tag in languages_in(memory) if family(tag) not in map(family, apart))]
        wanted = wanted if named else list(permutations(own, 2))
        columns = columns_of(memory, languages)
        shared, chosen = shared_units(columns), list(dict.fromkeys(resolve(tag, languages) for tag in pivots))
        pivoted = [pair for pair in wanted if chosen or not pairs or not shared[pair]]
        barred = [resolve(tag, languages) for tag in avoid]
        if both := set(chosen) & set(barred):
            raise DragomanError(f"{min(both)} is both a pivot and one to avoid; name it only once")
        hubs = chosen or choose_hubs(
            {tag: columns[tag] for tag in languages if tag not in barred}, shared, pivoted, earlier_hubs
        )
        direct = [pair for pair in wanted if pairs and shared[pair]]
        crossings = list(dict.fromkeys(Bridge.parse(bridge, languages) for bridge in bridges))
        legs = [leg for bridge in crossings for leg in bridge.legs]
        engines = list(dict.fromkeys([*direct, *engines_for(pivoted, hubs, shared), *legs]))
        if lacking := [leg for leg in legs if not shared[leg]]:
            raise no_usable_segment(lacking[0])
        for source, target in wanted if named else ():
            if not shared[source, target] and not any(
                {(source, hub), (hub, target)} <= {*engines} for hub in hubs
            ):
                if others := choose_hubs(columns, shared, [(source, target)], ()):
                    raise DragomanError(
                        f"no allowed pivot joins {source} and {target}; these do: {', '.join(others)}"
                    )
                raise no_usable_segment((source, target))
        served = list(dict.fromkeys([*wanted, *((bridge.source, bridge.target) for bridge in crossings)]))
        return cls(served, engines, {*legs, *(direct if named else ())}, hubs, barred, crossings)
