"""Units as a new PO file."""

from collections.abc import Iterable
from pathlib import Path

import polib

from dragoman.formats.codes import words_of
from dragoman.formats.files import write_atomically
from dragoman.formats.marks import mark_of
from dragoman.formats.po.entries import OUR_COMMENT
from dragoman.formats.po.header import USUAL_FIELDS, Header, locale_name
from dragoman.formats.units import Couple, Made
from dragoman.progress import Progress

_UNWRITABLE = {0: " ", 4: " "}  # they end a string and a context in the compiled file


def write_po(path: Path, languages: tuple[str, str], couples: Iterable[Couple], progress: Progress) -> None:
    header = Header()
    header.update(
        USUAL_FIELDS | {"Language": locale_name(languages[1]), "X-Source-Language": locale_name(languages[0])}
    )
    seen: set[tuple[str, str]] = set()
    repeated = 0
    with write_atomically(path) as stream:
        stream.write(str(polib.POEntry(msgstr=str(header))).encode())
        for number, couple in enumerate(couples, 1):
            entry = _entry(couple)
            while (entry.msgctxt or "", entry.msgid) in seen:
                entry.msgctxt, repeated = f"{entry.msgctxt or ''}#{number}", repeated + 1
            seen.add((entry.msgctxt or "", entry.msgid))
            stream.write(f"\n{_comments(couple, entry)}{entry}".encode(errors="replace"))
    if repeated:
        progress.note(
            f"{path}: {repeated:,} repeated source(s) got a number in their context, as PO requires"
        )


def _entry(couple: Couple) -> polib.POEntry:
    source, target = (
        words_of(side).translate(_UNWRITABLE).strip() for side in (couple.source, couple.target)
    )
    flags = ["fuzzy"] * (couple.unit.made is Made.BY_MACHINE)
    context = couple.unit.context.translate(_UNWRITABLE) or None
    return polib.POEntry(msgid=source, msgstr=target, msgctxt=context, flags=flags)


def _comments(couple: Couple, entry: polib.POEntry) -> str:
    mark = mark_of(couple.unit.made, entry.msgid, entry.msgstr)
    lines = [OUR_COMMENT + mark] * bool(mark) + [f"#. {' '.join(note.split())}" for note in couple.notes]
    return "".join(line + "\n" for line in lines)
