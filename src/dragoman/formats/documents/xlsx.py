"""Excel workbooks."""

from collections.abc import Iterator

from lxml.etree import _Element as Element

from dragoman.formats.documents.office.document import OfficeDocument
from dragoman.formats.documents.office.drawings import figure_texts, shape_texts
from dragoman.formats.documents.office.formulas import Needed
from dragoman.formats.documents.office.sheet_tables import Tables
from dragoman.formats.documents.office.sheet_texts import (
    note_texts,
    sheet_messages,
    string_as_text,
    thread_texts,
)
from dragoman.formats.documents.office.texts import Text, is_wording
from dragoman.formats.documents.office.workbook import Sheet, Workbook, column_letters, string_text
from dragoman.formats.xml import local_name

_BEFORE_CALCULATION = ("sheets", "functionGroups", "externalReferences", "definedNames")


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
