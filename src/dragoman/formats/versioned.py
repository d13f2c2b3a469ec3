"""Array files that say which version of their format they have."""

from pathlib import Path
from typing import TypeVar

from dragoman.errors import DragomanError
from dragoman.formats.arrays import ArrayFile

Value = TypeVar("Value")


def read_versioned(path: Path, kind: type[Value], field: str, version: int, what: str, remedy: str) -> Value:
    """The saved value, if its `field` holds this version. `what` names it, with an article."""
    file = ArrayFile(path)
    try:
        if (found := file.read(int, field)) == version:
            return file.read(kind)
    except (KeyError, TypeError):
        raise DragomanError(f"this is not {what}; check the path", path) from None
    cause = f"another version of Dragoman saved this: it has format {found}, and we read {version}"
    raise DragomanError(f"{cause}; {remedy}", path)
