"""Chains whose first leg is for a pair without data."""

from collections.abc import Sequence

from dragoman.engines.base import Engine, Request, Translation
from dragoman.markup.stripping import stand_ins


class TermsAsStandIns:
    """Links by spelling alone are too unsure to follow a term by, so it crosses the pivot as a stand-in."""

    def __init__(self, chain: Engine, pivot: str) -> None:
        self._chain, self._pivot = chain, pivot

    def translate(self, requests: Sequence[Request]) -> list[list[Translation]]:
        return self._chain.translate(list(map(self._bound, requests)))

    def _bound(self, request: Request) -> Request:
        named = zip(request.terms, stand_ins(request.segment.text), strict=False)
        terms = [term._replace(elsewhere={self._pivot: name, **term.elsewhere}) for term, name in named]
        return request._replace(terms=terms)
