"""Any service as an engine, with links and under the glossary."""

from collections.abc import Callable, Sequence
from functools import cached_property

from dragoman.engines.base import Request, Translation, overlap
from dragoman.engines.linker import Linker, spans_of
from dragoman.engines.no_words import NoWords
from dragoman.engines.outside.drafting import Drafter, Order
from dragoman.engines.outside.masking import Masked
from dragoman.engines.outside.service import DECLINED, Query, Service
from dragoman.engines.terms.crossing import Crossing
from dragoman.engines.word_list import WordList
from dragoman.markup.stripping import untagged
from dragoman.memory.matches import SUSPECT
from dragoman.text.casing import capitalise
from dragoman.text.flaws import protected_in
from dragoman.text.terms import Term, locate, missing

_EXAMPLES = 3


class OutsideEngine:
    """Raises `OutsideError` if the service fails. A text that it declines gets a blank, with a note.

    The service is opened when it is first needed, so that a failure to open is one like any other.
    """

    def __init__(self, name: str, service: Callable[[], Service], word_list: WordList) -> None:
        self._name, self._service, self._word_list = name, service, word_list
        self._linker, self._tokeniser = Linker(word_list), word_list.target.tokeniser

    def translate(self, requests: Sequence[Request]) -> list[list[Translation]]:
        """A term is translated freely, which keeps the sentence natural, and put right by its links.

        Only where those fail is it hidden from the service.
        """
        results: list[list[Translation]] = [[] for _ in requests]
        pending: dict[int, list[Term]] = {row: [] for row in range(len(requests))}  # with the terms to hide
        while pending:
            answers = self._translate([requests[row] for row in pending], list(pending.values()))
            for (row, hidden), own in zip(list(pending.items()), answers, strict=True):
                results[row] = own or results[row]
                shown = [term for term in requests[row].terms if term not in hidden]
                if own and shown and (lacking := missing(requests[row].terms, own[0].text)):
                    pending[row] = hidden + ([term for term in lacking if term in shown] or shown)
                else:
                    del pending[row]
        declined = Translation("", 0.0, self._name, notes=[f"{self._name} {DECLINED}"])
        return [own or [declined] for own in results]

    @cached_property
    def _drafter(self) -> Drafter:
        return Drafter(self._service(), self._word_list.source.tokeniser.language, self._word_list.target)

    def _translate(
        self, requests: Sequence[Request], hidden: Sequence[Sequence[Term]]
    ) -> list[list[Translation]]:
        drafts = self._drafter.draft(list(map(self._order, requests, hidden)))
        results = [
            [Translation(text, score, self._name) for text, score in answer[: request.n_best]]
            for request, answer in zip(requests, drafts, strict=True)
        ]
        if not isinstance(self._word_list, NoWords):  # or else the links are too unsure to replace words by
            linked = zip(requests, self._linked(requests, results, _lacks_term), strict=True)
            results = [[self._imposed(request, own) for own in listed] for request, listed in linked]
        results = list(map(_obedient, requests, results))
        return self._linked(requests, results, lambda request, _: request.explain)

    def _order(self, request: Request, hidden: Sequence[Term]) -> Order:
        service, text = self._service(), request.segment.text
        hidden = [term._replace(wording=self._cased(term, term.span.start, text)) for term in hidden]
        masked = Masked.of(request.segment, hidden, service.can_spell)
        if not service.reads_context:
            return Order(masked, Query(""))
        spans = {term.span for term in hidden}
        terms = tuple((term.span.of(text), term.wording) for term in request.terms if term.span not in spans)
        return Order(masked, Query("", terms, _examples(request)))

    def _linked(
        self,
        requests: Sequence[Request],
        results: Sequence[list[Translation]],
        wanted: Callable[[Request, Translation], bool],
    ) -> list[list[Translation]]:
        """With links on the wanted translations."""
        places = [
            (row, rank)
            for row, listed in enumerate(results)
            for rank, translation in enumerate(listed)
            if wanted(requests[row], translation)
        ]
        sources = [requests[row].segment for row, _ in places]
        targets = [self._tokeniser.segment(results[row][rank].text) for row, rank in places]
        found = map(spans_of, self._linker.link(sources, targets), sources, targets)
        linked = list(map(list, results))
        for (row, rank), links in zip(places, found, strict=True):
            linked[row][rank] = linked[row][rank]._replace(links=links)
        return linked

    def _imposed(self, request: Request, translation: Translation) -> Translation:
        """With the wording of each missing term in the place of what that became."""
        if not translation.links:
            return translation
        text = translation.text
        honoured = [place for place in locate(request.terms, text) if place]
        free = [term._replace(elsewhere={}) for term in missing(request.terms, text)]
        (followed,) = Crossing(request._replace(terms=free), request.target).located([translation])
        for term in reversed(followed.terms):
            if not protected_in(term.span.of(text)) and not any(overlap(term.span, own) for own in honoured):
                start, end = term.span
                text = text[:start] + self._cased(term, start, translation.text) + text[end:]
        return translation._replace(text=text, links=())

    def _cased(self, term: Term, start: int, text: str) -> str:
        opens = text[start].isupper() and text[:start].rstrip(" ¿¡")[-1:] in ".!?"
        return (
            capitalise(term.wording, self._tokeniser.language)
            if opens and not term.verbatim
            else term.wording
        )


def _lacks_term(request: Request, translation: Translation) -> bool:
    return bool(missing(request.terms, translation.text))


def _examples(request: Request) -> tuple[tuple[str, str], ...]:
    """Without tags, as the text is. A suspect pair may be no translation, so it is no example of one."""
    sound = [match for match in request.matches if match.doubt != SUSPECT]
    return tuple((untagged(match.source), untagged(match.target)) for match in sound[:_EXAMPLES])


def _obedient(request: Request, listed: list[Translation]) -> list[Translation]:
    """Runners-up that break more terms than the best are left out."""
    if not request.terms:
        return listed
    faults = [len(missing(request.terms, own.text)) for own in listed]
    kept = {own.text: own for own, count in zip(listed, faults, strict=True) if count <= faults[0]}
    return list(kept.values())
