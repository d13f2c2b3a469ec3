"""TMX translation memories, versions 1.1 to 1.4b, read as a stream."""

from collections.abc import Iterator
from datetime import UTC, datetime
from functools import lru_cache
from pathlib import Path

from lxml import etree
from lxml.etree import _Element as Element

from dragoman.errors import DragomanError
from dragoman.formats.codes import Code, Coded, Role, words_of
from dragoman.formats.tmx_marks import AUTHORS, MARK_TYPE, how_made
from dragoman.formats.units import Original, Unit, with_codes
from dragoman.formats.xml import (
    XML_LANG,
    add_text,
    entity_text,
    line_of,
    local_name,
    namespace_of,
    own_text,
    stream_xml,
)
from dragoman.progress import Progress
from dragoman.text.languages import as_tag

_NATIVE_CODE = {"bpt", "ept", "ph", "it", "ut"}
_ROLES = {"bpt": Role.OPENS, "begin": Role.OPENS, "ept": Role.CLOSES, "end": Role.CLOSES}
_KINDS = {"ulined": "underlined"}
_PORTABLE_ELEMENTS = {"tu", "tuv", "seg", "hi", *_NATIVE_CODE}
_PORTABLE_ATTRIBUTES = {XML_LANG, "tuid", "creationdate", "changedate", "i", "x", "type", "pos"}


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


def _header_of(tu: Element) -> bytes:
    header = tu.getroottree().find("{*}header")
    return b"" if header is None else etree.tostring(_detached(header), encoding="utf-8")


def _original(tu: Element, header: bytes, unit: Unit) -> Original:
    tu = _detached(tu)
    texts: dict[str, Coded] = {}
    variants = []
    for tuv in tu.iterchildren("tuv"):
        if (language := as_tag(tuv.get(XML_LANG, "")) or "") in texts:
            segs = tuv.iterchildren("seg")
            variants += [language + etree.tostring(seg, encoding=str, with_tail=False) for seg in segs]
        else:
            texts[language] = [part for seg in tuv.iterchildren("seg") for part in _parts(seg, {})]
    return Original(
        with_codes(texts),
        tuple(note.text for note in tu.iter("note") if note.text),
        bool(variants) or not all(map(_is_portable, tu.iter())),
        header,
        etree.tostring(tu, encoding="utf-8"),
        tuple(language for language, text in unit.texts.items() if text),
        "".join(sorted(variants)),
    )


def _is_portable(node: Element) -> bool:
    """Whether other formats than TMX can say it too."""
    if node.tag == "note" or node.get("type") == MARK_TYPE:
        return True
    return node.tag in _PORTABLE_ELEMENTS and all(
        name in _PORTABLE_ATTRIBUTES or value in AUTHORS.values() for name, value in node.items()
    )


def _detached(element: Element) -> Element:
    """A copy that is TMX 1.4 without its file's entities and namespace."""
    own = namespace_of(element)

    def copy(node: Element) -> Element:
        twin = etree.Element(node.tag.removeprefix(own))
        for name, value in node.items():
            twin.set(XML_LANG if name == "lang" else name, value)
        twin.text = node.text
        for child in node:
            if not isinstance(child, etree._Entity):
                twin.append(copy(child))
                twin[-1].tail = child.tail
            else:
                add_text(twin, entity_text(child) + (child.tail or ""))
        return twin

    return copy(element)


def _unit(tu: Element, path: Path) -> Unit:
    texts: dict[str, str] = {}
    dates = [tu.get("changedate") or tu.get("creationdate")]
    for tuv in (variants := list(tu.iterchildren("{*}tuv"))):
        code = tuv.get(XML_LANG) or tuv.get("lang") or ""
        if not (language := as_tag(code)):
            message = f"{code!r} is not a language code; give the <tuv> an xml:lang such as de or pt-BR"
            raise DragomanError(message, path, line_of(tuv))
        if language not in texts:
            texts[language] = "".join(map(_words, tuv.iterchildren("{*}seg"))).strip(" \t\r\n")
            dates.append(tuv.get("changedate") or tuv.get("creationdate"))
    newest = max(map(_iso_date, filter(None, dates)), default="")
    return Unit(
        texts, path.name, line_of(tu), newest, tu.get("tuid", ""), None, how_made(tu, variants, texts)
    )


def _words(seg: Element) -> str:
    return words_of(_parts(seg, {})) if len(seg) else seg.text or ""


def _parts(element: Element, names: dict[str, str]) -> Iterator[str | Code]:
    """Of a <seg> or <hi>. A <sub> within native code is another sentence, and goes with it.

    A pair is named by `x`, which is the same in every language; `names` has that for each `i` so far.
    """
    if element.text:
        yield element.text
    for child in element:
        name, kind = child.get("x") or child.get("i") or "", child.get("type") or ""
        if isinstance(child, etree._Entity):
            yield entity_text(child)
        elif (tag := local_name(child)) in _NATIVE_CODE:
            if tag == "bpt":
                names[child.get("i", "")] = name
            name = names.get(name, name) if tag == "ept" else name
            native = own_text(child)
            yield Code(
                _ROLES.get(child.get("pos", tag), Role.ALONE), name or native, native, _KINDS.get(kind, kind)
            )
        else:
            yield Code(Role.OPENS, name or tag)
            yield from _parts(child, names)
            yield Code(Role.CLOSES, name or tag)
        if child.tail:
            yield child.tail


@lru_cache(maxsize=256)
def _iso_date(stamp: str) -> str:
    """20020523T091200Z is 2002-05-23T09:12:00Z, and what is no date is empty."""
    try:
        moment = datetime.fromisoformat(stamp.strip())
        moment = moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment
    except (ValueError, OverflowError):
        return ""
    return moment.isoformat(timespec="seconds") + "Z"
