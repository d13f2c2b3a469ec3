"""Changing a text file in place, so that all else in it stays as it was."""

from collections.abc import Iterable
from typing import NamedTuple


class Edit(NamedTuple):
    start: int
    end: int
    text: str


def spliced(text: str, edits: Iterable[Edit]) -> str:
    """The edits do not overlap."""
    pieces, done = [], 0
    for edit in sorted(edits, key=lambda edit: edit[:2]):
        pieces += [text[done : edit.start], edit.text]
        done = edit.end
    return "".join([*pieces, text[done:]])


def as_utf_8(text: str, former_encoding: str) -> bytes:
    """With a byte order mark if the file had one."""
    marked = former_encoding.startswith(("utf-8-sig", "utf-16", "utf-32"))
    return ("\ufeff" * marked + text).encode(errors="replace")
