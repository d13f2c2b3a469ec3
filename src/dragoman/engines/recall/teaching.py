"""Terms that corrections teach, for engines that take no hints."""

from collections.abc import Iterator, Sequence

import numpy as np

from dragoman.engines.base import Request, overlap
from dragoman.memory.corrections import Correction, file_of
from dragoman.memory.learnt import Learnt, related
from dragoman.memory.search import PairMemory
from dragoman.text.terms import Term, occurrences

_LONGEST_TERM = 4  # words


def with_taught_terms(memory: PairMemory, requests: Sequence[Request]) -> list[Request]:
    """The glossary's terms come first, and then the longest."""
    if not (learnt := [holding for holding in memory.holdings if isinstance(holding, Learnt)]):
        return list(requests)
    words = memory.keys([request.segment for request in requests]).words
    drawn = related(learnt, words, np.ones(len(words.values)), 2 * words.lengths)
    return list(map(_with_terms, requests, drawn))


def _with_terms(request: Request, corrections: Sequence[Correction]) -> Request:
    terms = list(request.terms)
    for taught in sorted(_in_force(corrections), key=lambda own: -len(own.source)):
        for span in occurrences(taught.source, request.segment.text):
            # "Save" on a button says nothing of the verb in a sentence.
            if span.of(request.segment.text)[0].islower() and not taught.source[0].islower():
                continue
            if not any(overlap(span, term.span) for term in terms):
                terms.append(Term(span, taught.target))
    return request._replace(terms=sorted(terms, key=lambda term: term.span))


def _in_force(corrections: Sequence[Correction]) -> Iterator[Correction]:
    """They come newest first. A later one that words a term otherwise takes it back."""
    for rank, own in enumerate(corrections):
        if _is_term(own) and all(
            any(occurrences(own.target, later.target))
            for later in corrections[:rank]
            if any(occurrences(own.source, later.source))
        ):
            yield own


def _is_term(correction: Correction) -> bool:
    """It is imposed as it stands, so a short unit of a file, which suits only its place, is none."""
    words = correction.source.split()
    alone = not (correction.key or correction.before or file_of(correction.origin))
    plain = "<" not in correction.target and correction.source[-1].isalpha()
    return alone and plain and len(words) <= _LONGEST_TERM and correction.source[0].isalpha()
