"""Results to standard output; progress and notes to standard error."""

import json
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from threading import Lock
from typing import TYPE_CHECKING

from dragoman.progress import Progress

if TYPE_CHECKING:
    from rich.console import RenderableType
    from rich.progress import Progress as Bars

_QUIET_SECONDS = 0.3  # shorter stages are not shown
_LOG_SECONDS = 10  # between lines, where there is no terminal to draw on


def print_json(value: object) -> None:
    sys.stdout.buffer.write(
        json.dumps(value, ensure_ascii=False, indent=2).encode(errors="backslashreplace") + b"\n"
    )


def show(view: "RenderableType") -> None:
    from rich.console import Console

    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]
    Console(markup=False, highlight=False, emoji=False, width=None if sys.stdout.isatty() else 200).print(
        view
    )


class TerminalProgress(Progress):
    """A bar with the time left on a terminal, and a line now and then in a log."""

    def __init__(self, log_stages: bool, bars: bool) -> None:
        self._log_stages, self._may_draw = log_stages, bars and sys.stderr.isatty()
        self._bars: Bars | None = None
        self._lock = Lock()
        self._name, self._total, self._done, self._started, self._logged = "", 0.0, 0.0, 0.0, 0.0

    @contextmanager
    def stage(self, name: str) -> Iterator[None]:
        self._name, self._total, self._done = name, 0, 0
        self._started = self._logged = time.monotonic()
        with ExitStack() as self._cleanup:
            if self._log_stages and self._may_draw:
                self._draw()
            yield
        self._bars, self._name = None, ""
        if self._log_stages and (seconds := time.monotonic() - self._started) >= _QUIET_SECONDS:
            self.note(f"{name}: {seconds:.1f} s")

    def expect(self, steps: float) -> None:
        self._total += steps

    def advance(self, steps: float = 1) -> None:
        with self._lock:  # some stages advance from several threads
            self._done += steps
            self._show()

    def _show(self) -> None:
        now = time.monotonic()
        if not self._name or not self._total or not self._done or now - self._started < _QUIET_SECONDS:
            return
        share = min(self._done / self._total, 0.99)
        if self._may_draw:
            bars = self._bars or self._draw()
            bars.update(bars.task_ids[0], total=1, completed=share)
        elif now - self._logged > _LOG_SECONDS:
            self._logged = now
            self.note(
                f"{self._name}: {share:.0%}, about {(now - self._started) * (1 - share) / share:.0f} s left"
            )

    def note(self, message: str) -> None:
        sys.stderr.write(message + "\n")

    def _draw(self) -> "Bars":
        from rich import progress
        from rich.console import Console

        name = progress.TextColumn("{task.description}", markup=False)
        columns = name, progress.BarColumn(), progress.TaskProgressColumn(), progress.TimeRemainingColumn()
        bars = progress.Progress(
            *columns, console=Console(stderr=True), transient=True, redirect_stdout=False
        )
        self._bars = self._cleanup.enter_context(bars)
        bars.add_task(self._name, total=None)
        return bars


@contextmanager
def reporting(log_stages: bool = True, bars: bool = True) -> Iterator[Progress]:
    """Shows progress, and says so if kernels have to be compiled."""
    from dragoman.kernels.jit import on_first_compile

    progress = TerminalProgress(log_stages, bars)
    message = "Compiling for this machine. This happens once, and takes under a minute in all."
    with on_first_compile(lambda: progress.note(message)):
        yield progress
