"""A workbook's tables. Each repeats the text of its header cells, and Excel refuses it if they differ."""

from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from lxml.etree import _Element as Element

from dragoman.formats.documents.office.formulas import formulas_in, with_columns_renamed
from dragoman.formats.documents.office.package import Package
from dragoman.formats.documents.office.sheet_texts import set_string
from dragoman.formats.documents.office.texts import escaped, unescaped
from dragoman.formats.documents.office.workbook import Sheet, Workbook, position, string_text

_LONGEST_NAME = 250  # Excel takes 255 characters, and a number may have to be added


class _Link(NamedTuple):
    """A column's attribute, and the cell's string that it repeats."""

    part: str
    column: Element
    attribute: str
    string: Element
    old: str


class Tables:
    def __init__(self, package: Package, workbook: Workbook) -> None:
        self._package = package
        self._links = [link for sheet in workbook.sheets for link in self._read(workbook, sheet)]

    def follow_cells(self, formula_parts: list[str]) -> None:
        """Renames the columns whose headers have changed, and the references to them, as Excel would."""
        self._make_names_usable()
        names: dict[tuple[str, str], str] = {}
        for link in self._links:
            if (new := string_text(link.string)) != link.old:
                if link.attribute == "name":
                    old = unescaped(link.column.get("name", "")).casefold()
                    table = self._package.root(link.part).get("displayName", "").casefold()
                    names[table, old] = escaped(new)
                link.column.set(link.attribute, escaped(new).replace("\n", "_x000a_"))
                self._package.touch(link.part)
        for part in formula_parts if names else ():
            self._rename_references(part, names)

    def _rename_references(self, part: str, names: dict[tuple[str, str], str]) -> None:
        tables = [self._package.root(table) for table in self._package.related(part, "table")]
        for formula in formulas_in(self._package.root(part)):
            if "[" in (old := formula.text or ""):
                formula.text = with_columns_renamed(old, _home(formula, tables), names)
                if formula.text != old:
                    self._package.touch(part)

    def _read(self, workbook: Workbook, sheet: Sheet) -> Iterator[_Link]:
        parts = self._package.related(sheet.part, "table")
        wanted = {
            at: (part, column, name)
            for part in parts
            for at, column, name in _repeats(self._package.root(part))
        }
        for cell in workbook.cells(sheet) if wanted else ():
            if cell.string is not None and (cell.row, cell.column) in wanted:
                yield _Link(*wanted[cell.row, cell.column], cell.string, string_text(cell.string))

    def _make_names_usable(self) -> None:
        """Two headers of a table may have got the same translation."""
        headers = [link for link in self._links if link.attribute == "name"]
        everywhere = {string_text(link.string).casefold() for link in headers}
        taken: set[tuple[str, str]] = set()
        for link in sorted(headers, key=lambda link: string_text(link.string) != link.old):
            name = string_text(link.string)
            clashes = (link.part, name.casefold()) in taken
            if name != link.old and (clashes or not 0 < len(name) <= _LONGEST_NAME):
                stem = name[:_LONGEST_NAME] or link.old
                name = next(new for n in count(2) if (new := f"{stem} {n}").casefold() not in everywhere)
                everywhere.add(name.casefold())
                set_string(link.string, name)
            taken.add((link.part, name.casefold()))


def _repeats(table: Element) -> Iterator[tuple[tuple[int, int], Element, str]]:
    """The position of each cell whose text a column repeats, that column, and its attribute."""
    top, left, bottom, _ = _edges(table)
    for number, column in enumerate(table.iterfind("{*}tableColumns/{*}tableColumn"), left):
        if table.get("headerRowCount") != "0":
            yield (top, number), column, "name"
        if table.get("totalsRowCount", "0") != "0" and column.get("totalsRowLabel"):
            yield (bottom, number), column, "totalsRowLabel"


def _home(formula: Element, tables: list[Element]) -> str:
    """The name of the table that it belongs to, if any."""
    for cell in formula.iterancestors("{*}c"):
        row, column = position(cell.get("r", "")) or (0, 0)
        for table in tables:
            top, left, bottom, right = _edges(table)
            if top <= row <= bottom and left <= column <= right:
                return table.get("displayName", "")
    return formula.getroottree().getroot().get("displayName", "")


def _edges(table: Element) -> tuple[int, int, int, int]:
    corners = table.get("ref", "").split(":")
    return (*(position(corners[0]) or (0, 0)), *(position(corners[-1]) or (0, 0)))
