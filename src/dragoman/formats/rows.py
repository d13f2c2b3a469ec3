"""Rows of cells in TSV, CSV and XLSX, as people and spreadsheets save them."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from dragoman.errors import DragomanError
from dragoman.formats.documents.opening import suffix_of
from dragoman.formats.files import read_bytes, read_text
from dragoman.text.languages import as_tag

SAMPLE_ROWS = 30
_SAMPLE_CHARACTERS = 1 << 16
_QUOTED_CELL = re.compile(r'(?<![^\t\n])"((?:[^"]++|"")*+)"(?![^\t\n])')
_TSV_CELL = re.compile(_QUOTED_CELL.pattern + r"|[^\t\n]*")
_QUOTED_HEADER = re.compile(r'"[\w ()-]+"(\t"[\w ()-]+")+\n')
_NEEDS_QUOTES = re.compile(r'["\t\r\n]|^ ')
_FORMULA_STARTS = tuple("=+-@＝＋－＠")


class Row(NamedTuple):
    line: int
    cells: list[str]


def is_workbook(path: Path) -> bool:
    return suffix_of(path) in (".xlsx", ".xlsm")


def read_sheets(path: Path) -> dict[str, Iterator[Row]]:
    """The rows that hold anything, by the name of their sheet. A text file is one sheet."""
    if not is_workbook(path):
        return {"": text_rows(read_text(path), path)}
    from dragoman.formats.documents.office.sheet_rows import sheet_rows

    return {name: _filled(rows) for name, rows in sheet_rows(read_bytes(path), path)}


def text_rows(text: str, path: Path) -> Iterator[Row]:
    text = text.replace("\r\n" if "\n" in text else "\r", "\n")
    if stated := re.match(r'(?i)"?sep=(.)"?[,;\t]*(?=\n)', text):
        delimiter, text = stated[1], text[stated.end() :]
    else:
        delimiter = _delimiter(text[:_SAMPLE_CHARACTERS], path)
    return _filled(_tab_records(text) if delimiter == "\t" else _csv_records(text, delimiter, path))


def delimited_lines(
    headings: Sequence[str], rows: Sequence[Sequence[object]], delimiter: str
) -> Iterator[str]:
    # Quotes around the headings tell a reader of TSV that those around tabs and line breaks are meant.
    broken = any("\t" in cell or "\n" in cell for cells in rows for cell in map(str, cells))
    yield delimiter.join(f'"{name}"' if broken else name for name in headings) + "\n"
    for row in rows:
        yield delimiter.join(_cell(value, delimiter) for value in row) + "\n"


def _cell(value: object, delimiter: str) -> str:
    """A space keeps a spreadsheet from running a formula. Unlike an apostrophe, it is gone when read back."""
    if not isinstance(value, str):
        return f"{value:.4f}" if isinstance(value, float) else str(value)
    text = value.strip()
    text = " " * text.startswith(_FORMULA_STARTS) + text
    # Where the semicolon is the list separator, spreadsheets split a CSV there.
    if _NEEDS_QUOTES.search(text) or (delimiter == "," and ("," in text or ";" in text)):
        return '"' + text.replace('"', '""') + '"'
    return text


def _filled(records: Iterable[tuple[int, list[str]]]) -> Iterator[Row]:
    for line, cells in records:
        if any(cells := [cell.strip() for cell in cells]):
            yield Row(line, cells)


def _delimiter(sample: str, path: Path) -> str:
    """The one that splits off a header, or else most rows alike. Text seldom holds the earlier ones."""
    if "\t" in sample and suffix_of(path) != ".csv":
        return "\t"

    def merit(delimiter: str) -> tuple[bool, int]:
        rows = list(islice(csv.reader(io.StringIO(sample, newline=""), delimiter=delimiter), SAMPLE_ROWS))
        first = next((row for row in rows if len(row) > 1), [])
        widths = Counter(len(row) for row in rows if len(row) > 1)
        return sum(bool(as_tag(cell)) for cell in first) > 1, max(widths.values(), default=0)

    return max("\t;,", key=merit)


def _csv_records(text: str, delimiter: str, path: Path) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(
        io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True, strict=True
    )
    line = 1
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
    except csv.Error:
        message = 'a quote is not closed where its cell ends; put the cell in quotes and write "" for each "'
        raise DragomanError(message, path, line) from None


def _tab_records(text: str) -> Iterator[tuple[int, list[str]]]:
    """Scripts write TSV with no quoting and spreadsheets with it, so a quote is text unless it fits."""
    lines = text.split("\n")
    counts = Counter(line.count("\t") for line in lines[:1000] if "\t" in line)
    tabs = max(counts, key=lambda count: (counts[count], count), default=0)
    # A spreadsheet would have quoted a cell with a quote in it.
    quotes_are_text = '"' in text and '"' in _QUOTED_CELL.sub("", text)
    all_quoted = not quotes_are_text and _QUOTED_HEADER.match(text)  # so no quote is a stray one
    index = offset = 0
    while index < len(lines):
        line = lines[index]
        cells, end = line.split("\t"), offset + len(line)
        if line.startswith('"') or '\t"' in line:
            quoted, quoted_end = _quoted_cells(text, offset, quotes_are_text)
            # Lines that hold more tabs than one row are rows of their own, between stray quotes.
            fits = len(quoted) > tabs if quoted_end == end else text.count("\t", offset, quoted_end) <= tabs
            if fits or all_quoted:
                cells, end = quoted, quoted_end
        yield index + 1, cells
        index, offset = index + 1 + text.count("\n", offset, end), end + 1


def _quoted_cells(text: str, offset: int, quotes_are_text: bool) -> tuple[list[str], int]:
    """The cells of the row at `offset` as a spreadsheet reads them, and where the row ends."""
    cells = []
    while cell := _TSV_CELL.match(text, offset):
        inner = cell[1]
        is_quoted = inner is not None and (not quotes_are_text or re.search('["\t\n]', inner))
        cells.append(inner.replace('""', '"') if is_quoted else cell[0])
        offset = cell.end() + 1
        if not text.startswith("\t", cell.end()):
            break
    return cells, offset - 1
