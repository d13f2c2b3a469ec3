"""Gives a match the query's numbers and placeholders."""

from collections import Counter, defaultdict
from difflib import SequenceMatcher
from typing import NamedTuple

from dragoman.memory.keys import normal
from dragoman.text.numbers import respell
from dragoman.text.orthography import Orthography
from dragoman.text.protected import NAMELESS
from dragoman.text.segments import Kind, Segment, kind_of
from dragoman.text.tokens import content_of


class Repair(NamedTuple):
    text: str
    whole: bool  # whether the two sources differ in nothing else
    sure: bool  # whether each change has its one place in the target


def repair(
    query: Segment, source: Segment, target: Segment, languages: tuple[Orthography, Orthography]
) -> Repair:
    """By what the numbers say, not by where they stand."""
    asked, stored = ([token.text for token in segment.tokens] for segment in (query, source))
    ours, theirs = list(map(_mask, asked)), list(map(_mask, stored))
    blocks = (
        [(0, 0, len(ours))]
        if ours == theirs
        else SequenceMatcher(None, theirs, ours, False).get_matching_blocks()
    )
    partners = {old + step: new + step for old, new, size in blocks for step in range(size)}
    values: dict[int, list[str | None]] = defaultdict(list)  # by content: what each occurrence becomes
    for old, text in enumerate(stored):
        if isinstance(theirs[old], Kind):
            changed = asked[partners.get(old, 0)] != text if old in partners else False
            numbers = (language.numbers for language in languages)
            values[_content(text)].append(respell(asked, partners[old], *numbers) if changed else None)
    text, sure = _replaced(target, {content: own for content, own in values.items() if any(own)})
    return Repair(text, ours == theirs, sure)


def _mask(token: str) -> str | Kind:
    return Kind.NUMBER if kind_of(token) in (Kind.NUMBER, Kind.PLACEHOLDER) else normal(token)


def _content(token: str) -> int:
    """The same in any script's digits."""
    return content_of(token if token.isascii() else _in_digits_of("0", token))


def _in_digits_of(model: str, text: str) -> str:
    """Unicode has each script's digits in a row. Those in a placeholder are no number."""
    if not model[0].isdecimal() or not text[0].isdecimal():
        return text
    zero = ord(model[0]) - int(model[0])
    return "".join(chr(zero + int(own)) if own.isdecimal() else own for own in text)


def _replaced(target: Segment, values: dict[int, list[str | None]]) -> tuple[str, bool]:
    seen: Counter[int] = Counter()
    text, done, sure = "", 0, True
    for token in target.tokens if values else ():
        if own := values.get(content := _content(token.text)):
            sure &= len(set(own)) == 1 or bool(NAMELESS.fullmatch(token.text))
            value = own[min(seen[content], len(own) - 1)]
            text += target.text[done : token.start] + (
                _in_digits_of(token.text, value) if value else token.text
            )
            done, seen[content] = token.end, seen[content] + 1
    return text + target.text[done:], sure and all(
        seen[content] == len(own) for content, own in values.items()
    )
