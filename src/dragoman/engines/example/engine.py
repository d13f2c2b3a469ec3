"""The example-based engine."""

from collections.abc import Sequence

from dragoman.engines.base import Engine, Request, Translation, among
from dragoman.engines.example.recombination import recombine
from dragoman.engines.recall.examples import Example, Examples
from dragoman.memory.matches import SUSPECT, Match
from dragoman.text.checks import text_flags
from dragoman.text.orthography import Orthography

EXAMPLE = "example"


class ExampleEngine:
    """Edits the translation of a request's closest match, and abstains if it has none.

    The new parts are cut from a draft of the whole request, so that they are inflected for their place.
    `drafter` makes that from its tables and from the request's hints, which are parts of other examples.
    """

    def __init__(self, drafter: Engine, examples: Examples, target: Orthography) -> None:
        self._drafter, self._examples, self._target = drafter, examples, target

    def translate(self, requests: Sequence[Request]) -> list[list[Translation]]:
        framed = among(requests, lambda request: bool(_closest(request)), self._framed)
        wordless = among(requests, _needs_no_example, self._drafter.translate)
        return [one or other for one, other in zip(framed, wordless, strict=True)]

    def _framed(self, requests: Sequence[Request]) -> list[list[Translation]]:
        matches = [match for request in requests if (match := _closest(request))]
        examples = self._examples.of([(match.source, match.target) for match in matches])
        drafts = self._drafter.translate([request._replace(explain=True) for request in requests])
        return list(map(self._listed, requests, matches, examples, drafts))

    def _listed(
        self, request: Request, match: Match, example: Example, drafts: Sequence[Translation]
    ) -> list[Translation]:
        found: dict[str, Translation] = {}
        for draft in drafts if len(example.links) else ():
            text, links = recombine(request, example, draft, self._target)
            # A wrong link may cost a number or a term.
            if not text.strip() or _faults(request, text) > _faults(request, draft.text):
                text, links = draft.text, list(draft.links)
            own = Translation(text, draft.score, EXAMPLE, links if request.explain else (), match=match)
            found.setdefault(text, own)
        return list(found.values())


def _closest(request: Request) -> Match | None:
    return next((match for match in request.matches if match.doubt != SUSPECT), None)


def _needs_no_example(request: Request) -> bool:
    return not _closest(request) and not any(map(str.isalpha, request.segment.text))


def _faults(request: Request, text: str) -> int:
    return len(list(text_flags(request.segment.text, text, request.terms)))
