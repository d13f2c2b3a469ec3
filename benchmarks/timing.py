"""Whole processes, timed from outside."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

DRAGOMAN = (sys.executable, "-m", "dragoman")
# pip compiles the libraries' bytecode as it installs them; other installers may leave that undone.
_BYTECODE = tempfile.TemporaryDirectory()


class Run(NamedTuple):
    seconds: float
    megabytes: float  # peak resident memory


def run(*command: object, stdin: Path | None = None, stdout: Path | None = None, **environment: str) -> Run:
    if command[: len(DRAGOMAN)] == DRAGOMAN:
        environment |= {"PYTHONPYCACHEPREFIX": _BYTECODE.name, "PYTHONDONTWRITEBYTECODE": ""}
    with Path(stdin or os.devnull).open("rb") as source, Path(stdout or os.devnull).open("wb") as sink:
        start = time.perf_counter()
        streams = {"stdin": source, "stdout": sink, "stderr": subprocess.DEVNULL}
        process = subprocess.Popen(list(map(str, command)), env=os.environ | environment, **streams)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
    if status:
        raise SystemExit(f"failed: {' '.join(map(str, command))}")
    return Run(seconds, usage.ru_maxrss / 1024)


def best_of(repeats: int, measure: Callable[..., Run], *arguments: object, **options: object) -> Run:
    return min(measure(*arguments, **options) for _ in range(repeats))


def fastest(repeats: int, *command: object, **options: Path | str | None) -> Run:
    return best_of(repeats, run, *command, **options)
