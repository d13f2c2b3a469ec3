"""The files and units of an XLIFF document, in either version."""

from pathlib import Path
from typing import NamedTuple

from lxml.etree import _Element as Element

from dragoman.errors import DragomanError
from dragoman.formats.xliff import version1, version2
from dragoman.formats.xliff.segment import Segment
from dragoman.formats.xml import XML_LANG, line_of, local_name, namespace_of
from dragoman.text.languages import as_tag

UNITS = ("trans-unit", "unit")
_UNSTATED = ("", "und", "none", "unknown", "x-none")


class File(NamedTuple):
    """A <file>, as far as it has been read."""

    element: Element
    declaring: Element  # the element that gives the languages
    attributes: tuple[str, str]  # by which it does
    natives: dict[str, str]

    @classmethod
    def of(cls, element: Element) -> "File":
        root = element.getroottree().getroot()
        if root.get("version", "").startswith("2") or ":document:2" in namespace_of(root):
            return cls(element, root, ("srcLang", "trgLang"), {})
        return cls(element, element, ("source-language", "target-language"), version1.natives_of(element))

    def languages(self, path: Path) -> tuple[str | None, str | None]:
        source, target = (_language(self.declaring, name, path) for name in self.attributes)
        return source, target

    def segments(self, unit: Element) -> list[Segment]:
        if local_name(unit) == "unit":
            return version2.segments_of(unit)
        return version1.segments_of(unit, self.natives)


def own_language(holder: Element | None, path: Path) -> str | None:
    """That of a <source> or <target>, or of the one that a segment is part of."""
    if holder is not None and local_name(holder) == "mrk":
        holder = next(holder.iterancestors("{*}target", "{*}seg-source"), None)
    return None if holder is None else _language(holder, XML_LANG, path)


def _language(element: Element, attribute: str, path: Path) -> str | None:
    if (code := element.get(attribute, "").strip()).lower() in _UNSTATED:
        return None
    if language := as_tag(code):
        return language
    raise DragomanError(
        f"{code!r} is not a language code; use one such as de or pt-BR", path, line_of(element)
    )
