"""Writes TMX 1.4."""

import re
from collections.abc import Iterable
from importlib.metadata import version
from pathlib import Path

from lxml import etree
from lxml.etree import _Element as Element

from dragoman.formats import tmx_marks
from dragoman.formats.codes import Coded, Role, has_partner
from dragoman.formats.files import write_atomically
from dragoman.formats.units import Original, Unit
from dragoman.formats.xml import XML_LANG, Repairs, add_text, legal
from dragoman.progress import Progress
from dragoman.text.languages import as_tag

_TYPES = {"underlined": "ulined"}


def write_tmx(path: Path, units: Iterable[Unit], progress: Progress) -> None:
    """A unit that came from TMX is written as it was. `units` are gone through twice."""
    headers = {unit.original.header if unit.original else b"" for unit in units}
    shared = next(iter(headers)) if len(headers) == 1 else b""
    repairs = Repairs()
    with write_atomically(path) as stream:
        stream.write(b'<?xml version="1.0" encoding="UTF-8"?>\n<tmx version="1.4">\n')
        stream.write((shared or _header()) + b"\n<body>\n")
        for unit in units:
            if unit.original and unit.original.tu:
                stream.write(_carried(unit.original, unit.texts) + b"\n")
            elif any(unit.texts.values()):
                stream.write(etree.tostring(_tu(unit, repairs), encoding="utf-8") + b"\n")
        stream.write(b"</body>\n</tmx>\n")
    repairs.note(path, progress)
    if len(headers) > 1:
        progress.note(f"{path}: the inputs do not share one TMX header, so it has a new one")


def _header() -> bytes:
    attributes = {
        "creationtool": "Dragoman",
        "creationtoolversion": version("dragoman"),
        "segtype": "sentence",
        "o-tmf": "Dragoman",
        "adminlang": "en",
        "srclang": "*all*",
        "datatype": "plaintext",
    }
    return etree.tostring(etree.Element("header", attributes))


def _tu(unit: Unit, repairs: Repairs) -> Element:
    given = {"tuid": repairs.legal(unit.context), "changedate": re.sub("[-:]", "", unit.date)}
    tu = etree.Element("tu", {name: value for name, value in given.items() if value})
    tmx_marks.mark(tu, unit.made, {language: legal(text) for language, text in unit.texts.items()})
    for note in unit.original.notes if unit.original else ():
        etree.SubElement(tu, "note").text = repairs.legal(note)
    for language in unit.texts:
        if coded := unit.coded(language):
            tuv = etree.SubElement(tu, "tuv", {XML_LANG: language})
            _fill(etree.SubElement(tuv, "seg"), coded, repairs)
    return tu


def _fill(seg: Element, coded: Coded, repairs: Repairs) -> None:
    whole = has_partner(coded) if len(coded) > 1 else set()
    for part in coded:
        if isinstance(part, str):
            add_text(seg, repairs.legal(part))
            continue
        about = {"x": part.name} | ({"type": _TYPES.get(part.kind, part.kind)} if part.kind else {})
        if part.role is Role.ALONE:
            code = etree.SubElement(seg, "ph", about)
        elif part.name not in whole:
            code = etree.SubElement(seg, "it", about, pos="begin" if part.role is Role.OPENS else "end")
        elif part.role is Role.OPENS:
            code = etree.SubElement(seg, "bpt", about, i=part.name)
        else:
            code = etree.SubElement(seg, "ept", i=part.name)
        code.text = repairs.legal(part.native) or None


def _carried(original: Original, texts: dict[str, str]) -> bytes:
    """The <tu>, without the languages that its unit has lost."""
    if not (lost := set(original.languages) - set(texts)):
        return original.tu
    tu = etree.fromstring(original.tu)
    for tuv in tu.findall("tuv"):
        if as_tag(tuv.get(XML_LANG, "")) in lost:
            tu.remove(tuv)
    return etree.tostring(tu, encoding="utf-8")
