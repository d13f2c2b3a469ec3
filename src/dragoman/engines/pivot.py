"""Two engines in a chain, through a pivot language."""

from collections.abc import Sequence
from itertools import islice

import numpy as np

from dragoman.engines.base import Engine, Request, Translation
from dragoman.engines.overlaps import Overlaps
from dragoman.engines.terms.crossing import Crossing
from dragoman.text.segments import Link, Tokeniser

_FIRST_WEIGHT = 4  # the second engine scores a pivot text higher for being easy, not for being right


class PivotEngine:
    """The second engine translates each of the first's best `width` translations."""

    def __init__(self, first: Engine, pivot: Tokeniser, second: Engine, width: int = 1) -> None:
        self._first, self._pivot, self._second, self._width = first, pivot, second, width

    def translate(self, requests: Sequence[Request]) -> list[list[Translation]]:
        halfway = self._halfway(requests)
        onward = [
            self._onward(request, middle)
            for request, listed in zip(requests, halfway, strict=True)
            for middle in listed
        ]
        finished = iter(self._second.translate(onward) if onward else ())
        return [
            self._merged(request, listed, list(islice(finished, len(listed))))[: request.n_best]
            for request, listed in zip(requests, halfway, strict=True)
        ]

    def _onward(self, request: Request, middle: Translation) -> Request:
        segment = self._pivot.segment(middle.text)
        hints = (own.carried_over(request.segment, segment, middle.links) for own in request.hints)
        kept = [own for own in hints if len(own.phrases)]
        return Request(
            segment,
            self._pivot.language,
            request.target,
            request.n_best,
            request.explain,
            terms=middle.terms,
            hints=kept,
        )

    def _halfway(self, requests: Sequence[Request]) -> list[list[Translation]]:
        """Each with the request's terms, at their places in it."""
        crossings = [Crossing(request, self._pivot.language) for request in requests]
        results: list[list[Translation]] = [[] for _ in requests]
        pending = list(range(len(requests)))
        while pending:
            answers = self._first.translate([crossings[row].request(self._width) for row in pending])
            for row, listed in zip(pending, answers, strict=True):
                results[row] = listed
            pending = [row for row in pending if results[row] and crossings[row].hide_lost(results[row][0])]
        return [crossing.located(listed) for crossing, listed in zip(crossings, results, strict=True)]

    def _merged(
        self, request: Request, halfway: Sequence[Translation], finished: Sequence[Sequence[Translation]]
    ) -> list[Translation]:
        """A wording that is reached through several pivot texts has the probability of them all."""
        chains = [
            self._chained(middle, end, request.explain)
            for middle, ends in zip(halfway, finished, strict=True)
            for end in ends
        ]
        merged: dict[str, Translation] = {}
        for chain in sorted(chains, key=lambda chain: -chain.score):
            if (best := merged.setdefault(chain.text, chain)) is not chain:
                merged[chain.text] = best._replace(score=float(np.logaddexp(best.score, chain.score)))
        return sorted(merged.values(), key=lambda chain: -chain.score)

    def _chained(self, middle: Translation, end: Translation, explain: bool) -> Translation:
        name, notes = f"via:{self._pivot.language}", (*middle.notes, *end.notes)
        score = _FIRST_WEIGHT * middle.score + end.score
        if not explain:
            return Translation(end.text, score, name, notes=notes)
        onward = Overlaps(end.links, lambda link: link.source)
        links = dict.fromkeys(Link(a.source, b.target) for a in middle.links for b in onward.on(a.target))
        legs = [middle._replace(terms=()), end]
        return Translation(end.text, score, name, list(links), notes=notes, legs=legs)
