"""How long work tells its caller what it is doing."""

from collections.abc import Iterator
from contextlib import contextmanager


class Progress:
    """Hears of stages, steps and notes, and ignores them. Subclass it to show them.

    Within a stage, it may hear from several threads.
    """

    @contextmanager
    def stage(self, name: str) -> Iterator[None]:
        """Surrounds one stage of the work. Stages do not nest."""
        yield

    def expect(self, steps: float) -> None:
        """The current stage has this many more steps."""

    def advance(self, steps: float = 1) -> None:
        """This many steps of the current stage are done."""

    def note(self, message: str) -> None:
        """Something that the user should know, such as input that was skipped."""
