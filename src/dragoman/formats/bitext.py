"""Files of `source ||| target` lines."""

from collections.abc import Iterator
from pathlib import Path

from dragoman.errors import DragomanError
from dragoman.formats.files import AnyPath, display_name, read_lines
from dragoman.formats.lines import column_languages
from dragoman.formats.units import Unit

SEPARATOR = "|||"


def read_sides(path: AnyPath) -> Iterator[tuple[str, str]]:
    """The two sides of every line. A blank line gives two empty sides."""
    for number, line in enumerate(read_lines(path), 1):
        source, separator, target = line.partition(SEPARATOR)
        if not separator and line.strip():
            message = f"no {SEPARATOR} in this line; write it as `source {SEPARATOR} target`"
            raise DragomanError(message, display_name(path), number)
        if SEPARATOR in target or target.startswith("|"):
            message = f"more than one {SEPARATOR} makes this line ambiguous; use a file for each language"
            raise DragomanError(message, display_name(path), number)
        # Other spaces, such as the no-break space, are part of a token.
        yield source.strip(" \t"), target.strip(" \t")


def read_bitext(path: AnyPath, pair: tuple[str, str] | None) -> Iterator[Unit]:
    """The units, in the languages of a name such as corpus.de-en, or else of `pair`."""
    first, second = column_languages(path, pair)
    origin = Path(display_name(path)).name
    for line, (source, target) in enumerate(read_sides(path), 1):
        if source.strip() or target.strip():
            yield Unit({first: source, second: target}, origin, line)
