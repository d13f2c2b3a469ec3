"""Where a command's result goes."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Annotated, BinaryIO

import typer

from dragoman.errors import DragomanError
from dragoman.formats.files import write_atomically

STANDARD_OUTPUT = _STANDARD_INPUT = Path("-")
Output = Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="Where to write.")]


@contextmanager
def writing(output: Path, inputs: Iterable[Path | None]) -> Iterator[BinaryIO]:
    """Enter it before the work, so that a wrong name shows at once."""
    protect(inputs, output)
    with write_atomically(output) as stream:
        yield stream


def files_of(model: Path) -> list[Path]:
    """Those that no output may replace."""
    return [*model.glob("model.json"), *model.glob("*.sqlite"), *model.glob("stages/*")]


def picture_format(output: Path) -> str:
    suffix = output.suffix.lower().removeprefix(".")
    return {"": "text", "txt": "text", "htm": "html"}.get(suffix, suffix)


def explanation_format(output: Path) -> str:
    """Text, unless the name asks for a picture."""
    asked = picture_format(output)
    return asked if asked in ("svg", "html") else "text"


def protect(inputs: Iterable[Path | None], output: Path) -> None:
    paths = [path for path in inputs if path]
    require_one_standard_input(paths)
    if output != STANDARD_OUTPUT and any(_replaces(output, path) for path in paths):
        raise DragomanError("the output would overwrite the input; choose another name", output)


def require_one_standard_input(inputs: Iterable[Path | None]) -> None:
    if list(inputs).count(_STANDARD_INPUT) > 1:
        raise DragomanError("standard input can be read only once; give - for one input, and name the others")


def require_writable(output: Path) -> None:
    """Starts to write, and leaves nothing. A pipe is spared, as its reader would take that for the end."""
    if output.is_file() or output.is_dir() or not output.exists():
        with suppress(_AbandonedError), write_atomically(output):
            raise _AbandonedError


class _AbandonedError(Exception):
    pass


def _replaces(output: Path, path: Path) -> bool:
    with suppress(OSError):  # an input that cannot be read gets its own message
        if not output.exists():
            return os.path.realpath(output) == os.path.realpath(path)
        read = os.fstat(0) if path == _STANDARD_INPUT else path.stat()
        return output.is_file() and os.path.samestat(output.stat(), read)
    return False
