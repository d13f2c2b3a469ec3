"""TSV and CSV tables with a column for each language, as people and spreadsheets save them."""

import codecs
import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from dragoman.errors import DragomanError
from dragoman.formats.files import encode_lines, plain_name, read_text, write_atomically
from dragoman.formats.lines import column_languages, language_code, pair_of
from dragoman.formats.units import Unit
from dragoman.progress import Progress
from dragoman.text.languages import as_tag, family

_SAMPLE_ROWS = 30
_SAMPLE_CHARACTERS = 1 << 16
_SOURCE = re.compile(r"(source|src|original)([ _-]?(text|term|segment|sentence|string))?")
_TARGET = re.compile(r"(target|tgt|trg|translation)([ _-]?(text|term|segment|sentence|string))?")
_KEY_HEADINGS = ("key", "id", "tuid", "context")
# Known not to be languages, which spares loading every native name.
_USUAL_EXTRA = re.compile(
    r"(key|tuid|context|comment|note|status|domain|definition|date|reason|language|origin|line|score)s?"
)
_ALSO_NUMBERING = ("id", "no")  # Indonesian and Norwegian, or an identifier and a number
_IDENTIFIER = re.compile(r"\S*(\d|_|\w[./:]\w|[a-z][A-Z])\S*")
_QUOTED_CELL = re.compile(r'(?<![^\t\n])"((?:[^"]++|"")*+)"(?![^\t\n])')
_TSV_CELL = re.compile(_QUOTED_CELL.pattern + r"|[^\t\n]*")
_QUOTED_HEADER = re.compile(r'"[\w ()-]+"(\t"[\w ()-]+")+\n')
_NEEDS_QUOTES = re.compile(r'["\t\r\n]|^ ')
FORMULA_STARTS = tuple("=+-@＝＋－＠")


class _Row(NamedTuple):
    line: int
    cells: list[str]


class _Layout(NamedTuple):
    columns: dict[str, int]  # by language
    width: int
    start: int  # the first line of data
    key: int | None = None


def read_table(path: Path, pair: tuple[str, str] | None, progress: Progress) -> Iterator[Unit]:
    """The units, in the languages of the header, or else of the file's name, or else of `pair`."""
    rows = _rows(read_text(path), path)
    sample = list(islice(rows, _SAMPLE_ROWS))
    if not sample:
        return
    columns, width, start, key = _layout(sample, path, pair, progress)
    origin = path.name
    for line, cells in chain(sample, rows):
        if line < start:
            continue
        if any(cells[width:]):
            message = f"more than {width} cells in this row; put quotes around text that holds the separator"
            raise DragomanError(message, path, line)
        cells += [""] * (width - len(cells))
        texts = {language: cells[column] for language, column in columns.items()}
        if any(texts.values()):
            yield Unit(texts, origin, line, "", "" if key is None else cells[key])


def write_table(
    path: Path, languages: Sequence[str], units: Sequence[Unit], before: Mapping[str, Iterable[object]] = {}
) -> None:
    """The columns in `before`, then the units' keys if they have any, then a column for each language."""
    columns = {heading: list(cells) for heading, cells in before.items()}
    if any(unit.context for unit in units):
        columns["key"] = [unit.context for unit in units]
    for language in languages:
        columns[_language_heading(language)] = [unit.texts.get(language, "") for unit in units]
    delimiter = "," if plain_name(path).lower().endswith(".csv") else "\t"
    # Quotes around the headings tell a reader of TSV that those around tabs and line breaks are meant.
    broken = any("\t" in cell or "\n" in cell for cells in columns.values() for cell in map(str, cells))
    with write_atomically(path) as stream:
        if delimiter == ",":
            stream.write(codecs.BOM_UTF8)  # without it, spreadsheets assume a legacy encoding
        stream.write(encode_lines(delimiter.join(f'"{name}"' if broken else name for name in columns) + "\n"))
        for row in zip(*columns.values(), strict=True):
            stream.write(encode_lines(delimiter.join(_cell(value, delimiter) for value in row) + "\n"))


def _cell(value: object, delimiter: str) -> str:
    """A space keeps a spreadsheet from running a formula. Unlike an apostrophe, it is gone when read back."""
    if not isinstance(value, str):
        return f"{value:.4f}" if isinstance(value, float) else str(value)
    text = value.strip()
    text = " " * text.startswith(FORMULA_STARTS) + text
    # Where the semicolon is the list separator, spreadsheets split a CSV there.
    if _NEEDS_QUOTES.search(text) or (delimiter == "," and ("," in text or ";" in text)):
        return '"' + text.replace('"', '""') + '"'
    return text


def _language_heading(tag: str) -> str:
    """The tag, unless it could pass for an ordinary word."""
    if len(tag) != 3 and tag not in _ALSO_NUMBERING:
        return tag
    names = (name for name, named in _english_names().items() if named == tag and name.isalpha())
    return next((name.title() for name in names if len(name) > 3), f"{tag} ({tag})")


def _rows(text: str, path: Path) -> Iterator[_Row]:
    """The rows that hold anything."""
    text = text.replace("\r\n" if "\n" in text else "\r", "\n")
    if stated := re.match(r'(?i)"?sep=(.)"?[,;\t]*(?=\n)', text):
        delimiter, text = stated[1], text[stated.end() :]
    else:
        delimiter = _delimiter(text[:_SAMPLE_CHARACTERS], path)
    for line, cells in _tab_records(text) if delimiter == "\t" else _csv_records(text, delimiter, path):
        if any(cells := [cell.strip() for cell in cells]):
            yield _Row(line, cells)


def _delimiter(sample: str, path: Path) -> str:
    """The one that splits off a header, or else most rows alike. Text seldom holds the earlier ones."""
    if "\t" in sample and not plain_name(path).lower().endswith(".csv"):
        return "\t"

    def merit(delimiter: str) -> tuple[bool, int]:
        rows = list(islice(csv.reader(io.StringIO(sample, newline=""), delimiter=delimiter), _SAMPLE_ROWS))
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


def _layout(sample: list[_Row], path: Path, pair: tuple[str, str] | None, progress: Progress) -> _Layout:
    widest = 1
    for index, (line, cells) in enumerate(sample):
        filled = sum(map(bool, cells))
        # Anywhere else, a row such as "it, es" is an entry in a glossary.
        may_be_header = filled > widest or (filled > 1 and line > sample[index - 1].line + 1)
        widest = max(widest, filled)
        if may_be_header and (columns := _header_columns(sample[index:], path, pair)):
            if index:
                progress.note(f"{path}: the header is in line {line}; the text above it was ignored")
            ignored = {cell.lower(): at for at, cell in enumerate(cells) if at not in columns.values()}
            key = next((ignored.pop(name) for name in _KEY_HEADINGS if name in ignored), None)
            if names := ", ".join(cells[at] for at in ignored.values() if cells[at]):
                progress.note(f"{path}: ignored the columns that are not languages: {names}")
            return _Layout(columns, len(cells), line + 1, key)
    return _headerless_layout(sample, path, pair)


def _headerless_layout(sample: list[_Row], path: Path, pair: tuple[str, str] | None) -> _Layout:
    used = sorted({at for row in sample for at, cell in enumerate(row.cells) if cell})
    if len(used) > 2 or all(len(row.cells) < 2 for row in sample):
        line = next((row.line for row in sample if sum(map(bool, row.cells)) > 2), sample[0].line)
        message = (
            f"{len(used)} column(s) and no header of languages; add one such as `en,de` as the first row"
        )
        raise DragomanError(message, path, line)
    used = used if len(used) == 2 else [0, 1]
    return _Layout(dict(zip(column_languages(path, pair), used, strict=True)), used[1] + 1, 1)


def _header_columns(rows: list[_Row], path: Path, pair: tuple[str, str] | None) -> dict[str, int]:
    """The column of each language if the first of `rows` is a header, and otherwise nothing."""
    line, cells = rows[0]
    headings = [cell.lower() for cell in cells]
    found = _language_columns(headings, rows[1:])
    named = pair_of(path)
    if _is_language_header(found, headings, named, pair):
        columns = {language: at for at, language in found.items()}
        if len(columns) < len(found):
            twice = Counter(found.values()).most_common(1)[0][0]
            raise DragomanError(f"two columns are in {twice}; remove or rename one", path, line)
        return columns
    roles = [at for role in (_SOURCE, _TARGET) for at, name in enumerate(headings) if role.fullmatch(name)]
    if len(roles) == 2 and _SOURCE.fullmatch(headings[roles[0]]) and _TARGET.fullmatch(headings[roles[1]]):
        return dict(zip(column_languages(path, pair), roles, strict=True))
    return {}


def _is_language_header(
    found: dict[int, str], headings: list[str], named: tuple[str, str] | None, pair: tuple[str, str] | None
) -> bool:
    """Short words are often codes too: "yes, oui" names two rare languages."""
    if len(set(found.values())) < 2:
        return False
    if set(map(family, found.values())) & set(map(family, named or ())) or set(found.values()) == set(
        pair or ()
    ):
        return True
    common = [at for at, tag in found.items() if len(tag) == 2 or len(headings[at]) > 3]
    if named:
        return len(common) > 2
    if len(common) != 1:
        return bool(common)
    # One common language vouches for a rare one beside it, unless the user expects two others.
    heading, language = headings[common[0]], family(found[common[0]])
    return len(heading) != 3 and heading != "no" and (not pair or language in map(family, pair))


def _language_columns(headings: list[str], data: list[_Row]) -> dict[int, str]:
    found = {at: tag for at, heading in enumerate(headings) if (tag := _heading_language(heading))}
    for at in [at for at in found if headings[at] in _ALSO_NUMBERING]:
        values = [row.cells[at] for row in data if row.cells[at:] and row.cells[at]]
        identifiers = sum(bool(_IDENTIFIER.fullmatch(value)) for value in values)
        plain_keys = headings[at] == "id" and len(found) > 2 and not any(" " in value for value in values)
        if plain_keys or 2 * identifiers > len(values):
            del found[at]
    return found


def _heading_language(heading: str) -> str | None:
    """Reads de, pt_br, german, deutsch, english (us), portuguese (brazil) and source (en)."""
    name, _, detail = (part.strip(" )") for part in heading.partition("("))
    if _SOURCE.fullmatch(name) or _TARGET.fullmatch(name):
        return _heading_language(detail)
    if not name or _USUAL_EXTRA.fullmatch(name) or name.count(" ") > 1:
        return None
    language = language_code(name) or _english_names().get(name) or _native_names().get(name)
    if not language or not detail:
        return language
    if (tag := as_tag(detail)) and tag.partition("-")[0] == language:
        return tag
    return as_tag(f"{language}-{_subtag_names().get(detail, detail)}") or language


@cache
def _english_names() -> dict[str, str]:
    from babel import Locale

    names = {name.lower(): tag for code, name in Locale("en").languages.items() if (tag := as_tag(code))}
    return names | {"slovene": "sl", "farsi": "fa", "bengali": "bn"}


@cache
def _subtag_names() -> dict[str, str]:
    from babel import Locale

    english = Locale("en")
    names = {name.lower(): code for code, name in chain(english.territories.items(), english.scripts.items())}
    return names | {"uk": "GB"}


@cache
def _native_names() -> dict[str, str]:
    """Each language has its own file to load, so this is the last resort, and for two-letter codes only."""
    from babel import Locale, UnknownLocaleError

    names = {}
    for code in map(str, Locale("en").languages):
        with suppress(UnknownLocaleError):
            if len(code) == 2 and (name := Locale(code).language_name) and (tag := as_tag(code)):
                names[name.lower()] = tag
    return names
