"""Translations in TSV, CSV and XLSX tables with a column for each language."""

import codecs
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from pathlib import Path

from dragoman.errors import DragomanError
from dragoman.formats.documents.opening import suffix_of
from dragoman.formats.files import encode_lines, write_atomically
from dragoman.formats.headings import Header, find_header, implied_header, language_heading
from dragoman.formats.rows import SAMPLE_ROWS, Row, delimited_lines, read_sheets
from dragoman.formats.units import Unit
from dragoman.progress import Progress

_KEY_HEADINGS = ("key", "id", "tuid", "context")


def read_table(path: Path, pair: tuple[str, str] | None, progress: Progress) -> Iterator[Unit]:
    """The units, in the languages of the header, or else of the file's name, or else of `pair`."""
    sheets = read_sheets(path)
    samples = {name: sample for name, rows in sheets.items() if (sample := list(islice(rows, SAMPLE_ROWS)))}
    headers = {name: find_header(sample, path, pair, progress) for name, sample in samples.items()}
    for name, sample in samples.items():
        if headers[name] or not any(headers.values()):
            header = headers[name] or implied_header(sample, path, pair)
            yield from _units(chain(sample, sheets[name]), header, path, progress)
        else:
            progress.note(f"{path}: ignored the sheet {name!r}, which has no header of languages")


def write_table(
    path: Path, languages: Sequence[str], units: Sequence[Unit], before: Mapping[str, Iterable[object]] = {}
) -> None:
    """The columns in `before`, then the units' keys if they have any, then a column for each language."""
    columns = {heading: list(cells) for heading, cells in before.items()}
    if any(unit.context for unit in units):
        columns["key"] = [unit.context for unit in units]
    for language in languages:
        columns[language_heading(language)] = [unit.texts.get(language, "") for unit in units]
    delimiter = "," if suffix_of(path) == ".csv" else "\t"
    with write_atomically(path) as stream:
        if delimiter == ",":
            stream.write(codecs.BOM_UTF8)  # without it, spreadsheets assume a legacy encoding
        for line in delimited_lines(list(columns), list(zip(*columns.values(), strict=True)), delimiter):
            stream.write(encode_lines(line))


def _units(rows: Iterable[Row], header: Header, path: Path, progress: Progress) -> Iterator[Unit]:
    language, columns = Counter(header.languages.values()).most_common(1)[0]
    if columns > 1:
        raise DragomanError(f"two columns are in {language}; remove or rename one", path, header.line)
    key, origin = _key_column(header, path, progress), path.name
    for row in rows:
        if row.line > header.line:
            cells = header.cells_of(row, path)
            texts = {language: cells[column] for column, language in header.languages.items()}
            if any(texts.values()):
                yield Unit(texts, origin, row.line, "", "" if key is None else cells[key])


def _key_column(header: Header, path: Path, progress: Progress) -> int | None:
    ignored = {cell.lower(): at for at, cell in enumerate(header.headings) if at not in header.languages}
    key = next((ignored.pop(name) for name in _KEY_HEADINGS if name in ignored), None)
    if names := ", ".join(header.headings[at] for name, at in ignored.items() if name):
        progress.note(f"{path}: ignored the columns that are not languages: {names}")
    return key
