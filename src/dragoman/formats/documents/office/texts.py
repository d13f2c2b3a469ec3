"""A stretch of text somewhere in an Office file, with the means to replace it."""

import re
from collections.abc import Callable
from typing import NamedTuple

from lxml.etree import _Element as Element

from dragoman.formats.documents.office.proofing import Proofing
from dragoman.formats.xml import legal
from dragoman.text.markup import Content, text_of

_ESCAPES = re.compile("(?:_x[0-9A-Fa-f]{4}_)+")
_NEEDS_ESCAPE = re.compile("[\0-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_FILE_NAME = re.compile(r"\.(png|jpe?g|gif|bmp|tiff?|[ew]mf|svg|webp)(@\S*)?$", re.IGNORECASE)


class TooLongError(Exception):
    """Office would refuse the file with this translation in it."""


Write = Callable[[Content, Proofing], None]


class Text(NamedTuple):
    content: Content  # its codes are numbers, so that equal texts can share a translation
    place: str
    part: str
    write: Write | None  # None if it is only to be read
    copy: bool = False  # of a text that stands elsewhere, as for older programs
    needed: bool = False  # whether a formula or the like quotes it, so that it must stay


def plain_text(element: Element, attribute: str | None, place: str, part: str, longest: int = 0) -> Text:
    """Of an element or its attribute."""

    def write(content: Content, _: Proofing) -> None:
        if longest and len(text_of(content)) > longest:
            raise TooLongError
        if attribute:
            element.set(attribute, escaped(text_of(content)))
        else:
            element.text = escaped(text_of(content))

    text = element.get(attribute, "") if attribute else element.text or ""
    return Text([unescaped(text)], place, part, write)


def is_wording(label: str) -> bool:
    """Not a number or a code of digits, nor the file name that Office gives a picture as its description."""
    return any(map(str.isalpha, label)) and not _FILE_NAME.search(label)


def fallbacks(root: Element, *tags: str) -> set[Element]:
    """The elements that only a program reads which cannot read their neighbours."""
    return {element for fallback in root.iter("{*}Fallback") for element in fallback.iter(*tags)}


def unescaped(text: str) -> str:
    """Office writes a character that XML would lose as _x000D_, in UTF-16."""
    if "_x" not in text:
        return text
    return _ESCAPES.sub(
        lambda found: bytes.fromhex(re.sub("[_x]", "", found[0])).decode("utf-16-be", "replace"), text
    )


def escaped(text: str) -> str:
    return legal(_NEEDS_ESCAPE.sub(lambda found: f"_x{ord(found[0]):04X}_", text))


def first_child(parent: Element, tag: str) -> Element:
    """Made if it is missing."""
    if (child := parent.find(tag)) is None:
        parent.insert(0, child := parent.makeelement(tag))
    return child
