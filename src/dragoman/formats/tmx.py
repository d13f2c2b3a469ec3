"""TMX translation memories, versions 1.1 to 1.4b, read as a stream and written as 1.4."""

import re
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from functools import lru_cache
from importlib.metadata import version
from pathlib import Path

from lxml import etree
from lxml.etree import _Element as Element

from dragoman.errors import DragomanError
from dragoman.formats.files import write_atomically
from dragoman.formats.units import Original, Unit
from dragoman.formats.xml import FORBIDDEN_CHARACTER, XML_LANG, entity_text, line_of, local_name, stream_xml
from dragoman.progress import Progress
from dragoman.text.languages import as_tag

_NATIVE_CODE = {"bpt", "ept", "ph", "it", "ut"}
_BREAKING_CODE = re.compile(r"(?i)\b(br|lb|pb|cb|tab|line-?break|line|par)\b|\\[nt]|^\s+$")
_PLAIN_ELEMENTS = {"tu", "tuv", "seg"}
_PLAIN_ATTRIBUTES = {XML_LANG, "tuid", "creationdate", "changedate"}


def read_tmx(path: Path, progress: Progress, originals: bool = False) -> Iterator[Unit]:
    """The units as plain text, without the native code of their inline tags. `originals` is slower."""
    header = None
    for tu in stream_xml(path, ["tu"], ["tmx"], progress):
        unit = _unit(tu, path)
        if originals:
            header = _header_of(tu) if header is None else header
            unit = unit._replace(original=_original(tu, header, unit))
        if any(unit.texts.values()) or (unit.original and unit.original.variation):
            yield unit


def write_tmx(path: Path, units: Sequence[Unit], progress: Progress) -> None:
    """A unit with an original is written as it was. Any other has its context as its id, and its date."""
    header = {
        "creationtool": "Dragoman",
        "creationtoolversion": version("dragoman"),
        "segtype": "sentence",
        "o-tmf": "Dragoman",
        "adminlang": "en",
        "srclang": "*all*",
        "datatype": "plaintext",
    }
    headers = {unit.original.header if unit.original else b"" for unit in units}
    shared = next(iter(headers)) if len(headers) == 1 else b""
    repaired = 0

    def legal(text: str) -> str:
        nonlocal repaired
        text, faults = FORBIDDEN_CHARACTER.subn(" ", text.encode(errors="replace").decode())
        repaired += faults
        return text

    with write_atomically(path) as stream:
        stream.write(b'<?xml version="1.0" encoding="UTF-8"?>\n<tmx version="1.4">\n')
        stream.write((shared or etree.tostring(etree.Element("header", header))) + b"\n<body>\n")
        for unit in units:
            if unit.original:
                stream.write(_carried(unit.original, unit.texts) + b"\n")
                continue
            given = {"tuid": legal(unit.context), "changedate": re.sub("[-:]", "", unit.date)}
            tu = etree.Element("tu", {name: value for name, value in given.items() if value})
            for language, text in unit.texts.items():
                if text:
                    tuv = etree.SubElement(tu, "tuv", {XML_LANG: language})
                    etree.SubElement(tuv, "seg").text = legal(text)
            stream.write(etree.tostring(tu, encoding="utf-8") + b"\n")
        stream.write(b"</body>\n</tmx>\n")
    if repaired:
        progress.note(f"{path}: {repaired:,} character(s) that XML forbids were written as spaces")
    if len(headers) > 1:
        progress.note(f"{path}: the inputs do not share one TMX header, so it has a new one")


def _carried(original: Original, texts: dict[str, str]) -> bytes:
    """The <tu>, without the languages that its unit has lost."""
    if not (lost := set(original.languages) - set(texts)):
        return original.tu
    tu = etree.fromstring(original.tu)
    for tuv in tu.findall("tuv"):
        if as_tag(tuv.get(XML_LANG, "")) in lost:
            tu.remove(tuv)
    return etree.tostring(tu, encoding="utf-8")


def _header_of(tu: Element) -> bytes:
    header = tu.getroottree().find("{*}header")
    return b"" if header is None else etree.tostring(_detached(header), encoding="utf-8")


def _original(tu: Element, header: bytes, unit: Unit) -> Original:
    tu = _detached(tu)
    seen, segments = set(), []
    for tuv in tu.iterchildren("tuv"):
        language = as_tag(tuv.get(XML_LANG, ""))
        for seg in tuv.iterchildren("seg"):
            if len(seg) or language in seen:
                segments.append(f"{language}{etree.tostring(seg, encoding=str, with_tail=False)}")
        seen.add(language)
    rich = bool(segments) or any(
        node.tag not in _PLAIN_ELEMENTS or not _PLAIN_ATTRIBUTES.issuperset(node.keys()) for node in tu.iter()
    )
    languages = tuple(language for language, text in unit.texts.items() if text)
    return Original(header, etree.tostring(tu, encoding="utf-8"), languages, "".join(sorted(segments)), rich)


def _detached(element: Element) -> Element:
    """A copy that is TMX 1.4 without its file's entities and namespace."""
    own = element.tag.removesuffix(local_name(element))

    def copy(node: Element) -> Element:
        twin = etree.Element(node.tag.removeprefix(own))
        for name, value in node.items():
            twin.set(XML_LANG if name == "lang" else name, value)
        twin.text = node.text
        for child in node:
            if not isinstance(child, etree._Entity):
                twin.append(copy(child))
                twin[-1].tail = child.tail
            elif len(twin):
                twin[-1].tail = (twin[-1].tail or "") + entity_text(child) + (child.tail or "")
            else:
                twin.text = (twin.text or "") + entity_text(child) + (child.tail or "")
        return twin

    return copy(element)


def _unit(tu: Element, path: Path) -> Unit:
    texts: dict[str, str] = {}
    dates = [tu.get("changedate") or tu.get("creationdate")]
    for tuv in tu.iterchildren("{*}tuv"):
        code = tuv.get(XML_LANG) or tuv.get("lang") or ""
        if not (language := as_tag(code)):
            message = f"{code!r} is not a language code; give the <tuv> an xml:lang such as de or pt-BR"
            raise DragomanError(message, path, line_of(tuv))
        if language not in texts:
            texts[language] = "".join(map(_words, tuv.iterchildren("{*}seg"))).strip(" \t\r\n")
            dates.append(tuv.get("changedate") or tuv.get("creationdate"))
    newest = max(map(_iso_date, filter(None, dates)), default="")
    return Unit(texts, path.name, line_of(tu), newest, tu.get("tuid", ""))


def _words(element: Element) -> str:
    """The text of a <seg> or <hi>. A <sub> within native code is another sentence, and goes with it."""
    text = element.text or ""
    for child in element:
        tail = child.tail or ""
        if isinstance(child, etree._Entity):
            text += entity_text(child)
        elif local_name(child) not in _NATIVE_CODE:
            text += _words(child)
        elif text.endswith(" "):
            tail = tail.removeprefix(" ")
        elif not tail.startswith(" ") and _separates_words(child):
            text += " "
        text += tail
    return text


def _separates_words(code: Element) -> bool:
    return any(_BREAKING_CODE.search(label or "") for label in (code.get("type"), code.text))


@lru_cache(maxsize=256)
def _iso_date(stamp: str) -> str:
    """20020523T091200Z is 2002-05-23T09:12:00Z, and what is no date is empty."""
    try:
        moment = datetime.fromisoformat(stamp.strip())
        moment = moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment
    except (ValueError, OverflowError):
        return ""
    return moment.isoformat(timespec="seconds") + "Z"
