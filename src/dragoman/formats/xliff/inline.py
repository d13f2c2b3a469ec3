"""The text and inline codes of a <source> or <target>, in either version."""

import re
from collections.abc import Iterable, Iterator, Mapping
from copy import deepcopy

from lxml import etree
from lxml.etree import _Element as Element

from dragoman.formats.codes import Code, Role, words_of
from dragoman.formats.xml import XML_SPACE, add_text, entity_text, legal, local_name, own_text

SUBTYPES = {"bold": "xlf:b", "italic": "xlf:i", "underlined": "xlf:u", "lb": "xlf:lb", "pb": "xlf:pb"}
_KINDS = {subtype: kind for kind, subtype in SUBTYPES.items()}
_WRAPPERS = ("g", "pc", "mrk")
ANNOTATIONS = ("mrk", "sm", "em")
_ROLES = {
    **dict.fromkeys(["bpt", "bx", "sc", "sm", "open", "begin"], Role.OPENS),
    **dict.fromkeys(["ept", "ex", "ec", "em", "close", "end"], Role.CLOSES),
}
_INDENTED_LINE = re.compile(r"(?<![ \t\n])[ \t]*+\n[ \t\n]*+(?<!\n)")
# memoQ writes a character or a variable as a tag of its own, inside the code.
_MEMOQ_VALUE = re.compile(r'<mq:(?:ch|rxt)\b[^<>]*?\bval="([^"]*)"\s*/>')
_MEMOQ_CHARACTERS = {"nbsp": "\u00a0", "tab": "\t"}


class Inline:
    """The parts in a row, in which a code that wraps some text is there twice."""

    def __init__(self, holder: Element, natives: Mapping[str, str]) -> None:
        self._natives = natives
        self.parts: list[str | Code] = []
        self.elements: dict[int, Element] = {}  # by the index of each code
        self._holder = holder
        self._read(holder)
        self.words = words_of(self.parts)

    def write(self, holder: Element, order: Iterable[str | int]) -> None:
        """Replaces its content with texts and, by their indices, parts of this."""
        holder.text = None
        del holder[:]
        inside = [holder]
        for item in order:
            part = self.parts[item] if isinstance(item, int) else item
            if isinstance(part, str):
                add_text(inside[-1], legal(part))
            elif not _wraps(element := self.elements[int(item)]):
                inside[-1].append(twin := deepcopy(element))
                twin.tail = None
            elif part.role is Role.OPENS:
                inside.append(etree.SubElement(inside[-1], element.tag))
                inside[-1].attrib.update(element.attrib)
            else:
                inside.pop()

    def _read(self, element: Element) -> None:
        self._add_text(element.text)
        for child in element:
            if isinstance(child, etree._Entity):
                self._add_text(entity_text(child))
            elif _wraps(child):
                self._add_code(child, Role.OPENS, "dataRefStart")
                self._read(child)
                self._add_code(child, Role.CLOSES, "dataRefEnd")
            elif name := local_name(child):
                self._add_code(child, _ROLES.get(child.get("pos", name), Role.ALONE), "dataRef")
            self._add_text(child.tail)

    def _add_text(self, text: str | None) -> None:
        if text and "\n" in text and not _preserves_space(self._holder):
            text = _INDENTED_LINE.sub(" ", text)
        if text:
            self.parts.append(text)

    def _add_code(self, element: Element, role: Role, reference: str) -> None:
        name = element.get("startRef") or element.get("rid") or element.get("id") or element.get("i", "")
        if _wraps(element):
            name = element.get("id") or f"at {self._place_of(element, role)}"
        kind = element.get("ctype") or _KINDS.get(element.get("subType", ""), "")
        self.elements[len(self.parts)] = element
        self.parts.append(
            Code(role, name, self._native(element, reference), kind * (role is not Role.CLOSES))
        )

    def _place_of(self, element: Element, role: Role) -> int:
        """That of its opening."""
        if role is Role.OPENS:
            return len(self.parts)
        return next(at for at in reversed(self.elements) if self.elements[at] is element)

    def _native(self, element: Element, reference: str) -> str:
        name = local_name(element)
        if name in ("bpt", "ept", "ph", "it") and (native := own_text(element)):
            value = _MEMOQ_VALUE.fullmatch(native)
            return _MEMOQ_CHARACTERS.get(value[1], value[1]) if value else native
        if name == "cp" and re.fullmatch("[0-9a-fA-F]{1,4}", code := element.get("hex", "")):
            return legal(chr(int(code, 16)))
        stored = self._natives.get(element.get("id" if name == "x" else reference, ""))
        return stored or ("" if _wraps(element) else next(equivalents(element), ""))


def equivalents(element: Element) -> Iterator[str]:
    """What a code says that it stands for."""
    return filter(None, map(element.get, ("equiv-text", "equiv", "disp")))


def is_protected(element: Element) -> bool:
    return element.get("mtype") == "protected" or element.get("translate") == "no"


def _wraps(element: Element) -> bool:
    """Text that Trados tracks as deleted is no longer part of the sentence."""
    return local_name(element) in _WRAPPERS and element.get("mtype") != "x-sdl-deleted"


def _preserves_space(element: Element) -> bool:
    stated = (node.get(XML_SPACE) for node in (element, *element.iterancestors()))
    return next(filter(None, stated), None) == "preserve"
