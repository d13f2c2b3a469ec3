"""A unit of a file as corrections hold it: text, with its inline codes written in as tags."""

import re
from collections.abc import Iterator

import regex

from dragoman.formats.codes import Code, Coded, Role, has_partner, words_of
from dragoman.text.protected import VARIABLE

_VARIABLE = regex.compile(VARIABLE)
_WRITTEN = re.compile(r'<g id="[0-9]+">|</g>|(?<= )<x id="[0-9]+"/> |<x id="[0-9]+"/>')


def with_tags(source: Coded, target: Coded) -> list[tuple[str, str]]:
    """No sentence crosses a code that breaks the line, so the lines are paired, if they are as many."""
    ours, theirs = ([line for line in _lines(side) if line] for side in (source, target))
    if len(ours) == len(theirs) and all(without_tags(line).strip() for line in (*ours, *theirs)):
        return list(zip(ours, theirs, strict=True))
    return [("\n".join(ours), "\n".join(theirs))]


def without_tags(text: str) -> str:
    """Only those that stand for codes: any other is part of the wording."""
    return _WRITTEN.sub("", text).strip(" ") if "<" in text else text


def _lines(coded: Coded) -> Iterator[str]:
    line, paired = "", has_partner(coded)
    for part in coded:
        text = part if isinstance(part, str) else _written(part, part.name in paired)
        if text is None:
            yield line.strip()
        line = "" if text is None else line + text
    yield line.strip()


def _written(code: Code, paired: bool) -> str | None:
    """None for a break. A variable is a word of the sentence, as it is when a document is translated."""
    if paired:
        return f'<g id="{code.name}">' if code.role is Role.OPENS else "</g>"
    if code.role is Role.ALONE:
        if code.native in (" ", "\u00a0", "\u202f"):
            return code.native
        if "\\" not in code.native and _VARIABLE.fullmatch(code.native):
            return code.native
        if words_of(["a", code, "b"]) != "ab":
            return None
    return f'<x id="{code.name}"/>'
