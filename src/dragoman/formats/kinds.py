"""What an input file is, by its name and its first lines."""

import re
from collections import Counter
from enum import Enum, auto
from pathlib import Path

from dragoman.formats.bitext import SEPARATOR
from dragoman.formats.documents.opening import is_document, suffix_of
from dragoman.formats.files import open_binary
from dragoman.formats.lines import language_of, pair_of, stem_and_label

_START_BYTES = 1 << 14


class Kind(Enum):
    TMX = auto()
    XLIFF = auto()
    PO = auto()
    TABLE = auto()
    WORKBOOK = auto()  # a table, or a document
    BITEXT = auto()
    LINES = auto()
    UNKNOWN = auto()


_SUFFIXES = {
    Kind.TMX: ".tmx",
    Kind.XLIFF: ".xlf .xliff .sdlxliff .mqxliff .mxliff",
    Kind.PO: ".po .pot",
    Kind.TABLE: ".tsv .csv .tab",
    Kind.WORKBOOK: ".xlsx",
}
_KINDS_BY_SUFFIX = {suffix: kind for kind, suffixes in _SUFFIXES.items() for suffix in suffixes.split()}


def is_formatted(path: Path) -> bool:
    """Whether it is a document that cannot be read as lines."""
    return is_document(path) and suffix_of(path) not in (".txt", ".text")


def start_of(path: Path) -> str:
    """The ASCII at the start of a file, whatever its encoding."""
    with open_binary(path) as stream:
        return stream.read(_START_BYTES).replace(b"\0", b"").decode("ascii", "ignore")


def _looks_like_bitext(path: Path) -> bool:
    lines = [line for line in start_of(path).split("\n") if line.strip()]
    return bool(lines) and 2 * sum(SEPARATOR in line for line in lines) >= len(lines)


def kind_of(path: Path) -> Kind:
    if kind := _KINDS_BY_SUFFIX.get(suffix_of(path)):
        return kind
    if is_formatted(path):
        return Kind.UNKNOWN
    language = language_of(path)
    if not path.is_file() or str(path) == "-":  # a pipe can be read only once
        return Kind.LINES if language else Kind.BITEXT
    if language and not pair_of(path):  # de-fr is a pair, but also German in France
        return Kind.LINES
    if _looks_like_bitext(path):
        return Kind.BITEXT
    # Excel saves its "Unicode text" tables as .txt.
    if pair_of(path) and "\t" in start_of(path):
        return Kind.TABLE
    return Kind.LINES if language else Kind.UNKNOWN


def _named_kind(path: Path) -> Kind:
    """A file that the user names gets the benefit of the doubt."""
    if (kind := kind_of(path)) is not Kind.UNKNOWN or is_formatted(path):
        return kind
    start = start_of(path)
    if re.match(r"\s*<", start) and (root := re.search(r"<(?:\w+:)?(tmx|xliff)\b", start)):
        return Kind[root[1].upper()]
    if SEPARATOR in start:
        return Kind.BITEXT
    return Kind.TABLE if "\t" in start and suffix_of(path) == ".txt" else kind


def kinds_of(files: list[Path]) -> dict[Path, Kind]:
    """A file named by one language may still hold both sides, if it has no partner."""
    kinds = {path: _named_kind(path) for path in files}
    line_files = [path for path in files if kinds[path] is Kind.LINES]
    corpus_sizes = Counter(map(corpus_of, line_files))
    lone = [path for path in line_files if corpus_sizes[corpus_of(path)] == 1 and path.is_file()]
    return kinds | {path: Kind.BITEXT for path in lone if _looks_like_bitext(path)}


def corpus_of(path: Path) -> tuple[Path, str]:
    return path.parent.resolve(), stem_and_label(path)[0]
