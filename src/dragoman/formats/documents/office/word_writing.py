"""Pieces as the runs of a Word paragraph."""

import re
from collections.abc import Hashable, Iterable, Iterator, Sequence
from copy import copy, deepcopy
from itertools import count, islice

from lxml import etree
from lxml.etree import _Element as Element

from dragoman.formats.documents.office.proofing import Proofing
from dragoman.formats.documents.office.runs import Piece, Runs, shared_length
from dragoman.formats.documents.office.texts import first_child
from dragoman.formats.documents.office.word_reading import NO_BREAK_HYPHEN, PROPERTIES
from dragoman.formats.xml import XML_SPACE, legal, local_name
from dragoman.text.markup import Content

_LATIN = re.compile("([A-Za-zÀ-ÖØ-öø-ɏ](?:[ -ɏ]*[A-Za-zÀ-ÖØ-öø-ɏ])?[0-9]*)")
_RANGE_MARK = re.compile("(.+)(Start|End)")
_FOR_COMPLEX_SCRIPTS = ("b", "i", "sz")  # each has a twin that ends in Cs
# Word wants settings in the schema's order. These are the ones that follow those set here.
_AFTER_LANGUAGE = ("eastAsianLayout", "specVanish", "oMath", "rPrChange")
_AFTER_SCRIPT = ("em", "lang", *_AFTER_LANGUAGE)
_AFTER_DIRECTION = (
    "adjustRightInd", "snapToGrid", "spacing", "ind", "contextualSpacing", "mirrorIndents", "suppressOverlap",
    "jc", "textDirection", "textAlignment", "textboxTightWrap", "outlineLvl", "divId", "cnfStyle",
    "rPr", "sectPr", "pPrChange",
)  # fmt: skip


def unused_ids(roots: Iterable[Element], space: str) -> Iterator[int]:
    """For tracked changes. The search starts only when one is needed."""
    ids = (element.get(f"{space}id", "") for root in roots for element in root.iter(f"{space}*"))
    yield from count(max((int(id) for id in ids if re.fullmatch("[0-9]{1,9}", id)), default=0) + 1)


class Writer:
    """Serves one part, in one language."""

    def __init__(self, space: str, ids: Iterator[int]) -> None:
        self._space, self._ids = space, ids
        self._blank_runs: dict[tuple[Hashable, bool], Element] = {}

    def write(self, paragraph: Element, runs: Runs, content: Content, proofing: Proofing) -> None:
        pieces = self._with_ranges_in_order(runs.pieces(content))
        holders = _Holders(paragraph, pieces)
        for piece in pieces:
            parent = holders.entered(piece)
            if piece.fixed:
                parent.append(_as_read(piece))
            elif piece.text:
                parent.extend(self._new_runs(piece, proofing))
        self._renumber_changes(paragraph)
        self._unbind([*paragraph.iterancestors(f"{self._space}sdt"), *holders.controls()])
        if (proofing.right_to_left or proofing.turned) and local_name(paragraph) == "p":
            properties = first_child(paragraph, f"{self._space}pPr")
            self._set(
                properties, "bidi", _AFTER_DIRECTION, **({} if proofing.right_to_left else {"val": "0"})
            )

    def _new_runs(self, piece: Piece, proofing: Proofing) -> Iterator[Element]:
        """Latin words among those of a complex script need runs of their own, or Word turns their order."""
        text = legal(piece.text)
        for number, stretch in enumerate(_LATIN.split(text) if proofing.complex else [text]):
            if not stretch:
                continue
            key = piece.look, proofing.complex and number % 2 == 0
            if key not in self._blank_runs:
                self._blank_runs[key] = self._blank_run(piece, proofing, in_script=key[1])
            run = copy(self._blank_runs[key])
            run[-1].text, *rest = stretch.split(NO_BREAK_HYPHEN)
            for after_hyphen in rest:
                etree.SubElement(run, f"{self._space}noBreakHyphen")
                etree.SubElement(run, f"{self._space}t", {XML_SPACE: "preserve"}).text = after_hyphen
            yield run

    def _blank_run(self, piece: Piece, proofing: Proofing, in_script: bool) -> Element:
        assert piece.run is not None
        space = self._space
        run = _formatted_like(piece.run)
        properties = first_child(run, f"{space}rPr")
        properties[:] = [s for s in properties if local_name(s) not in ("noProof", "rtl", "cs")]
        if in_script:
            self._set(properties, "rtl" if proofing.right_to_left else "cs", _AFTER_SCRIPT)
            for name in _FOR_COMPLEX_SCRIPTS:
                setting = properties.find(space + name)
                if setting is not None and properties.find(f"{space}{name}Cs") is None:
                    twin = copy(setting)
                    twin.tag += "Cs"
                    setting.addnext(twin)
        slot = "bidi" if proofing.complex else "eastAsia" if proofing.east_asian else "val"
        self._set(properties, "lang", _AFTER_LANGUAGE, **{slot: proofing.tag})
        etree.SubElement(run, f"{space}t", {XML_SPACE: "preserve"})
        return run

    def _set(self, properties: Element, name: str, followers: Sequence[str], **values: str) -> None:
        space = self._space
        properties[:] = [setting for setting in properties if setting.tag != space + name]
        later = (
            at for at, s in enumerate(properties) if local_name(s) in followers or space not in str(s.tag)
        )
        setting = properties.makeelement(space + name, {space + key: value for key, value in values.items()})
        properties.insert(next(later, len(properties)), setting)

    def _with_ranges_in_order(self, pieces: list[Piece]) -> list[Piece]:
        """A bookmark or comment whose ends lie in different tags may have had them exchanged."""
        ends: dict[tuple[str, str | None], int] = {}
        for at, piece in enumerate(pieces):
            if piece.fixed and piece.run is None and (mark := _RANGE_MARK.fullmatch(local_name(piece.node))):
                key = mark[1], piece.node.get(f"{self._space}id")
                if mark[2] == "End":
                    ends[key] = at
                elif key in ends:
                    end = pieces[ends[key]]
                    pieces[ends[key]], pieces[at] = (
                        end._replace(node=piece.node),
                        piece._replace(node=end.node),
                    )
        return pieces

    def _renumber_changes(self, paragraph: Element) -> None:
        """A tracked change that translation has cut in two needs a second id."""
        space, seen = self._space, set()
        for change in paragraph.iter(f"{space}ins", f"{space}moveTo", f"{space}rPrChange"):
            if next(change.iterancestors(paragraph.tag)) is paragraph:
                if change.get(f"{space}id") in seen:
                    change.set(f"{space}id", str(next(self._ids)))
                seen.add(change.get(f"{space}id"))

    def _unbind(self, controls: Iterable[Element]) -> None:
        """Word would fill a bound control with the source text again."""
        for control in controls:
            for properties in control.iterchildren(f"{self._space}sdtPr"):
                etree.strip_elements(properties, "{*}dataBinding")


class _Holders:
    """Empties a paragraph and the elements that hold its runs, and puts those back as they are needed."""

    def __init__(self, paragraph: Element, pieces: Sequence[Piece]) -> None:
        holders = dict.fromkeys(holder for piece in pieces if piece.within for holder in _elements(piece))
        for holder in (paragraph, *holders):
            for child in list(holder):
                if local_name(child) not in PROPERTIES:
                    holder.remove(child)
        self._blanks = {holder: deepcopy(_outer(holder)) for holder in holders}
        self._used: set[Element] = set()
        self._path: list[Element] = []
        self._parents = [paragraph]

    def entered(self, piece: Piece) -> Element:
        """The element to add it to."""
        if piece.within or self._path:
            path = _elements(piece)
            shared = shared_length(self._path, path)
            self._path, self._parents[shared + 1 :] = path, []
            for holder in path[shared:]:
                fresh = self._second(holder) if holder in self._used else holder
                self._used.add(holder)
                self._parents[-1].append(_outer(fresh))
                self._parents.append(fresh)
        return self._parents[-1]

    def controls(self) -> list[Element]:
        return [_outer(holder) for holder in self._blanks if local_name(holder) == "sdtContent"]

    def _second(self, holder: Element) -> Element:
        second = deepcopy(self._blanks[holder])
        etree.strip_elements(second, "{*}id", "{*}dataBinding")
        return next(second.iter(holder.tag))


def _elements(piece: Piece) -> list[Element]:
    return [holder for holder in piece.within if isinstance(holder, Element)]


def _outer(holder: Element) -> Element:
    parent = holder.getparent()
    return parent if parent is not None and local_name(holder) == "sdtContent" else holder


def _as_read(piece: Piece) -> Element:
    """In its own run if it had that to itself."""
    if piece.run is None:
        return piece.node
    if all(part is piece.node or local_name(part) == "rPr" for part in piece.run):
        return piece.run
    run = _formatted_like(piece.run)
    run.append(piece.node)
    return run


def _formatted_like(model: Element) -> Element:
    run = model.makeelement(model.tag, nsmap={model.prefix: etree.QName(model).namespace})
    run.extend(deepcopy(first) for first in islice(model, 1) if local_name(first) == "rPr")
    return run
