"""The segments of XLIFF 2."""

from collections.abc import Mapping, Sequence
from itertools import count

from lxml import etree
from lxml.etree import _Element as Element

from dragoman.formats.marks import Status
from dragoman.formats.xliff.segment import TOOL, Segment, add_target, remove, remove_listed, unset
from dragoman.formats.xml import legal, local_name, namespace_of, own_text

# "initial" is the one state that does not claim a finished translation.
MACHINE_STATE = "initial"
MARK_PREFIX = f"{TOOL}:"
_MATCHES = "urn:oasis:names:tc:xliff:matches:2.0"
_MODULES_WITH_TRANSLATIONS = ("{*}matches", "{*}glossary")


def segments_of(unit: Element) -> list[Segment]:
    """With the <ignorable>s between them, which are frozen."""
    own = namespace_of(unit)
    natives = {data.get("id", ""): own_text(data) for data in unit.iterfind(f"{own}originalData/{own}data")}
    stated = (node.get("translate") for node in (unit, *unit.iterancestors()))
    frozen = next(filter(None, stated), "") == "no"
    protecting: set[str | None] = set()  # the annotations that run on from one segment into the next
    segments: list[Segment] = []
    for part in unit.iterchildren(own + "segment", own + "ignorable"):
        if (source := part.find(own + "source")) is None:
            continue
        within = bool(protecting)
        protecting |= {start.get("id") for start in source.iter(own + "sm") if start.get("translate") == "no"}
        protecting -= {end.get("startRef") for end in source.iter(own + "em")}
        segments.append(segment := _Segment(unit, part, source, natives))
        segment.frozen = frozen or within or bool(protecting) or local_name(part) == "ignorable"
    return segments


class _Segment(Segment):
    def __init__(self, unit: Element, element: Element, source: Element, natives: Mapping[str, str]) -> None:
        super().__init__(unit, source, element.find(namespace_of(unit) + "target"), natives)
        self._element = element
        self.locked = element.get("subState", "").lower().endswith(":locked")

    def key(self) -> str:
        return self.unit.get("name") or self.unit.get("id", "")

    def status(self) -> Status:
        """Although "initial" is the default, many tools write finished work with no state."""
        state, detail = self._element.get("state"), self._element.get("subState", "").lower()
        if state == "translated" and detail.partition(":")[2].startswith(("mt", "machine", "leveraged-mt")):
            return Status.MACHINE_TRANSLATED
        return Status.UNTRANSLATED if state == "initial" else Status.CONFIRMED if state else Status.UNSTATED

    def marks(self) -> list[str]:
        detail = self._element.get("subState", "")
        return [detail.removeprefix(MARK_PREFIX)] if detail.startswith(MARK_PREFIX) else []

    def notes(self) -> list[Element]:
        return self.unit.findall(f"{self.own}notes/{self.own}note")

    def new_target(self) -> Element:
        return add_target(self.source)

    def mark_as_machine(self, mark: str, flags: Sequence[str]) -> None:
        self._element.attrib.update({"state": MACHINE_STATE, "subState": MARK_PREFIX + mark})
        for flag in flags:
            about = {"category": TOOL, "appliesTo": "target"}
            etree.SubElement(self._notes_holder(), self.own + "note", about).text = legal(flag)

    def mark_as_confirmed(self) -> None:
        self._element.set("state", "translated")
        unset(self._element, "subState")

    def propose(self, percent: int) -> None:
        assert self.translation
        if not self._element.get("id"):
            taken = {element.get("id") for element in self.unit.iterdescendants(self.own + "*")}
            self._element.set("id", next(name for n in count(1) if (name := f"s{n}") not in taken))
        about = {
            "ref": f"#{self._element.get('id')}",
            "type": "mt",
            "origin": TOOL,
            "matchQuality": str(percent),
        }
        match = etree.SubElement(self._matches_holder(), f"{{{_MATCHES}}}match", about)
        # A match cannot refer to its unit's codes, so it has the words alone.
        etree.SubElement(match, self.own + "source").text = legal(self.original.words)
        etree.SubElement(match, self.own + "target").text = legal(self.translation.words)

    def withdraw_proposal(self) -> None:
        for match in self.unit.findall(f"{{*}}matches/{{*}}match[@origin='{TOOL}']"):
            if match.get("ref") == f"#{self._element.get('id')}":
                remove_listed(match)

    def _matches_holder(self) -> Element:
        if (matches := self.unit.find(f"{{{_MATCHES}}}matches")) is None:
            matches = etree.SubElement(self.unit, f"{{{_MATCHES}}}matches", nsmap={"mtc": _MATCHES})
            self.unit.insert(0, matches)
            matches.tail = self.unit.text
        return matches

    def forget_translation(self) -> None:
        stale = [
            *self._element.iterchildren(self.own + "target"),
            *self.unit.iterchildren(*_MODULES_WITH_TRANSLATIONS),
        ]
        for element in stale:
            remove(element)
        for note in self.notes():
            if note.get("appliesTo") == "target":
                remove_listed(note)
        if not self.locked or not self.is_copy:
            unset(self._element, "state", "subState")
        elif self._element.get("state"):
            self._element.set("state", "initial")
        for node in (self.unit, *self.unit.iterancestors()):
            unset(node, "trgDir")

    def _notes_holder(self) -> Element:
        if (notes := self.unit.find(self.own + "notes")) is None:
            first = next(self.unit.iterchildren(self.own + "*"))  # modules come before it
            first.addprevious(notes := etree.SubElement(self.unit, self.own + "notes"))
            notes.tail = self.unit.text
        return notes
