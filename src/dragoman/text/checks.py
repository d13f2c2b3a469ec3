"""What a reader of a translation should look at twice."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from dragoman.text.flaws import loops, numbers_in, protected_in
from dragoman.text.terms import Term, is_inside_word, missing

NUMBERS, PLACEHOLDERS, UNTRANSLATED, OMISSION = "numbers", "placeholders", "untranslated", "omission"
REPEAT, LENGTH, TERM, TAG = "repeat", "length", "term", "tag"
_DOUBLED = re.compile(r"\b(\w{4,}|\w+ \w+(?: \w+)?) \1\b", re.IGNORECASE)
_WIDEST_RATIO, _SLACK = 1.7, 3  # tokens


class Flag(NamedTuple):
    kind: str
    detail: str

    def __str__(self) -> str:
        return f"{self.kind}: {self.detail}"


def text_flags(source: str, target: str, terms: Sequence[Term]) -> Iterator[Flag]:
    """Those that need no knowledge of the two languages."""
    for kind, find in ((NUMBERS, numbers_in), (PLACEHOLDERS, protected_in)):
        if (wanted := find(source)) != (found := find(target)):
            lost, added = Counter(wanted) - Counter(found), Counter(found) - Counter(wanted)
            changes = [f"{verb} {', '.join(own)}" for verb, own in (("lost", lost), ("added", added)) if own]
            yield Flag(kind, "; ".join(changes))
    repeats = _repeats(target) if _may_repeat(target) else []
    if repeats and (doubled := repeats[len(_repeats(source)) :]):
        yield Flag(REPEAT, doubled[0])
    for term in missing(terms, target):
        yield Flag(TERM, f"{term.span.of(source)} should be {term.wording}")


def length_flags(tokens: int, expected: float) -> Iterator[Flag]:
    if not expected / _WIDEST_RATIO - _SLACK <= tokens <= expected * _WIDEST_RATIO + _SLACK:
        yield Flag(LENGTH, f"{tokens} words and marks, where about {expected:.0f} are usual")


def tag_flags(bereft: Iterable[str]) -> Iterator[Flag]:
    return (Flag(TAG, f"the tag on {text} has no words of its own") for text in bereft)


def _may_repeat(text: str) -> bool:
    """Far quicker than the patterns, and mostly false."""
    words = text.lower().replace(",", " ").rstrip(".!?").split()
    return len(words) < 2 or any(any(map(str.__eq__, words, words[step:])) for step in (1, 2, 3))


def _repeats(text: str) -> list[str]:
    whole = (loop for loop in loops(text) if not any(is_inside_word(text, edge) for edge in loop.span()))
    return [found[0] for found in list(whole) or _DOUBLED.finditer(text)]
