"""Where a query and a stored source differ, token by token."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from dragoman.memory.keys import normal
from dragoman.text.segments import Kind, Segment, Span, Token, kind_of


class Difference(NamedTuple):
    """One side is empty, at its place, where the other has words of its own."""

    query: Span
    source: Span


def stretches(one: Sequence[str], other: Sequence[str]) -> list[tuple[bool, range, range]]:
    """Both sequences from end to end, in stretches that are the same and that are not, by turns."""
    opcodes = SequenceMatcher(None, one, other, autojunk=False).get_opcodes()
    return [(name == "equal", range(a, b), range(c, d)) for name, a, b, c, d in opcodes]


def wording(tokens: Sequence[Token]) -> list[str]:
    return [normal(token.text) for token in tokens]


def differences(query: Segment, source: Segment) -> list[Difference]:
    """Letter case and punctuation count, and tags do not."""
    asked, stored = ([t for t in side.tokens if kind_of(t.text) != Kind.TAG] for side in (query, source))
    return [
        Difference(span_of(asked, ours), span_of(stored, theirs))
        for same, ours, theirs in stretches(wording(asked), wording(stored))
        if not same
    ]


def span_of(tokens: Sequence[Token], run: range) -> Span:
    if run:
        return Span(tokens[run.start].start, tokens[run[-1]].end)
    at = tokens[run.start - 1].end if run.start else 0
    return Span(at, at)
