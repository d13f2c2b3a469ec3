"""Hides what must come through unchanged behind stand-ins such as [X1X], and brings it back."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple, Self

from dragoman.engines.base import overlap
from dragoman.text.protected import NAMELESS
from dragoman.text.segments import Kind, Segment, Span, kind_of
from dragoman.text.terms import Term

# As engines give it back: with spaces, in small letters, or short of a bracket.
MANGLED = re.compile(r"(?:\[ ?|(?<![A-Za-z0-9]))X ?([0-9]{1,6}) ?X(?: ?\]|(?![A-Za-z0-9]))", re.IGNORECASE)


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
        wanted, found = ([int(number) for number in MANGLED.findall(own)] for own in (original, translation))
        if sorted(wanted) != sorted(found) or self._nameless(wanted) != self._nameless(found):
            return None
        return self.unmasked(translation)

    def unmasked(self, text: str) -> str:
        return MANGLED.sub(lambda found: self._hidden(int(found[1])) or found[0], text)

    def _hidden(self, number: int) -> str:
        return self.hidden[number - 1] if 0 < number <= len(self.hidden) else ""

    def _nameless(self, numbers: Sequence[int]) -> list[int]:
        return [number for number in numbers if NAMELESS.fullmatch(self._hidden(number))]


def _fragile(segment: Segment, can_spell: Callable[[str], bool]) -> list[Span]:
    """Codes such as B12 are safe, and an engine does better for seeing them."""

    def is_fragile(token: str) -> bool:
        if token.isspace():
            return False
        carried = not token.isalnum() and kind_of(token) >= Kind.PLACEHOLDER
        return (
            carried
            or bool(MANGLED.fullmatch(token))
            or (not token.isalpha() and not can_spell(token))
            or not any(map(can_spell, token))
        )

    return [Span(token.start, token.end) for token in segment.tokens if is_fragile(token.text)]
