"""The translation memory of one pair: exact, repaired and fuzzy matches, in their order of precedence."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from dragoman.kernels.ragged import Array, Ragged
from dragoman.markup.stripping import untagged
from dragoman.memory.fuzzy import most_similar, similarity
from dragoman.memory.holdings import Entry, Holding
from dragoman.memory.keys import Keys, normal
from dragoman.memory.matches import AMBIGUOUS, EXACT, FUZZY, IN_CONTEXT, REPAIRED, SUSPECT, Context, Match
from dragoman.memory.repair import repair
from dragoman.memory.shelf import Shelf
from dragoman.text.flaws import carries_wrongly
from dragoman.text.orthography import Orthography
from dragoman.text.segments import Segment

_MOST_EXACT, _MOST_REPAIRED = 2000, 8  # the latest, of a segment that recurs


class Query(NamedTuple):
    segment: Segment  # without tags
    context: Context = Context()


class _Candidate(NamedTuple):
    entry: Entry
    similarity: float
    same_shape: bool


class PairMemory(NamedTuple):
    """It never changes, so threads may share it."""

    source: Orthography
    target: Orthography
    holdings: Sequence[Holding]  # the oldest first
    steers: bool = True  # whether close training segments are a help to the engines

    def keys(self, segments: Sequence[Segment]) -> Keys:
        return Keys.of((segment.text for segment in segments), self.source.tokens(segments))

    def search(self, queries: Sequence[Query], keys: Keys, least: float, most: int) -> list[list[Match]]:
        """Up to `most` different matches for each: those that override the engines, then the most similar."""
        found: list[list[_Candidate]] = [[] for _ in queries]
        for holding in self.holdings:
            for number, candidate in _candidates(holding, keys, least, most):
                found[number].append(candidate)
        return [
            self._ranked(query, own, least)[:most] if own else []
            for query, own in zip(queries, found, strict=True)
        ]

    def _ranked(self, query: Query, candidates: list[_Candidate], least: float) -> list[Match]:
        """A correction, then the same context, the newest, the closest and the commonest."""
        uses, text = Counter(own.entry[:2] for own in candidates), normal(query.segment.text)

        def merit(candidate: _Candidate) -> tuple[object, ...]:
            entry = candidate.entry
            return (
                bool(entry.correction),
                not entry.doubt,
                query.context.fit(entry.context),
                entry.correction,
                entry.date,
                candidate.similarity,
                uses[entry[:2]],
            )

        best = {own.entry[:2]: own for own in sorted(candidates, key=merit)}
        matches = (self._match(query, text, own) for own in sorted(best.values(), key=merit)[::-1])
        kept = [
            match
            for match in matches
            if match.kind != FUZZY or match.percent >= int(100 * least) or match.doubt == AMBIGUOUS
        ]
        return sorted(
            kept,
            key=lambda match: (
                not match.overrides,
                match.overrides and match.kind == REPAIRED,
                -match.percent * (not match.overrides),
            ),
        )

    def _match(self, query: Query, text: str, candidate: _Candidate) -> Match:
        source, target, origin, date, context, correction, doubt = candidate.entry
        if not (correction or doubt) and carries_wrongly(source, target):
            doubt = SUSPECT
        match = Match(
            source,
            target,
            min(int(100 * candidate.similarity + 1e-6), 99),
            FUZZY,
            origin,
            date,
            correction,
            doubt,
            untagged(target),
        )
        if normal(untagged(source)) == text:
            return match._replace(percent=100, kind=IN_CONTEXT if query.context.fit(context) else EXACT)
        return self.repaired(query.segment, match) if candidate.same_shape else match

    def repaired(self, query: Segment, match: Match) -> Match:
        """With the query's numbers and placeholders in its translation."""
        source, target = (
            self.source.tokeniser.segment(untagged(match.source)),
            self.target.tokeniser.segment(untagged(match.target)),
        )
        text, whole, sure = repair(query, source, target, (self.source, self.target))
        kind = REPAIRED if whole and sure else FUZZY
        return match._replace(translation=text, kind=kind, doubt=match.doubt or AMBIGUOUS * (not sure))


def _candidates(holding: Holding, keys: Keys, least: float, most: int) -> Iterator[tuple[int, _Candidate]]:
    """The oldest first."""
    shelf = holding.shelf
    same, alike = (
        shelf.by_text.latest(keys.texts, _MOST_EXACT),
        shelf.by_shape.latest(keys.shapes, _MOST_REPAIRED),
    )
    fuzzy = most_similar(shelf, holding.usable, keys.words, least, most) if least < 1 else None
    found: dict[tuple[int, int], tuple[float, bool]] = {}
    if fuzzy:
        queries, ranks = np.nonzero(fuzzy.rows >= 0)
        repairable = set(np.flatnonzero(alike.lengths).tolist())
        places = zip(queries.tolist(), fuzzy.rows[queries, ranks].tolist(), strict=True)
        found |= {
            place: (value, place[0] in repairable and _has_shape(shelf, keys.shapes[place[0]], place[1]))
            for place, value in zip(places, fuzzy.similarities[queries, ranks].tolist(), strict=True)
        }
    found |= {
        (query, own): (similarity(_row(keys.words, query), _row(shelf.words, own)), True)
        for query, own in _usable(alike, holding.usable)
    }
    found |= dict.fromkeys(_usable(same, holding.usable), (1.0, False))
    order = sorted(found)
    entries = holding.entries(np.array([own for _, own in order], np.int64)) if order else ()
    return ((place[0], _Candidate(entry, *found[place])) for place, entry in zip(order, entries, strict=True))


def _has_shape(shelf: Shelf, shape: Array, row: int) -> bool:
    start, end = shelf.by_shape.ranges(shape)
    return row in shelf.by_shape.rows.values[start:end]


def _usable(rows: Ragged, usable: Array) -> Iterator[tuple[int, int]]:
    kept = usable[rows.values]
    return zip(rows.row_numbers()[kept].tolist(), rows.values[kept].tolist(), strict=True)


def _row(rows: Ragged, number: int) -> Array:
    return rows.values[rows.offsets[number] : rows.offsets[number + 1]]
