"""Units as a new XLIFF 1.2 or 2.0 file."""

import re
from collections.abc import Iterable
from pathlib import Path

from lxml import etree
from lxml.etree import _Element as Element

from dragoman.formats.codes import Code, Coded, Role, has_partner, words_of
from dragoman.formats.files import write_atomically
from dragoman.formats.marks import mark_of
from dragoman.formats.units import Couple, Made
from dragoman.formats.xliff import version1, version2
from dragoman.formats.xliff.inline import SUBTYPES
from dragoman.formats.xml import XML_SPACE, Repairs, add_text, legal
from dragoman.progress import Progress

NO_KEY = re.compile("_[0-9]+")  # the ids that we number units by; a unit's own key is its name
_START = {
    1: '<xliff xmlns="urn:oasis:names:tc:xliff:document:1.2" version="1.2">\n'
    '<file original="corpus" datatype="plaintext" source-language="{}" target-language="{}"><body>\n',
    2: '<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0" version="2.0" srcLang="{}" trgLang="{}">\n'
    '<file id="corpus">\n',
}
_END = {1: "</body></file>\n</xliff>\n", 2: "</file>\n</xliff>\n"}
_PAIRED_KINDS, _LONE_KINDS = ("bold", "italic", "underlined", "link"), ("image", "pb", "lb")


def write_xliff(
    path: Path, languages: tuple[str, str], couples: Iterable[Couple], version: int, progress: Progress
) -> None:
    repairs, number = Repairs(), 0
    with write_atomically(path) as stream:
        stream.write(f'<?xml version="1.0" encoding="UTF-8"?>\n{_START[version].format(*languages)}'.encode())
        for number, couple in enumerate(couples, 1):
            element = (_trans_unit if version == 1 else _unit)(couple, f"_{number}", repairs)
            stream.write(etree.tostring(element, encoding="utf-8") + b"\n")
        if version == 2 and not number:
            stream.write(b'<group id="empty"/>\n')  # a file must hold something
        stream.write(_END[version].encode())
    repairs.note(path, progress)


def _mark(couple: Couple) -> str:
    return mark_of(couple.unit.made, legal(words_of(couple.source)), legal(words_of(couple.target)))


def _named(name: str, attributes: dict[str, str], parent: Element | None = None) -> Element:
    """With those of the attributes that have a value."""
    given = {attribute: value for attribute, value in attributes.items() if value}
    return etree.Element(name, given) if parent is None else etree.SubElement(parent, name, given)


def _trans_unit(couple: Couple, number: str, repairs: Repairs) -> Element:
    key = repairs.legal(couple.unit.context)
    unit = _named("trans-unit", {"id": number, "resname": key, XML_SPACE: "preserve"})
    _fill_1(etree.SubElement(unit, "source"), couple.source, repairs)
    if couple.target:
        state = version1.MACHINE_STATE if couple.unit.made is Made.BY_MACHINE else {"state": "translated"}
        _fill_1(etree.SubElement(unit, "target", state), couple.target, repairs)
        if mark := _mark(couple):
            group = etree.SubElement(unit, "context-group", purpose="information")
            etree.SubElement(group, "context", {"context-type": version1.MARK_TYPE}).text = mark
    for note in couple.notes:
        etree.SubElement(unit, "note").text = repairs.legal(note)
    return unit


def _fill_1(holder: Element, coded: Coded, repairs: Repairs) -> None:
    whole, inside = has_partner(coded), [holder]
    native = {part.name for part in coded if isinstance(part, Code) and part.native}
    for part in coded:
        if isinstance(part, str):
            add_text(inside[-1], repairs.legal(part))
            continue
        about = {"id": part.name, "ctype": _ctype(part)}
        if part.name in whole and part.name not in native:
            inside.append(_named("g", about, inside[-1])) if part.role is Role.OPENS else inside.pop()
            continue
        if part.role is Role.ALONE:
            name = "ph" if part.native else "x"
        elif part.name in whole:
            name = "bpt" if part.role is Role.OPENS else "ept"
        else:
            name, about["pos"] = "it", "open" if part.role is Role.OPENS else "close"
        _named(name, about, inside[-1]).text = repairs.legal(part.native) or None


def _ctype(code: Code) -> str:
    if not code.kind or code.role is Role.CLOSES:
        return ""
    known = _LONE_KINDS if code.role is Role.ALONE else _PAIRED_KINDS
    return code.kind if code.kind in known else "x-" + re.sub(r"\s", "-", code.kind.removeprefix("x-"))


def _unit(couple: Couple, number: str, repairs: Repairs) -> Element:
    unit = _named("unit", {"id": number, "name": repairs.legal(couple.unit.context), XML_SPACE: "preserve"})
    if couple.notes:
        notes = etree.SubElement(unit, "notes")
        for note in couple.notes:
            etree.SubElement(notes, "note").text = repairs.legal(note)
    natives = (part.native for part in (*couple.source, *couple.target) if isinstance(part, Code))
    references = {native: f"d{at}" for at, native in enumerate(dict.fromkeys(filter(None, natives)), 1)}
    if references:
        data = etree.SubElement(unit, "originalData")
        for native, reference in references.items():
            etree.SubElement(data, "data", id=reference).text = repairs.legal(native)
    segment = etree.SubElement(unit, "segment")
    _fill_2(etree.SubElement(segment, "source"), couple.source, references, repairs)
    if couple.target:
        segment.set("state", version2.MACHINE_STATE if couple.unit.made is Made.BY_MACHINE else "translated")
        if mark := _mark(couple):
            segment.set("subState", version2.MARK_PREFIX + mark)
        _fill_2(etree.SubElement(segment, "target"), couple.target, references, repairs)
    return unit


def _fill_2(holder: Element, coded: Coded, references: dict[str, str], repairs: Repairs) -> None:
    whole, inside = has_partner(coded), [holder]
    for part in coded:
        if isinstance(part, str):
            add_text(inside[-1], repairs.legal(part))
            continue
        reference, subtype = references.get(part.native, ""), SUBTYPES.get(part.kind, "")
        about = {"id": part.name, "type": "fmt" * bool(subtype), "subType": subtype}
        if part.role is Role.ALONE:
            _named("ph", about | {"dataRef": reference}, inside[-1])
        elif part.name not in whole:
            half = "sc" if part.role is Role.OPENS else "ec"
            _named(half, about | {"dataRef": reference, "isolated": "yes"}, inside[-1])
        elif part.role is Role.OPENS:
            inside.append(_named("pc", about | {"dataRefStart": reference}, inside[-1]))
        else:
            inside.pop().attrib.update({"dataRefEnd": reference} if reference else {})
