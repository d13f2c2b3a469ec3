"""The paragraphs of one part of a Word document, as pieces."""

from collections.abc import Hashable, Iterator
from pathlib import Path

from lxml.etree import _Element as Element

from dragoman.formats.documents.office.runs import Piece
from dragoman.formats.documents.office.word_fields import DEEPEST, Fields, is_worded, shown_by, too_deep
from dragoman.formats.xml import local_name, own_text

NO_BREAK_HYPHEN = "\u2011"
# What a paragraph or a holder of runs says about itself.
PROPERTIES = frozenset(["pPr", "smartTagPr", "customXmlPr", "fldData"])
_HOLDERS = frozenset(["hyperlink", "ins", "moveTo", "smartTag", "customXml", "dir", "bdo"])
_REMOVALS = ("del", "moveFrom")
# These belong to the source's words, and go with them.
_TRANSIENT = frozenset(["proofErr", "lastRenderedPageBreak", "softHyphen"])
_SHOWN = {"br": "\n", "cr": "\n", "tab": "\t", "ptab": "\t", "sym": "\ufffc"}
_LANGUAGE = ("lang", "noProof", "rtl", "cs")
_SYMBOL_FONTS = frozenset(["Symbol", "Wingdings", "Wingdings 2", "Wingdings 3", "Webdings"])
_COMPUTED_CONTROLS = frozenset(["date", "checkbox", "citation", "equation"])


class Story:
    def __init__(self, root: Element, path: Path) -> None:
        self._root, self._path = root, path
        self.space = space = root.tag.rpartition("}")[0] + "}"
        self._run, self._text, self._properties = f"{space}r", f"{space}t", f"{space}rPr"
        self._language = {space + name for name in _LANGUAGE}
        self._fonts, self._hint = f"{space}rFonts", f"{space}hint"
        self._looks: dict[Hashable, int] = {(): 0}
        self._symbolic: set[int] = set()  # the looks in which a letter stands for a picture
        frozen = [
            *root.iter(*(space + name for name in _REMOVALS)),
            *filter(_is_computed, root.iter(f"{space}sdt")),
        ]
        self.frozen = {element for outer in frozen for element in outer.iter()}
        self._fields = Fields(root, space, self.frozen, path)

    def paragraphs(self) -> Iterator[tuple[Element, list[Piece]]]:
        """A text box comes after the paragraph that holds it. Runs given twice over count as paragraphs."""
        for paragraph in self._root.iter(f"{self.space}p", "{*}Choice", "{*}Fallback"):
            holds_runs = local_name(paragraph) == "p" or paragraph.find(self._run) is not None
            if holds_runs and paragraph not in self.frozen:
                pieces: list[Piece] = []
                self._read(paragraph, (), pieces)
                yield paragraph, self._fields.bound(pieces)

    def _read(self, parent: Element, within: tuple[Element, ...], pieces: list[Piece]) -> None:
        if len(within) > DEEPEST:
            raise too_deep(self._path)
        for child in parent:
            if child.tag == self._run:
                self._read_run(child, within, pieces)
            elif (name := local_name(child)) not in PROPERTIES and name not in _TRANSIENT:
                before = len(pieces)
                if (holder := self._holder(child, name)) is not None:
                    self._read(holder, (*within, holder), pieces)
                if len(pieces) == before:
                    pieces.append(Piece(self._shown(child, name), None, None, child, True, within))

    def _read_run(self, run: Element, within: tuple[Element, ...], pieces: list[Piece]) -> None:
        look = 0
        for child in run:
            if (tag := child.tag) == self._text:
                if text := own_text(child).replace("\xad", ""):
                    pieces.append(Piece(text, look, run, child, look in self._symbolic, within))
            elif tag == self._properties:
                look = self._look(child)
            elif (name := local_name(child)) == "noBreakHyphen":
                pieces.append(Piece(NO_BREAK_HYPHEN, look, run, child, False, within))
            elif name == "ruby":  # a guide to pronouncing the source
                for base in child.iterchildren("{*}rubyBase"):
                    self._read(base, within, pieces)
            elif name not in _TRANSIENT:
                pieces.append(Piece(_SHOWN.get(name, ""), look, run, child, True, within))

    def _look(self, properties: Element) -> int:
        """A number for each distinct formatting. Language and the like make no difference."""
        settings = []
        for setting in properties.iterdescendants():
            tag, values = setting.tag, setting.items()
            if tag == self._fonts:
                values = [(name, value) for name, value in values if name != self._hint]
            if tag not in self._language and (values or tag != self._fonts):
                settings.append((tag, *values))
        if (key := tuple(settings)) not in self._looks:
            self._looks[key] = len(self._looks)
            if any(font.get(f"{self.space}ascii") in _SYMBOL_FONTS for font in properties.iter(self._fonts)):
                self._symbolic.add(self._looks[key])
        return self._looks[key]

    def _holder(self, element: Element, name: str) -> Element | None:
        """Where its runs are, if they are to be translated."""
        if name == "sdt" and element not in self.frozen:
            return element.find(f"{self.space}sdtContent")
        if name == "fldSimple" and is_worded(element.get(f"{self.space}instr", ""), _all_text(element)):
            return element
        return element if name in _HOLDERS else None

    def _shown(self, element: Element, name: str) -> str:
        if name == "fldSimple":
            return shown_by(element.get(f"{self.space}instr", ""), _all_text(element))
        return _all_text(element) if name in ("sdt", "oMath", "oMathPara") else ""


def _is_computed(control: Element) -> bool:
    names = set(map(local_name, control.iterfind("{*}sdtPr/*")))
    return "showingPlcHdr" not in names and not names.isdisjoint(_COMPUTED_CONTROLS)


def _all_text(element: Element) -> str:
    return "".join(map(own_text, element.iter("{*}t")))
