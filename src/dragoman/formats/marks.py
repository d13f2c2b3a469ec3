"""The marks that files carry on units that no person translated or paired.

That of machine output holds short hashes of its texts, so an edit shows even where the mark was left on.
"""

import hashlib
import unicodedata
from collections.abc import Collection
from enum import Enum, auto

from dragoman.formats.units import Made

ALIGNED = "aligned"


class Status(Enum):
    """What a file itself says of a translation."""

    UNSTATED = auto()
    UNTRANSLATED = auto()
    UNCHECKED = auto()
    MACHINE_TRANSLATED = auto()  # said to be done, but by a machine
    CONFIRMED = auto()


def short_hash(text: str) -> str:
    """Blind to white space and to the normal form, which editors change unasked."""
    bare = unicodedata.normalize("NFC", "".join(text.split()))
    return hashlib.blake2s(bare.encode(errors="replace"), digest_size=4).hexdigest()


def machine_mark(source: str, target: str) -> str:
    return _start(source) + short_hash(target)


def mark_of(made: Made, source: str, target: str) -> str:
    if made is Made.BY_MACHINE:
        return machine_mark(source, target)
    return ALIGNED if made is Made.BY_ALIGNMENT else ""


def how_made(status: Status, marks: Collection[str], source: str, target: str) -> Made:
    """Our machine output is a person's work once it is changed or confirmed.

    A mark for another source says nothing: tools carry old entries over to new sources.
    """
    if marks and any(mark.startswith(_start(source)) for mark in marks):
        # We wrote it as unchecked, so whoever called it translated has confirmed it.
        confirmed = status in (Status.CONFIRMED, Status.MACHINE_TRANSLATED)
        return Made.BY_HAND if confirmed or machine_mark(source, target) not in marks else Made.BY_MACHINE
    if status not in (Status.CONFIRMED, Status.UNSTATED):
        return Made.BY_MACHINE
    return Made.BY_ALIGNMENT if ALIGNED in marks else Made.BY_HAND


def _start(source: str) -> str:
    return f"mt-{short_hash(source)}-"
