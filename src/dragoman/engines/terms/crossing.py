"""How terms get through a pivot language.

A term that the glossary has in that language is written so. Any other is translated freely and followed by
its links, which keeps the sentence natural. Only where the links fail does it cross as a placeholder.
"""

from dragoman.engines.base import Request, Translation, overlap
from dragoman.engines.overlaps import Overlaps
from dragoman.markup.stripping import stand_ins
from dragoman.text.segments import Link, Span
from dragoman.text.terms import Term, locate

_FUNCTION_WORD = 3  # letters at most


class Crossing:
    def __init__(self, request: Request, pivot: str) -> None:
        self._request, self._pivot = request, pivot
        # "" for a term that is translated freely.
        self._wordings = [term.elsewhere.get(pivot, "") for term in request.terms]

    def request(self, n_best: int) -> Request:
        """For the first engine."""
        request = self._request
        explain = request.explain or bool(request.hints) or not all(self._wordings)
        return Request(request.segment, request.source, self._pivot, n_best, explain, terms=self._bound())

    def hide_lost(self, middle: Translation) -> bool:
        """Gives a placeholder to each free term that cannot be followed, and tells whether there was one."""
        lost = [
            number
            for number, place in enumerate(self._places(middle))
            if not (place or self._wordings[number])
        ]
        names = stand_ins(" ".join([self._request.segment.text, *self._wordings])) if lost else ()
        for number, name in zip(lost, names, strict=False):
            self._wordings[number] = name
        return bool(lost)

    def located(self, middles: list[Translation]) -> list[Translation]:
        """Runners-up in which a term is lost are left out."""
        if not self._wordings:
            return middles
        found = ((middle, self._places(middle)) for middle in middles)
        return [
            middle._replace(
                terms=sorted(
                    term._replace(span=place)
                    for term, place in zip(self._request.terms, places, strict=True)
                    if place
                )
            )
            for rank, (middle, places) in enumerate(found)
            if not rank or all(places)
        ]

    def _bound(self) -> list[Term]:
        return [
            Term(term.span, wording, verbatim=term.verbatim)
            for term, wording in zip(self._request.terms, self._wordings, strict=True)
            if wording
        ]

    def _places(self, middle: Translation) -> list[Span | None]:
        if not self._wordings:
            return []
        bound = iter(locate(self._bound(), middle.text))
        by_source = Overlaps(middle.links, lambda link: link.source)
        by_target = Overlaps(middle.links, lambda link: link.target)
        places = [
            next(bound) if wording else _followed(term.span, by_source, by_target)
            for term, wording in zip(self._request.terms, self._wordings, strict=True)
        ]
        taken = Overlaps(filter(None, places), lambda place: place)
        return [
            None if place and not wording and len(taken.on(place)) > 1 else place
            for place, wording in zip(places, self._wordings, strict=True)
        ]


def _followed(source: Span, by_source: Overlaps[Link], by_target: Overlaps[Link]) -> Span | None:
    """The stretch that the source became, unless it has other content, which the term would replace."""
    targets = [link.target for link in by_source.on(source)]
    if not targets:
        return None
    whole = Span(min(own.start for own in targets), max(own.end for own in targets))
    others = (link.source for link in by_target.on(whole) if not overlap(link.source, source))
    return None if any(own.end - own.start > _FUNCTION_WORD for own in others) else whole
