"""Line-parallel text files, and the languages that a file's name gives."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path

from dragoman.errors import DragomanError
from dragoman.formats.files import (
    AnyPath,
    display_name,
    encode_lines,
    plain_name,
    read_lines,
    write_atomically,
)
from dragoman.formats.units import Unit
from dragoman.text.languages import as_tag, normalise, parse_pair

# ISO 639-3 has a language for most groups of three letters, these suffixes and headings among them.
_NOT_LANGUAGES = re.compile(
    "aln|all|alt|bak|bin|bpe|csv|dat|dev|doc|err|hyp|ids|idx|ini|key|lem|lex|log|map|mod|new|npy|num|odt|old"
    "|org|out|png|pos|pot|raw|ref|row|seg|sgm|sh|spm|src|srt|tab|tag|tar|tbx|tex|tgt|tmp|tmx|tok|trg|tsv|txt"
    "|uid|uri|url|use|xls|xml|yml|zip|bib|css|in|mo|ppt",
    re.IGNORECASE,
)


def language_code(label: str) -> str | None:
    """The tag that a file suffix or a column heading stands for, if it is likely to be one."""
    return None if _NOT_LANGUAGES.fullmatch(label) else as_tag(label)


def stem_and_label(path: AnyPath) -> tuple[str, str]:
    """Splits news.de.txt.xz into news and de, and x.de-en.tsv into x and de-en."""
    name = re.sub(r"(?i)\.(txt|tsv|csv|tab|bitext)$", "", plain_name(path))
    stem, _, label = name.rpartition(".")
    return stem, label


def language_of(path: AnyPath) -> str | None:
    """The language in a name such as news.de.xz, news.de.txt or de.txt."""
    return language_code(stem_and_label(path)[1])


def pair_of(path: AnyPath) -> tuple[str, str] | None:
    """The languages in a name such as terms.de-en.tsv."""
    stem, label = stem_and_label(path)
    if not stem and not re.match(r"\w\w[-_]\w\w\b", label):
        return None  # a whole name such as web-app would pass for a pair of rare languages
    try:
        return parse_pair(label)
    except DragomanError:
        return None


def column_languages(path: AnyPath, pair: tuple[str, str] | None) -> tuple[str, str]:
    """The languages of a two-column file that does not state them: those of its name, or else `pair`."""
    languages = pair_of(path) or pair
    if languages is None:
        message = (
            "its languages are not stated; give the language pair, or put it in the name: NAME.de-en.tsv"
        )
        raise DragomanError(message, display_name(path))
    return normalise(languages[0]), normalise(languages[1])


def read_parallel(paths: Sequence[AnyPath], *, allow_blank_ending: bool = False) -> list[list[str]]:
    """The lines of each file. Unequal files are refused; `allow_blank_ending` forgives blank lines."""
    columns = [read_lines(path) for path in paths]
    shortest = min(map(len, columns))
    if allow_blank_ending and end_together(columns):
        for lines in columns:
            del lines[shortest:]
    for path, lines in zip(paths, columns, strict=True):
        if len(lines) != len(columns[0]):
            raise DragomanError(
                f"{display_name(paths[0])} has {len(columns[0])} lines but {display_name(path)} has "
                f"{len(lines)}; parallel files need one line for each segment, in the same order"
            )
    return columns


def end_together(columns: Sequence[list[str]]) -> bool:
    """Whether they are equally long, but for blank lines."""
    shortest = min(map(len, columns))
    return not any(line.strip() for lines in columns for line in lines[shortest:])


def read_line_files(files: Mapping[str, Path]) -> Iterator[Unit]:
    """The units of files given by language. Their origin is the first file."""
    languages, paths = list(files), list(files.values())
    origin = paths[0].name
    for line, row in enumerate(zip(*read_parallel(paths, allow_blank_ending=True), strict=True), 1):
        if row[0].strip() or "".join(row).strip():
            # The lengths are equal already, and a keyword would slow this loop.
            yield Unit(dict(zip(languages, row)), origin, line)  # noqa: B905


def write_line_files(files: Mapping[str, Path], units: Iterable[Unit]) -> None:
    """No file is replaced until all are written. A text that a unit lacks is an empty line."""
    with ExitStack() as stack:
        streams = {language: stack.enter_context(write_atomically(path)) for language, path in files.items()}
        for unit in units:
            for language, stream in streams.items():
                stream.write(encode_lines(unit.texts.get(language, "") + "\n"))
