"""Where a command's result goes."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, BinaryIO

import typer

from dragoman.errors import DragomanError
from dragoman.formats.files import write_atomically

STANDARD_OUTPUT = Path("-")
Output = Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="Where to write.")]


@contextmanager
def writing(output: Path, inputs: Iterable[Path | None]) -> Iterator[BinaryIO]:
    """Enter it before the work, so that a wrong name shows at once."""
    protect(inputs, output)
    with write_atomically(output) as stream:
        yield stream


def protect(inputs: Iterable[Path | None], output: Path) -> None:
    if output.is_file() and any(path and path.is_file() and output.samefile(path) for path in inputs):
        raise DragomanError("the output would overwrite the input; choose another name", output)
