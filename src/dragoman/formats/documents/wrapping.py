"""Joining the lines of a subtitle, and breaking its translation into as many."""

from itertools import pairwise
from typing import NamedTuple

import regex

from dragoman.text.markup import Content, text_of, unpaired

# Thai and its neighbours are not among these: a break within a word would be wrong there.
_IDEOGRAPH = r"[\p{Han}\p{Hiragana}\p{Katakana}]"
_WIDE = regex.compile(rf"{_IDEOGRAPH}|[\u3001-\u303fー\uff01-\uff65]")
# A dash at the start of a line would be another speaker.
_BREAK = regex.compile(rf"(?<![ «]) ++(?![-‐–—!?:;»])|(?<={_WIDE.pattern})(?<![「『（])(?={_IDEOGRAPH})")
_PAUSES = ",.;:!?…、。，！？"
_PAUSE_WORTH = 6  # characters of imbalance


class _Break(NamedTuple):
    start: int
    end: int
    seen: int  # the characters before it that show
    after_pause: bool


def unwrapped(lines: list[str]) -> str:
    text = lines[0]
    for line in map(str.lstrip, lines[1:]):
        text = text.rstrip()
        text += line if _WIDE.match(text[-1:]) and _WIDE.match(line) else f" {line}"
    return text


def wrapped(content: Content, count: int) -> list[str]:
    """Lines of like length, or fewer if the words are too few. The tags' codes are their text."""
    text, breaks = _with_breaks(content)
    total, count = len(text_of(content)), min(count, len(breaks) + 1)
    chosen, first = [], 0
    for line in range(1, count):
        costs = {
            at: abs(breaks[at].seen - total * line / count) - _PAUSE_WORTH * breaks[at].after_pause
            for at in range(first, len(breaks) - (count - 1 - line))
        }
        first = min(costs, key=costs.__getitem__) + 1
        chosen.append(breaks[first - 1][:2])
    return [text[a[1] : b[0]] for a, b in pairwise([(0, 0), *chosen, (len(text), 0)])]


def _with_breaks(content: Content) -> tuple[str, list[_Break]]:
    pieces, breaks = [], []
    written = seen = 0
    last = ""  # the last character that shows
    for part in unpaired(content):
        piece = regex.sub(r"[\r\n]+", " ", part) if isinstance(part, str) else part.code
        if isinstance(part, str):
            for start, end in (found.span() for found in _BREAK.finditer(piece)):
                if (before := piece[start - 1] if start else last).strip():
                    breaks.append(_Break(written + start, written + end, seen + start, before in _PAUSES))
            seen, last = seen + len(piece), piece[-1:] or last
        pieces.append(piece)
        written += len(piece)
    return "".join(pieces), breaks[:-1] if last == " " else breaks
