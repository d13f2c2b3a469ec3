"""The segments of XLIFF 1.1 and 1.2, with the states that Trados, memoQ and Phrase add."""

from collections.abc import Mapping, Sequence
from copy import deepcopy

from lxml import etree
from lxml.etree import _Element as Element

from dragoman.formats.marks import Status, machine_mark
from dragoman.formats.xliff.inline import Inline
from dragoman.formats.xliff.segment import TOOL, Segment, add_after, add_target, remove, unset
from dragoman.formats.xml import namespace_of

MACHINE_STATE = {"state": "needs-review-translation", "state-qualifier": "mt-suggestion"}
MARK_TYPE = f"x-{TOOL}"
_TRADOS, _MEMOQ = "{http://sdl.com/FileTypes/SdlXliff/1.0}", "{MQXliff}"
_PHRASE = "{http://www.memsource.com/mxlf/2.0}"
_UNIT_LOCKS = {f"{_MEMOQ}locked": "locked", f"{_PHRASE}locked": "true"}
# Each tool's attribute, with its values for each state.
_TOOL_EMPTY = {f"{_MEMOQ}status": "NotStarted", f"{_PHRASE}confirmed": "0"}
_TOOL_MACHINE = {f"{_MEMOQ}status": "MachineTranslated", f"{_PHRASE}confirmed": "0"}
_TOOL_CONFIRMED = {
    f"{_MEMOQ}status": ("ManuallyConfirmed", "Reviewer1Confirmed", "Proofread"),
    f"{_PHRASE}confirmed": tuple("123456789"),
}
_TRADOS_CONFIRMED = ("Translated", "ApprovedTranslation", "ApprovedSignOff")


def segments_of(unit: Element, natives: Mapping[str, str]) -> list[Segment]:
    own = namespace_of(unit)
    source, target = unit.find(own + "source"), unit.find(own + "target")
    sources, targets = _marked(unit.find(own + "seg-source")), _marked(target)
    if not sources or (target is not None and not targets and Inline(target, natives).words):
        return [] if source is None else [_Segment(unit, source, target, natives)]
    states = {state.get("id"): state for state in unit.iterfind(f"{_TRADOS}seg-defs/{_TRADOS}seg")}
    segments: list[Segment] = []
    for name, part in sources.items():
        segments.append(segment := _Segment(unit, part, targets.get(name), natives))
        # Trados writes the halves of a split segment as 1_x0020_a here, and as "1 a" there.
        segment.join(name, targets, states.get(name.replace("_x0020_", " ")))
    return segments


def natives_of(file: Element) -> dict[str, str]:
    """Trados keeps what each <x> stands for in the header."""
    tags = file.iterfind(f"{{*}}header/{_TRADOS}tag-defs/{_TRADOS}tag")
    return {tag.get("id", ""): tag.findtext(f"{_TRADOS}ph") or "" for tag in tags}


def _marked(holder: Element | None) -> dict[str, Element]:
    marks = [] if holder is None else [mark for mark in holder.iter("{*}mrk") if mark.get("mtype") == "seg"]
    return {mark.get("mid", f"#{at}"): mark for at, mark in enumerate(marks)}


class _Segment(Segment):
    """A whole <trans-unit>, unless it is told to `join` others in one."""

    _name: str | None = None
    _trados: Element | None = None

    def __init__(
        self, unit: Element, source: Element, target: Element | None, natives: Mapping[str, str]
    ) -> None:
        super().__init__(unit, source, target, natives)
        stated = (node.get("translate") for node in (unit, *unit.iterancestors()))
        self.frozen = (
            next(filter(None, stated), "") == "no" or unit.get("restype") == "x-gettext-domain-header"
        )
        self.locked = any(unit.get(name) == value for name, value in _UNIT_LOCKS.items())

    def join(self, name: str, targets: dict[str, Element], trados: Element | None) -> None:
        """`targets` are shared by the unit's segments, and filled in when the first of them is written."""
        self._name, self._targets, self._trados = name, targets, trados
        merged = bool(targets) and name not in targets  # into a neighbour's translation
        self.locked |= merged or (trados is not None and trados.get("locked") == "true")

    def key(self) -> str:
        return self.unit.get("resname") or self.unit.get("id", "")

    def status(self) -> Status:
        if self._trados is not None and self._trados.get("conf") in _TRADOS_CONFIRMED:
            return Status.CONFIRMED
        by_tool = [value in done for name, done in _TOOL_CONFIRMED.items() if (value := self.unit.get(name))]
        if any(by_tool) or self.unit.get("approved") == "yes":
            return Status.CONFIRMED
        status = self._standard_status()
        return (
            Status.UNTRANSLATED
            if status is Status.UNSTATED and (by_tool or self._trados is not None)
            else status
        )

    def _standard_status(self) -> Status:
        target = self.unit.find(self.own + "target")
        state, qualifier = ("" if target is None else target.get(name, "") for name in MACHINE_STATE)
        if state in ("final", "signed-off"):
            return Status.CONFIRMED
        if state in ("new", "needs-translation"):
            return Status.UNTRANSLATED
        if qualifier in ("mt-suggestion", "leveraged-mt") or state.startswith(("x-mt", "x-machine")):
            return Status.MACHINE_TRANSLATED if state == "translated" else Status.UNCHECKED
        if state.startswith("needs-") or qualifier.startswith(("fuzzy", "rejected")):
            return Status.UNCHECKED
        return Status.CONFIRMED if state == "translated" else Status.UNSTATED

    def marks(self) -> list[str]:
        if self._trados is not None:
            return [value.text or "" for value in self._trados if value.get("key") == TOOL]
        return [context.text or "" for context in self._contexts()]

    def notes(self) -> list[Element]:
        return self.unit.findall(self.own + "note")

    def new_target(self) -> Element:
        if self._name is None:
            return self._whole_target()
        if not self._targets:
            target, twin = self._whole_target(), deepcopy(self.unit.findall(self.own + "seg-source")[0])
            target.text, target[:] = twin.text, list(twin)
            self._targets.update(_marked(target))
        return self._targets[self._name]

    def mark_as_machine(self, mark: str, flags: Sequence[str]) -> None:
        target = self._whole_target()
        target.attrib.update(list(MACHINE_STATE.items()))
        self._set_tool_states(_TOOL_MACHINE)
        last = target
        if self._trados is None:
            last = self._add_context(target, mark)
        else:
            self._trados.attrib.update({"conf": "Draft", "origin": "mt", "origin-system": TOOL.title()})
            etree.SubElement(self._trados, f"{_TRADOS}value", key=TOOL).text = mark
        for flag in flags:
            last = add_after(last, "note", {"from": TOOL, "annotates": "target"}, flag)

    def mark_as_confirmed(self) -> None:
        target = self._whole_target()
        target.set("state", "translated")
        unset(target, "state-qualifier")
        self._remove_marks(machine_mark(self.original.words, "").rpartition("-")[0])
        self._set_tool_states({name: values[0] for name, values in _TOOL_CONFIRMED.items()})
        if self._trados is not None:
            self._trados.attrib.update({"conf": _TRADOS_CONFIRMED[0], "origin": "interactive"})

    def propose(self, percent: int) -> None:
        if self._trados is not None:  # which keeps what it knows of a segment in its own elements
            etree.SubElement(self._trados, f"{_TRADOS}value", key=f"{TOOL}-confidence").text = f"{percent}%"
            return
        *_, last = self.unit.iterchildren(self.own + "*")  # extensions come after it
        about = {"match-quality": f"{percent}%", "origin": TOOL} | ({"mid": self._mid} if self._mid else {})
        target = etree.SubElement(add_after(last, "alt-trans", about), self.own + "target")
        assert self.translation
        self.translation.write(target, range(len(self.translation.parts)))

    def withdraw_proposal(self) -> None:
        for proposal in self.unit.findall(f"{self.own}alt-trans[@origin='{TOOL}']"):
            if proposal.get("mid") == self._mid:
                remove(proposal)

    @property
    def _mid(self) -> str | None:
        return self.source.get("mid")

    def _add_context(self, target: Element, mark: str) -> Element:
        same_source = mark.rpartition("-")[0]
        self._remove_marks(same_source)
        # Only 1.1 requires a name, which must be unique.
        named = {"name": f"{TOOL}-{self.key()}-{self._name or 1}"} if self.own.endswith("1.1}") else {}
        group = add_after(target, "context-group", named | {"purpose": "information"})
        etree.SubElement(group, self.own + "context", {"context-type": MARK_TYPE}).text = mark
        return group

    def forget_translation(self) -> None:
        stale = [
            self.own + "target",
            self.own + "alt-trans",
            f"{_MEMOQ}insertedmatch",
            f"{_MEMOQ}minorversions",
        ]
        notes = [note for note in self.notes() if note.get("annotates") == "target"]
        for element in [*self.unit.iterchildren(*stale), *notes]:
            remove(element)
        self._remove_marks("")
        if self.is_translated and not self.is_copy:
            unset(self.unit, *_UNIT_LOCKS)
            if self._trados is not None:
                unset(self._trados, "locked")
        self._set_tool_states(_TOOL_EMPTY)

    def _whole_target(self) -> Element:
        if (target := self.unit.find(self.own + "target")) is None:
            *_, source = self.unit.iterchildren(self.own + "source", self.own + "seg-source")
            return add_target(source)
        return target

    def _contexts(self) -> list[Element]:
        contexts = self.unit.iterfind(f"{self.own}context-group/{self.own}context")
        return [context for context in contexts if context.get("context-type") == MARK_TYPE]

    def _remove_marks(self, start: str) -> None:
        for context in self._contexts():
            if (context.text or "").startswith(start) and (group := context.getparent()) is not None:
                remove(group if len(group) == 1 else context)

    def _set_tool_states(self, states: Mapping[str, str]) -> None:
        unset(self.unit, "approved", f"{_MEMOQ}percent")
        for name, value in states.items():
            if self.unit.get(name):
                self.unit.set(name, value)
        if self._trados is not None:
            unset(self._trados, "conf", "origin", "origin-system", "percent", "text-match", "struct-match")
            del self._trados[:]
