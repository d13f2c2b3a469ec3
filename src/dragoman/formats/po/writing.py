"""Units as a new PO file."""

from collections.abc import Iterable
from pathlib import Path

from dragoman.formats.codes import words_of
from dragoman.formats.files import write_atomically
from dragoman.formats.marks import mark_of
from dragoman.formats.po.entries import OUR_COMMENT, written_field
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
        stream.write(_fields("", "", str(header)).encode())
        for number, couple in enumerate(couples, 1):
            source, target = (
                words_of(side).translate(_UNWRITABLE).strip() for side in (couple.source, couple.target)
            )
            context = couple.unit.context.translate(_UNWRITABLE)
            while (context, source) in seen:
                context, repeated = f"{context}#{number}", repeated + 1
            seen.add((context, source))
            entry = _comments(couple, source, target) + _fields(context, source, target)
            stream.write(f"\n{entry}".encode(errors="replace"))
    if repeated:
        progress.note(
            f"{path}: {repeated:,} repeated source(s) got a number in their context, as PO requires"
        )


def _fields(context: str, source: str, target: str) -> str:
    fields = ({"msgctxt": context} if context else {}) | {"msgid": source, "msgstr": target}
    return "".join(written_field(keyword, text) + "\n" for keyword, text in fields.items())


def _comments(couple: Couple, source: str, target: str) -> str:
    mark = mark_of(couple.unit.made, source, target)
    lines = [OUR_COMMENT + mark] * bool(mark) + [f"#. {' '.join(note.split())}" for note in couple.notes]
    lines += ["#, fuzzy"] * (couple.unit.made is Made.BY_MACHINE)
    return "".join(line + "\n" for line in lines)
