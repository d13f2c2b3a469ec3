"""What glossaries say of their terms, in TBX's words or in a spreadsheet's."""

import re
from collections.abc import Iterable
from enum import IntEnum
from typing import NamedTuple

from dragoman.text.concepts import Concept

KEEP = re.compile(
    r"(?i)dnt|keep( as is)?|(do[ _-]?not|don['’]?t|no|never)[ _-]?translate|(non|not|un)[ _-]?translatable"
)
FORBIDDEN = re.compile(
    r"(?i)forbidden|deprecated|superseded|obsolete|rejected|prohibited|banned|outdated|avoid|black ?list"
    r"|not[ _-]?(recommended|allowed|approved)|(do[ _-]?not|don['’]?t)[ _-]?use"
    r"|verboten|veraltet|abgelehnt|interdit|obsolète|déconseillé|prohibido|obsoleto"
)


class Status(IntEnum):
    PREFERRED = 0
    UNSTATED = 1
    ADMITTED = 2
    DEPRECATED = 3


class Term(NamedTuple):
    language: str
    text: str
    status: Status = Status.UNSTATED


def status_of(label: str) -> Status:
    if FORBIDDEN.search(label):
        return Status.DEPRECATED
    if re.match(r"(?i)preferred|standardi[sz]ed|recommended|bevorzugt|préféré", label):
        return Status.PREFERRED
    return Status.ADMITTED if re.match(r"(?i)admitted|allowed|non-?preferred", label) else Status.UNSTATED


def concept_of(terms: Iterable[Term], origin: str) -> Concept:
    """A term that is listed twice has the better of its statuses."""
    usable: dict[str, list[str]] = {}
    deprecated: dict[str, list[str]] = {}
    seen = set()
    for language, text, status in sorted(terms, key=lambda term: term.status):
        if text and (language, text) not in seen:
            seen.add((language, text))
            (deprecated if status is Status.DEPRECATED else usable).setdefault(language, []).append(text)
    return Concept(usable, origin=origin, deprecated=deprecated)
