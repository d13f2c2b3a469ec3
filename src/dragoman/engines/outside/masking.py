"""Hides what must come through unchanged behind stand-ins such as [X1X], and brings it back."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple, Self

from dragoman.engines.base import overlap
from dragoman.text.flaws import protected_in
from dragoman.text.protected import NAMELESS
from dragoman.text.segments import Kind, Segment, Span, kind_of
from dragoman.text.terms import Term

# As engines give it back: with spaces, in small letters, or short of a bracket.
MANGLED = re.compile(
    r"(?:\[ ?|(?<![A-Z0-9])(?=X[0-9]+X))X ?([0-9]{1,6}) ?X(?: ?\]|(?![A-Z0-9]))", re.IGNORECASE
)


class Masked(NamedTuple):
    text: str
    hidden: list[str]  # what each stand-in becomes, from [X1X] on

    @classmethod
    def of(cls, segment: Segment, terms: Sequence[Term], can_spell: Callable[[str], bool]) -> Self:
        """The terms become their wordings."""
        text, parts, hidden, done = segment.text, [], [], 0
        kept = [
            (span, span.of(text))
            for span in _fragile(segment, can_spell)
            if not any(overlap(span, term.span) for term in terms)
        ]
        for span, wording in sorted([*kept, *((term.span, term.wording) for term in terms)]):
            hidden.append(wording)
            parts += [text[done : span.start], f"[X{len(hidden)}X]"]
            done = span.end
        return cls("".join(parts) + text[done:], hidden)

    def restored(self, translation: str, original: str) -> str | None:
        """Of a part of the text; None unless each of its stand-ins has come back, once."""
        wanted, found = _numbers(original), _numbers(translation)
        for number in (number for number in wanted if number not in found):
            if protected_in(code := self._hidden(number)):  # a chat model may copy it from its examples
                translation = translation.replace(code, f"[X{number}X]", 1)
        found = _numbers(translation)
        if sorted(wanted) != sorted(found) or self._nameless(wanted) != self._nameless(found):
            return None
        return MANGLED.sub(lambda own: self._hidden(int(own[1])) or own[0], translation)

    def _hidden(self, number: int) -> str:
        return self.hidden[number - 1] if 0 < number <= len(self.hidden) else ""

    def _nameless(self, numbers: Sequence[int]) -> list[int]:
        return [number for number in numbers if NAMELESS.fullmatch(self._hidden(number))]


def _numbers(text: str) -> list[int]:
    return list(map(int, MANGLED.findall(text)))


def _fragile(segment: Segment, can_spell: Callable[[str], bool]) -> list[Span]:
    """With whatever would be taken for a stand-in."""
    spans = [Span(start, end) for text, start, end in segment.tokens if _is_fragile(text, can_spell)]
    taken = {offset for span in spans for offset in range(*span)}
    alike = (Span(*found.span()) for found in MANGLED.finditer(segment.text))
    return spans + [span for span in alike if taken.isdisjoint(range(*span))]


def _is_fragile(token: str, can_spell: Callable[[str], bool]) -> bool:
    """An engine does better for seeing codes such as B12, and words of which it lacks only some letters."""
    if token.isalnum():
        return bool(MANGLED.fullmatch(token)) or not any(map(can_spell, token))
    return not token.isspace() and (kind_of(token) >= Kind.PLACEHOLDER or not can_spell(token))
