"""A translation dictionary as a table, TSV, CSV or JSON."""

import csv
import io
import json
from collections.abc import Callable
from functools import partial
from pathlib import Path

from rich.cells import cell_len

from dragoman.errors import require_choice
from dragoman.formats.arrays import as_json
from dragoman.formats.files import plain_name
from dragoman.formats.rows import FORMULA_STARTS
from dragoman.model.dictionary import Dictionary, Entry
from dragoman.views.text import visible

_WIDEST_COLUMN = 30  # one freak word must not push every line apart


def layout_of(format: str | None, output: Path) -> Callable[[Dictionary], str]:
    """Without a format, the output's suffix decides."""
    layouts: dict[str, Callable[[Dictionary], str]] = {
        "table": _as_table,
        "tsv": partial(_delimited, "\t"),
        "csv": partial(_delimited, ","),
        "json": _as_json,
    }
    suffix = Path(plain_name(output)).suffix.lower()[1:]
    format = format or (suffix if suffix in layouts else "table")
    require_choice("format", format, layouts)
    if format == suffix == "csv":  # spreadsheets need the byte order mark, and pipes do not
        return lambda dictionary: "\ufeff" + layouts["csv"](dictionary)
    return layouts[format]


def _heading(dictionary: Dictionary) -> list[str]:
    source, target = dictionary.source, dictionary.target
    return [source, target, "count", f"p({target}|{source})", f"p({source}|{target})"]


def _cells(entry: Entry, digits: int) -> list[str]:
    chances = (f"{chance:.{digits}f}" for chance in (entry.probability, entry.inverse_probability))
    return [_one_line(entry.source), _one_line(entry.target), str(entry.count), *chances]


def _one_line(text: str) -> str:
    return visible(" ".join(text.split()))


def _as_table(dictionary: Dictionary) -> str:
    rows = [_heading(dictionary), *(_cells(entry, 3) for entry in dictionary.entries)]
    widths = [min(max(map(cell_len, column)), _WIDEST_COLUMN) for column in zip(*rows, strict=True)]
    lines = []
    for row, examples in zip(rows, [[], *(entry.examples for entry in dictionary.entries)], strict=True):
        words = (cell + " " * (width - cell_len(cell)) for cell, width in zip(row[:2], widths, strict=False))
        lines.append("  ".join([*words, *map(str.rjust, row[2:], widths[2:])]))
        for example in examples:
            lines += [f"    {_one_line(example.source)}", f"    → {_one_line(example.target)}"]
    return "\n".join([*lines, ""])


def _delimited(delimiter: str, dictionary: Dictionary) -> str:
    most = max((len(entry.examples) for entry in dictionary.entries), default=0)
    languages = dictionary.source, dictionary.target
    heading = _heading(dictionary) + [f"example {n + 1} in {tag}" for n in range(most) for tag in languages]
    text = io.StringIO()
    writer = csv.writer(text, delimiter=delimiter, lineterminator="\n")
    writer.writerow(heading)
    for entry in dictionary.entries:
        cells = _cells(entry, 6) + [_one_line(side) for example in entry.examples for side in example[:2]]
        # A spreadsheet takes what follows an apostrophe as text.
        inert = ["'" * cell.startswith(FORMULA_STARTS) + cell for cell in cells]
        writer.writerow(inert + [""] * (len(heading) - len(cells)))
    return text.getvalue()


def _as_json(dictionary: Dictionary) -> str:
    return json.dumps(as_json(dictionary), ensure_ascii=False, indent=2) + "\n"
