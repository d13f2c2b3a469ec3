"""Excel workbooks."""

from collections.abc import Iterator
from pathlib import Path

from lxml.etree import _Element as Element

from dragoman.errors import DragomanError
from dragoman.formats.documents.office.document import OfficeDocument
from dragoman.formats.documents.office.drawings import figure_texts, shape_texts
from dragoman.formats.documents.office.formulas import Needed
from dragoman.formats.documents.office.package import Package
from dragoman.formats.documents.office.sheet_tables import Tables
from dragoman.formats.documents.office.sheet_texts import (
    note_texts,
    sheet_messages,
    string_as_text,
    thread_texts,
)
from dragoman.formats.documents.office.texts import Text, is_wording
from dragoman.formats.documents.office.workbook import Sheet, Workbook, column_letters, string_text, value_of
from dragoman.formats.files import AnyPath
from dragoman.formats.xml import local_name

MOST_CELLS = 50_000_000  # with the blanks between them
_BEFORE_CALCULATION = ("sheets", "functionGroups", "externalReferences", "definedNames")

Rows = list[tuple[int, list[str]]]


class Xlsx(OfficeDocument):
    format = "xlsx"

    def _read(self) -> Iterator[Text]:
        package = self._package
        self._workbook = Workbook(package)
        self._tables = Tables(package, self._workbook)
        self._strings: dict[Element, Text | None] = {}
        sheets = [sheet.part for sheet in self._workbook.sheets]
        tables = [table for sheet in sheets for table in package.related(sheet, "table")]
        self._formula_parts = [package.main, *sheets, *tables]
        sources = package.related(package.main, "pivotCacheDefinition")
        sources += [query for table in tables for query in package.related(table, "queryTable")]
        self._needed = Needed([package.root(part) for part in (*self._formula_parts, *sources)])
        for sheet in self._workbook.sheets:
            yield from self._cells(sheet)
            yield from self._around_cells(sheet)

    def _cells(self, sheet: Sheet) -> Iterator[Text]:
        """A string that several cells share is read in each, and written through the first."""
        for row, column, cell, string in self._workbook.cells(sheet):
            if string is None:
                continue
            place = f"{sheet.name}, cell {column_letters(column)}{row}"
            if string in self._strings:
                if known := self._strings[string]:
                    yield Text(known.content, place, known.part, None)
            elif is_wording(words := string_text(string)):
                part = self._workbook.shared_part if cell.get("t") == "s" else sheet.part
                text = self._strings[string] = string_as_text(string, place, part)
                yield text._replace(write=None, needed=True) if words in self._needed else text
            else:
                self._strings[string] = None

    def _around_cells(self, sheet: Sheet) -> Iterator[Text]:
        package = self._package
        for kind, read in (("threadedComment", thread_texts), ("comments", note_texts)):
            for part in package.first_met(package.related(sheet.part, kind)):
                yield from read(package.root(part), sheet.name, part)
        for part in package.first_met(package.related(sheet.part, "drawing")):
            yield from shape_texts(package, part, f"{sheet.name}, drawing")
            yield from figure_texts(package, part, sheet.name, self._needed)
        yield from sheet_messages(package.root(sheet.part), sheet.name, sheet.part)

    def _finish(self) -> None:
        package = self._package
        self._tables.follow_cells(self._formula_parts)
        results = (package.root(sheet.part).find(".//{*}c[@t='str']") for sheet in self._workbook.sheets)
        if package.is_changed and any(result is not None for result in results):
            _ask_for_calculation(package.root(package.main))
            package.touch(package.main)


def _ask_for_calculation(workbook: Element) -> None:
    """The stored result of a formula may quote a cell's source text."""
    if (settings := workbook.find("{*}calcPr")) is None:
        settings = workbook.makeelement(workbook.tag.removesuffix("workbook") + "calcPr")
        [child for child in workbook if local_name(child) in _BEFORE_CALCULATION][-1].addnext(settings)
    settings.set("fullCalcOnLoad", "1")


def sheet_rows(data: bytes, path: AnyPath) -> list[tuple[str, Rows]]:
    """The name of each visible sheet, and its rows that hold something: their numbers and cells.

    The rows of a sheet are equally long and start at column A. A formula gives its last result.
    """
    workbook = Workbook(Package(data, Path(path), "xlsx"))
    sheets, size = [], 0
    for sheet in (sheet for sheet in workbook.sheets if sheet.visible):
        rows: dict[int, dict[int, str]] = {}
        for cell in workbook.cells(sheet):
            if value := value_of(cell):
                rows.setdefault(cell.row, {})[cell.column] = value
        columns = range(1, max(map(max, rows.values()), default=0) + 1)
        if (size := size + len(rows) * len(columns)) > MOST_CELLS:
            raise DragomanError(
                f"its sheets span more than {MOST_CELLS:,} cells, which is the limit; split it", path
            )
        sheets.append(
            (sheet.name, [(number, [row.get(c, "") for c in columns]) for number, row in rows.items()])
        )
    return sheets
