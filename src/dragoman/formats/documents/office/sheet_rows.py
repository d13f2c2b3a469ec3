"""A workbook as tables of plain values."""

from pathlib import Path

from dragoman.errors import DragomanError
from dragoman.formats.documents.office.package import Package
from dragoman.formats.documents.office.workbook import Workbook, value_of
from dragoman.formats.files import AnyPath

MOST_CELLS = 50_000_000  # with the blanks between them

Rows = list[tuple[int, list[str]]]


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
