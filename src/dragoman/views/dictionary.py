"""A translation dictionary as a table, TSV, CSV, TBX or JSON."""

import json
from collections.abc import Callable
from functools import partial
from itertools import groupby
from pathlib import Path

from rich.cells import cell_len

from dragoman.errors import DragomanError, require_choice
from dragoman.formats.arrays import as_json
from dragoman.formats.documents.opening import suffix_of
from dragoman.formats.headings import language_heading
from dragoman.formats.rows import delimited_lines
from dragoman.model.dictionary import Dictionary, Entry
from dragoman.text.concepts import Concept
from dragoman.views.text import visible

_WIDEST_COLUMN = 30  # one freak word must not push every line apart


def layout_of(format: str | None, output: Path) -> Callable[[Dictionary], str]:
    """Without a format, the output's suffix decides."""
    layouts: dict[str, Callable[[Dictionary], str]] = {
        "table": _as_table,
        "tsv": partial(_delimited, "\t"),
        "csv": partial(_delimited, ","),
        "tbx": _as_tbx,
        "json": _as_json,
    }
    suffix = suffix_of(output)[1:]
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
    heading[:2] = map(language_heading, languages)
    rows = [
        _cells(entry, 6) + [_one_line(side) for example in entry.examples for side in example[:2]]
        for entry in dictionary.entries
    ]
    return "".join(
        delimited_lines(heading, [row + [""] * (len(heading) - len(row)) for row in rows], delimiter)
    )


def _as_tbx(dictionary: Dictionary) -> str:
    """A concept for each source, whose translations are its synonyms."""
    from dragoman.formats.tbx import tbx_bytes  # lxml costs start-up time

    if not dictionary.entries:
        raise DragomanError(
            "there are no entries, and a TBX file needs one; give more text, or lower --min-count"
        )
    concepts = []
    for source, group in groupby(dictionary.entries, lambda entry: _one_line(entry.source)):
        entries = list(group)
        terms = {
            dictionary.source: [source],
            dictionary.target: [_one_line(entry.target) for entry in entries],
        }
        concepts.append((Concept(terms), "\n".join(map(_evidence, entries))))
    return tbx_bytes(concepts, dictionary.source).decode()


def _evidence(entry: Entry) -> str:
    count = f"{entry.target}: {entry.count} in the corpus, {entry.probability:.0%} of uses"
    return "\n".join([count, *(f"{example.source} → {example.target}" for example in entry.examples)])


def _as_json(dictionary: Dictionary) -> str:
    return json.dumps(as_json(dictionary), ensure_ascii=False, indent=2) + "\n"
