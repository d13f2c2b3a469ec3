"""Signs that a translation has gone wrong: it is much too short or long, loops, or has lost something."""

import re
from collections import Counter
from collections.abc import Sequence
from statistics import median_high

import regex

from dragoman.text.protected import TAG, VARIABLE

EMPTY, TOO_SHORT, TOO_LONG, REPEATS = "empty", "too short", "too long", "repeats itself"
PLACEHOLDERS, NUMBERS = "placeholders differ from the source's", "numbers differ from the source's"

_LOOP = re.compile(r"(\S.{0,60}?)(?:[ ,]*\1){2}")
_SENTENCE_BREAK = re.compile(r"[.!?]\s+\S|[。！？]\s*\S")
_DIGITS = re.compile(r"[0-9]+(?:[.,'’\xa0\u202f ][0-9]{3}(?![0-9]))*")
_CODE = regex.compile(f"(?=[%$#{{@\\[<\\\\])(?:{VARIABLE}|{TAG})", regex.V1 | regex.DOTALL)
_SLACK = 12  # characters by which any two translations may differ


def flaws(texts: Sequence[str], source: str | None = None) -> list[list[str]]:
    """Of each of several translations of one segment. Lengths are judged by the middle one."""
    usual = median_high([len(text) for text in texts if text.strip()] or [0])
    found = [_length_flaws(text, usual, source) if text.strip() else [EMPTY] for text in texts]
    if source is not None:
        codes, numbers = Counter(_CODE.findall(source)), _numbers(source)
        for text, own in zip(texts, found, strict=True):
            if any(text.count(code) != source.count(code) for code in codes):
                own.append(PLACEHOLDERS)
            if numbers and _numbers(text) != numbers:
                own.append(NUMBERS)
    return found


def _length_flaws(text: str, usual: int, source: str | None) -> list[str]:
    if len(text) > usual:
        if len(text) > 1.1 * usual and _loops(text) > _loops(source or ""):
            return [REPEATS]
        return [TOO_LONG] if len(text) > 1.8 * usual + _SLACK else []
    if len(text) < 0.75 * usual and _breaks(text) < _breaks(source or ""):
        return [TOO_SHORT]
    return [TOO_SHORT] if len(text) < 0.6 * usual - _SLACK else []


def _loops(text: str) -> int:
    """Stretches that come three times running, other than dots, zeros and the like."""
    return sum(len(loop[0]) > 3 * len(loop[1]) or len(set(loop[1])) > 1 for loop in _LOOP.finditer(text))


def _breaks(text: str) -> int:
    return len(_SENTENCE_BREAK.findall(text))


def _numbers(text: str) -> list[str]:
    return sorted("".join(filter(str.isdigit, number)) for number in _DIGITS.findall(text))
