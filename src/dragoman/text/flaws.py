"""Signs that a translation has gone wrong: it is much too short or long, loops, or has lost something."""

import re
from collections.abc import Callable, Sequence
from statistics import median_high

import regex

from dragoman.text.characters import is_blank
from dragoman.text.protected import MAIL, NAMELESS, TAG, URL, VARIABLE

EMPTY, TOO_SHORT, TOO_LONG, REPEATS = "empty", "too short", "too long", "repeats itself"
PLACEHOLDERS, NUMBERS = "placeholders differ from the source's", "numbers differ from the source's"
UNTRANSLATED, CAPITALS, STRAY_QUOTE = "untranslated", "in capitals", "has a stray quotation mark"

_LOOP = re.compile(r"(\S.{0,60}?)(?:[ ,]*\1){2}")
_SENTENCE_BREAK = re.compile(r"[.!?]\s+\S|[。！？]\s*\S")
_DIGITS = re.compile(r"[0-9]+(?:[.,'’\xa0\u202f ][0-9]{3}(?![0-9]))*")
_QUOTES = re.compile('["“”„«»]')
_PROTECTED = regex.compile(
    f"(?=[%$#{{@\\[<\\\\])(?:{VARIABLE}|{TAG})|\\b(?:{URL}|{MAIL})", regex.V1 | regex.DOTALL
)
_VARIABLE = regex.compile(VARIABLE, regex.V1 | regex.DOTALL)
_MAY_BE_PROTECTED = re.compile(r"[%$#{@\[<\\/]|www\.|mailto:")  # far quicker to search for
_SLACK = 12  # characters by which any two translations may differ
_ODDITIES: dict[str, Callable[[str], object]] = {
    CAPITALS: lambda text: text.isupper() and len(text) > _SLACK,
    STRAY_QUOTE: lambda text: len(_QUOTES.findall(text)) % 2,
}


def flaws(texts: Sequence[str], source: str | None = None) -> list[list[str]]:
    """Of each of several translations of one segment, which are also judged by each other."""
    written = [text for text in texts if not is_blank(text)]
    usual = median_high(map(len, written)) if written else 0
    found = {text: _length_flaws(text, usual, source) for text in dict.fromkeys(written)}
    for flaw, has in _ODDITIES.items():
        odd = [text for text in found if has(text)]
        if odd and 2 * sum(map(written.count, odd)) <= len(written) and not has(source or ""):
            for text in odd:
                found[text].append(flaw)
    if source is not None:
        codes, numbers = set(protected_in(source)), numbers_in(source)
        for text, own in found.items():
            own += [UNTRANSLATED] * (
                text == source and " " in text and 2 * written.count(text) <= len(written)
            )
            own += [PLACEHOLDERS] * any(text.count(code) != source.count(code) for code in codes)
            own += [NUMBERS] * bool(numbers and numbers_in(text) != numbers)
    return [found.get(text, [EMPTY]) for text in texts]


def _length_flaws(text: str, usual: int, source: str | None) -> list[str]:
    if len(text) > usual:
        if len(text) > 1.1 * usual and len(loops(text)) > len(loops(source or "")):
            return [REPEATS]
        return [TOO_LONG] if len(text) > 1.8 * usual + _SLACK else []
    if len(text) < 0.75 * usual and _breaks(text) < _breaks(source or ""):
        return [TOO_SHORT]
    return [TOO_SHORT] if len(text) < 0.6 * usual - _SLACK else []


def loops(text: str) -> list[re.Match[str]]:
    """Stretches that come three times running, other than dots, zeros and the like."""
    return [loop for loop in _LOOP.finditer(text) if len(loop[0]) > 3 * len(loop[1]) or len(set(loop[1])) > 1]


def protected_in(text: str) -> list[str]:
    return sorted(_PROTECTED.findall(text)) if _MAY_BE_PROTECTED.search(text) else []


def carries_wrongly(source: str, target: str) -> bool:
    """Whether the variables differ, or a number has become another. One may be spelt out."""
    ours, theirs = set(numbers_in(source)), set(numbers_in(target))
    return bool(ours - theirs and theirs - ours) or _variables(source) != _variables(target)


def _variables(text: str) -> list[str]:
    """Alike for two texts that a program can fill in alike: those without a name are in their order."""
    found = _VARIABLE.findall(text) if _MAY_BE_PROTECTED.search(text) else []
    return sorted(found, key=lambda variable: "" if NAMELESS.fullmatch(variable) else variable)


def _breaks(text: str) -> int:
    return len(_SENTENCE_BREAK.findall(text))


def numbers_in(text: str) -> list[str]:
    return sorted("".join(filter(str.isdigit, number)) for number in _DIGITS.findall(text))
