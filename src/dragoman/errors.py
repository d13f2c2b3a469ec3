"""The one error that users are meant to see."""

from collections.abc import Collection
from os import PathLike


class DragomanError(Exception):
    """A mistake that the user can put right. Its message is one line: where, what, and the remedy."""

    def __init__(
        self, message: str, file: str | PathLike[str] | None = None, line: int | None = None
    ) -> None:
        place = f"{file}, line {line}: " if file and line else f"{file}: " if file else ""
        super().__init__(place + message)


def require_choice(kind: str, choice: str, choices: Collection[str]) -> None:
    if choice not in choices:
        raise DragomanError(f"no {kind} {choice!r}; choose from: {', '.join(choices)}")
