"""Any engine, under a glossary."""

from collections.abc import Sequence

from dragoman.engines.base import Engine, Request, Translation
from dragoman.engines.terms.finder import Finder


class TermEngine:
    def __init__(self, engine: Engine, finder: Finder) -> None:
        self._engine, self._finder = engine, finder

    def translate(self, requests: Sequence[Request]) -> list[list[Translation]]:
        requests = [request._replace(terms=self._finder.terms(request.segment)) for request in requests]
        results = zip(requests, self._engine.translate(requests), strict=True)
        return [[own._replace(terms=request.terms) for own in listed] for request, listed in results]
