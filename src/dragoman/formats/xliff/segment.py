"""A source and its translation, whichever version holds them."""

from collections.abc import Mapping, Sequence
from functools import cached_property

from lxml import etree
from lxml.etree import _Element as Element

from dragoman.formats.marks import Status, how_made, machine_mark
from dragoman.formats.units import Made
from dragoman.formats.xliff.inline import Inline
from dragoman.formats.xml import XML_SPACE, legal, local_name, namespace_of

TOOL = "dragoman"


class Segment:
    frozen = False  # whether the file says that it is not for translation
    locked = False  # whether a tool has barred it from editing

    def __init__(
        self, unit: Element, source: Element, target: Element | None, natives: Mapping[str, str]
    ) -> None:
        self.unit, self.target, self._natives = unit, target, natives
        self.source, self.own = source, namespace_of(unit)

    @cached_property
    def original(self) -> Inline:
        return Inline(self.source, self._natives)

    @cached_property
    def translation(self) -> Inline | None:
        return None if self.target is None else Inline(self.target, self._natives)

    @property
    def is_copy(self) -> bool:
        return bool(self.translation and self.translation.words.split() == self.original.words.split())

    @property
    def is_translated(self) -> bool:
        if not self.translation or not self.translation.words:
            return False
        return not (self.is_copy and self.status() is Status.UNTRANSLATED) or self.has_our_words

    @property
    def has_our_words(self) -> bool:
        """Whether its target is just as we wrote it."""
        return bool(
            self.translation and machine_mark(self.original.words, self.translation.words) in self.marks()
        )

    def made(self) -> Made:
        words = self.translation.words if self.translation else ""
        return how_made(self.status(), self.marks(), self.original.words, words)

    def fill(self, order: Sequence[str | int]) -> None:
        """Writes the target, from texts and the indices of the source's parts."""
        self.target = self.new_target() if self.target is None else self.target
        self.original.write(self.target, order)
        self.translation = Inline(self.target, self._natives)

    def key(self) -> str:
        raise NotImplementedError

    def status(self) -> Status:
        raise NotImplementedError

    def marks(self) -> list[str]:
        raise NotImplementedError

    def notes(self) -> list[Element]:
        """Those of its unit."""
        raise NotImplementedError

    def new_target(self) -> Element:
        raise NotImplementedError

    def mark_as_machine(self, mark: str, flags: Sequence[str]) -> None:
        raise NotImplementedError

    def mark_as_confirmed(self) -> None:
        raise NotImplementedError

    def propose(self, percent: int) -> None:
        """Repeats the target as a candidate of that quality, which stays true when the target is edited."""
        raise NotImplementedError

    def withdraw_proposal(self) -> None:
        raise NotImplementedError

    def forget_translation(self) -> None:
        """Takes away its state and its lock, and from its unit all that is in the target language."""
        raise NotImplementedError


def add_after(before: Element, name: str, attributes: Mapping[str, str] = {}, text: str = "") -> Element:
    """A new sibling, indented as `before` is."""
    parent, previous = before.getparent(), before.getprevious()
    assert parent is not None
    element = etree.SubElement(parent, namespace_of(parent) + name, dict(attributes))
    element.text = legal(text) or None
    indent = (parent.text if previous is None else previous.tail) or ""
    tail, before.tail = before.tail, None if indent.strip() else indent
    before.addnext(element)
    element.tail = tail
    return element


def add_target(source: Element) -> Element:
    space = source.get(XML_SPACE)
    return add_after(source, "target", {XML_SPACE: space} if space else {})


def remove(element: Element) -> None:
    """What follows it takes over its indentation."""
    if (parent := element.getparent()) is None:
        return
    if (previous := element.getprevious()) is None:
        parent.text = element.tail
    else:
        previous.tail = element.tail
    parent.remove(element)


def remove_listed(item: Element) -> None:
    """A <notes> or <matches> may not be empty."""
    holder = item.getparent()
    alone = holder is not None and local_name(holder) in ("notes", "matches") and len(holder) == 1
    remove(holder if alone and holder is not None else item)


def unset(element: Element, *names: str) -> None:
    for name in names:
        element.attrib.pop(name, "")
