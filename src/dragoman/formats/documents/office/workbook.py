"""The sheets of a workbook, their cells, and the strings that those hold."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from lxml.etree import _Element as Element

from dragoman.errors import DragomanError
from dragoman.formats.documents.office.package import Package
from dragoman.formats.documents.office.texts import unescaped
from dragoman.formats.xml import line_of, own_text

_ADDRESS = re.compile(r"\$?([A-Za-z]{1,3})\$?([0-9]{1,7})")


class Sheet(NamedTuple):
    name: str
    part: str
    visible: bool


class Cell(NamedTuple):
    row: int  # from 1, as is the column
    column: int
    element: Element
    string: Element | None  # shared or its own; the result of a formula is neither


class Workbook:
    def __init__(self, package: Package) -> None:
        self._package = package
        self.sheets = [
            Sheet(unescaped(entry.get("name", "")), part, entry.get("state", "visible") == "visible")
            for entry, part in package.listed("{*}sheets/{*}sheet")
        ]
        self.shared_part = next(iter(package.related(package.main, "sharedStrings")), "")
        strings = package.root(self.shared_part).iterchildren("{*}si") if self.shared_part else ()
        self._shared = {str(index): string for index, string in enumerate(strings)}

    def cells(self, sheet: Sheet) -> Iterator[Cell]:
        """Those that hold something. A row or cell with no address follows the one before it."""
        number = 0
        for row in self._package.root(sheet.part).iterfind("{*}sheetData/{*}row"):
            number, column = int(r) if re.fullmatch("[0-9]{1,7}", r := row.get("r", "")) else number + 1, 0
            for cell in row.iterchildren("{*}c"):
                number, column = position(cell.get("r", "")) or (number, column + 1)
                if len(cell):
                    yield Cell(number, column, cell, self._string(cell, sheet))

    def _string(self, cell: Element, sheet: Sheet) -> Element | None:
        if (kind := cell.get("t")) == "inlineStr":
            return cell.find("{*}is")
        if kind != "s" or not (index := cell.findtext("{*}v", "").strip()):
            return None
        if index not in self._shared:
            message = "this file is damaged (a cell's text is missing); save it again"
            raise DragomanError(message, self._package.path / sheet.part, line_of(cell))
        return self._shared[index]


def value_of(cell: Cell) -> str:
    """A number or a date is as it is stored, not as it is shown."""
    if cell.string is not None:
        return string_text(cell.string)
    value = unescaped(cell.element.findtext("{*}v", ""))
    return {"0": "FALSE", "1": "TRUE"}.get(value, value) if cell.element.get("t") == "b" else value


def string_text(string: Element) -> str:
    """Without its phonetic guides."""
    pieces = [*string.iterchildren("{*}t"), *string.iterfind("{*}r/{*}t")]
    return "".join(unescaped(own_text(piece)) for piece in pieces)


def position(address: str) -> tuple[int, int] | None:
    """The row and column of B7."""
    found = _ADDRESS.fullmatch(address)
    return (int(found[2]), _column_number(found[1])) if found else None


@lru_cache(maxsize=1024)
def _column_number(letters: str) -> int:
    return _column_number(letters[:-1]) * 26 + ord(letters[-1].upper()) - ord("A") + 1 if letters else 0


@lru_cache(maxsize=1024)
def column_letters(number: int) -> str:
    return column_letters((number - 1) // 26) + chr(ord("A") + (number - 1) % 26) if number else ""
