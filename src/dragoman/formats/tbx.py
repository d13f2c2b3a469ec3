"""TBX termbases: those of 2008 (martif) and of 2019 are read, and TBX-Basic of 2019 is written."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from lxml import etree
from lxml.etree import _Element as Element

from dragoman.errors import DragomanError
from dragoman.formats.term_status import KEEP, Status, Term, concept_of, status_of
from dragoman.formats.xml import XML_LANG, entity_text, legal, line_of, local_name, stream_xml, xml_bytes
from dragoman.progress import Progress
from dragoman.text.concepts import Concept
from dragoman.text.languages import as_tag

_NAMESPACE = "urn:iso:std:iso:30042:ed-2"
_STATUS_NOTES = ("status", "authorization", "usage")


def read_tbx(path: Path, progress: Progress) -> Iterator[Concept]:
    for entry in stream_xml(path, ["termEntry", "conceptEntry"], ["tbx", "martif"], progress):
        origin = f"{path.name}, line {line_of(entry)}"
        sections = entry.iter("{*}langSet", "{*}langSec")
        terms = [term for section in sections for term in _terms(section, path)]
        if terms and _is_name(entry):
            yield Concept({}, terms[0].text, origin)
        else:
            yield concept_of(terms, origin)


def tbx_bytes(entries: Iterable[tuple[Concept, str]], language: str) -> bytes:
    """Each concept comes with a note, which may be empty."""
    root = etree.Element(f"{{{_NAMESPACE}}}tbx", type="TBX-Basic", style="dca", nsmap={None: _NAMESPACE})  # type: ignore[dict-item]
    root.set(XML_LANG, language)
    _add(_add(_add(_add(root, "tbxHeader"), "fileDesc"), "sourceDesc"), "p", "Proposed by Dragoman")
    body = _add(_add(root, "text"), "body")
    for number, (concept, note) in enumerate(entries, 1):
        entry = _add(body, "conceptEntry", id=f"c{number}")
        if note:
            _add(entry, "note", note)
        for tag, terms in concept.terms.items():
            section = _add(entry, "langSec", **{XML_LANG: tag})
            for term in terms:
                _add(_add(section, "termSec"), "term", term)
    etree.indent(root)
    return xml_bytes(root) + b"\n"


def _add(parent: Element, name: str, text: str = "", **attributes: str) -> Element:
    element = etree.SubElement(parent, f"{{{_NAMESPACE}}}{name}", attributes)
    element.text = legal(text) or None
    return element


def _terms(section: Element, path: Path) -> Iterator[Term]:
    stated = section.get(XML_LANG) or section.get("lang") or ""
    if not (language := as_tag(stated)):
        message = f"{stated!r} is not a language code; give xml:lang one such as de or pt-BR"
        raise DragomanError(message, path, line_of(section))
    for group in section.iter("{*}tig", "{*}ntig", "{*}termSec"):
        if (term := next(group.iter("{*}term"), None)) is not None:
            yield Term(language, " ".join(_text(term).split()), _status(group))


def _text(element: Element) -> str:
    inner = (
        (_text(child) if local_name(child) else entity_text(child)) + (child.tail or "") for child in element
    )
    return (element.text or "") + "".join(inner)


def _notes(element: Element) -> Iterator[tuple[str, str]]:
    """The kind and the value of each, whether the kind is an attribute (DCA) or the element's name (DCT)."""
    for note in element.iter(etree.Element):
        if value := (note.text or "").strip():
            yield (note.get("type") or local_name(note)).lower(), value


def _status(group: Element) -> Status:
    stated = {
        status_of(value)
        for kind, value in _notes(group)
        if kind.endswith(_STATUS_NOTES) or kind == "termtype"
    }
    if ("forbidden", "true") in ((kind, value.lower()) for kind, value in _notes(group)):
        return Status.DEPRECATED
    return max(stated - {Status.UNSTATED}, default=Status.UNSTATED)


def _is_name(entry: Element) -> bool:
    """TBX has no category for it, so each tool has its own."""
    return any(
        (KEEP.fullmatch(kind) and value.lower() in ("yes", "true"))
        or (kind == "translatable" and value.lower() in ("no", "false"))
        or (kind.endswith(_STATUS_NOTES) and KEEP.fullmatch(value))
        for kind, value in _notes(entry)
    )
