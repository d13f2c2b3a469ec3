"""How a TMX unit says that a machine translated or aligned it."""

import re
from collections.abc import Mapping

from lxml import etree
from lxml.etree import _Element as Element

from dragoman.formats.marks import ALIGNED, short_hash
from dragoman.formats.units import Made

MARK_TYPE = "x-dragoman"
# The authors by which other tools know such units, and lower their matches.
AUTHORS = {Made.BY_MACHINE: "MT!", Made.BY_ALIGNMENT: "ALIGN!"}
_MACHINE = re.compile(r"(?i)(x-)?(n?mt!?|machine[ _-]?translat(ed|ion))")
_CONFIRMED = re.compile("Translated|Approved")


def mark(tu: Element, made: Made, texts: Mapping[str, str]) -> None:
    """Of a <tu> that has no variants yet."""
    if made is not Made.BY_HAND:
        tu.attrib.update({"creationid": AUTHORS[made], "changeid": AUTHORS[made]})
        hashes = (f"{language}:{short_hash(text)}" for language, text in texts.items() if text)
        etree.SubElement(tu, "prop", type=MARK_TYPE).text = (
            ALIGNED if made is Made.BY_ALIGNMENT else " ".join(["mt", *hashes])
        )


def how_made(tu: Element, variants: list[Element], texts: Mapping[str, str]) -> Made:
    """Machine output is a person's work once its text has changed, or it has a later author."""
    if (
        len(tu) == len(variants)
        and not tu.keys()
        and all(len(own) == len(own.keys()) == 1 for own in variants)
    ):
        return Made.BY_HAND  # a bare unit, which is told far quicker than searched
    properties = {prop.get("type", "").lower(): (prop.text or "").strip() for prop in tu.iter("{*}prop")}
    editors = [editor for node in (tu, *variants) if (editor := node.get("changeid"))]
    authors = editors or [author for node in (tu, *variants) if (author := node.get("creationid"))]
    if not properties and not authors:
        return Made.BY_HAND
    kind, *hashes = properties.get(MARK_TYPE, "").split() or [""]
    if kind == "mt":
        written = dict(entry.partition(":")[::2] for entry in hashes)
        edited = any(short_hash(texts[tag]) != written[tag] for tag in written if texts.get(tag))
        return Made.BY_HAND if edited or not all(map(_MACHINE.fullmatch, editors)) else Made.BY_MACHINE
    if any(map(_MACHINE.fullmatch, authors)) or _has_machine_origin(properties):
        return Made.BY_MACHINE
    return Made.BY_ALIGNMENT if kind == ALIGNED or AUTHORS[Made.BY_ALIGNMENT] in authors else Made.BY_HAND


def _has_machine_origin(properties: Mapping[str, str]) -> bool:
    return not _CONFIRMED.match(properties.get("x-confirmationlevel", "")) and any(
        _MACHINE.fullmatch(value)
        if name.endswith("origin")
        else value.lower() in ("true", "yes", "1") and _MACHINE.fullmatch(name)
        for name, value in properties.items()
    )
