"""Any engine, under the memory."""

from collections.abc import Callable, Container, Sequence

from dragoman.engines.base import Engine, Request, Translation, among
from dragoman.engines.linker import spans_of
from dragoman.engines.recall.examples import Examples
from dragoman.engines.recall.hinting import hints_for
from dragoman.engines.recall.teaching import with_taught_terms
from dragoman.memory.keys import Keys
from dragoman.memory.matches import Match
from dragoman.memory.search import PairMemory, Query
from dragoman.text.terms import missing

CORRECTION, MEMORY = "correction", "memory"
_LEAST_SIMILAR, _MOST_MATCHES = 0.5, 3


class RecallEngine:
    """A correction or an exact match is the translation. Closer ones go to the engine as hints.

    The engines named in `outside` take none, so are asked again where they miss a term that was taught.
    """

    def __init__(
        self,
        engine: Engine,
        memory: Callable[[], PairMemory],
        examples: Examples,
        outside: Container[str] = (),
    ) -> None:
        self._engine, self._memory, self._examples, self._outside = engine, memory, examples, outside

    def translate(self, requests: Sequence[Request]) -> list[list[Translation]]:
        if not (memory := self._memory()).holdings or not any(request.segment.pieces for request in requests):
            return self._engine.translate(requests)
        requests = self._informed(memory, requests)
        # Who asks for alternatives gets the engine's too, after the memory's.
        results = among(
            requests, lambda request: request.n_best > 1 or not _is_known(request), self._engine.translate
        )
        return list(map(self._merged, requests, self._taught(memory, requests, results)))

    def _taught(
        self, memory: PairMemory, requests: Sequence[Request], results: list[list[Translation]]
    ) -> list[list[Translation]]:
        rows = [
            row for row, own in enumerate(results) if own and own[0].engine in self._outside and own[0].text
        ]
        taught = with_taught_terms(memory, [requests[row] for row in rows]) if rows else []
        again = {
            row: request
            for row, request in zip(rows, taught, strict=True)
            if len(request.terms) > len(requests[row].terms) and missing(request.terms, results[row][0].text)
        }
        better = dict(zip(again, self._engine.translate(list(again.values())), strict=True)) if again else {}
        return [own if (own := better.get(row)) and own[0].text else old for row, old in enumerate(results)]

    def _informed(self, memory: PairMemory, requests: Sequence[Request]) -> list[Request]:
        tokens = memory.source.tokens(request.segment for request in requests)
        keys = Keys.of((request.segment.text for request in requests), tokens)
        matches = memory.search(
            [Query(r.segment, r.context) for r in requests], keys, _LEAST_SIMILAR, _MOST_MATCHES
        )
        hints = (
            hints_for(memory, self._examples, tokens, keys, matches)
            if self._examples.well_linked
            else [None] * len(requests)
        )
        return [
            request._replace(matches=found, hints=[*request.hints, own] if own else request.hints)
            if request.segment.pieces
            else request
            for request, found, own in zip(requests, matches, hints, strict=True)
        ]

    def _merged(self, request: Request, listed: list[Translation]) -> list[Translation]:
        if not request.matches:
            return listed
        match = request.matches[0]
        if not match.overrides:
            return [translation._replace(match=translation.match or match) for translation in listed]
        first = self._recalled(request, match, listed[0].score if listed else 0.0)
        return [first, *(own for own in listed if own.text != first.text)][: request.n_best]

    def _recalled(self, request: Request, match: Match, score: float) -> Translation:
        text = request.segment.text
        start = len(text) - len(text.lstrip())
        whole = text[:start] + match.translation.strip() + text[len(text.rstrip()) :]
        translation = Translation(whole, score, CORRECTION if match.correction else MEMORY, match=match)
        if not request.explain:
            return translation
        (example,) = self._examples.of([(text, whole)])
        return translation._replace(links=spans_of(example.links[:, :2], example.source, example.target))


def _is_known(request: Request) -> bool:
    return bool(request.matches) and request.matches[0].overrides
