"""Whole processes, timed from outside."""

import os
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

DRAGOMAN = (sys.executable, "-m", "dragoman")


class Run(NamedTuple):
    seconds: float
    megabytes: float  # peak resident memory


def run(*command: object, stdin: Path | None = None, stdout: Path | None = None, **environment: str) -> Run:
    with Path(stdin or os.devnull).open("rb") as source, Path(stdout or os.devnull).open("wb") as sink:
        start = time.perf_counter()
        streams = {"stdin": source, "stdout": sink, "stderr": subprocess.DEVNULL}
        process = subprocess.Popen(list(map(str, command)), env=os.environ | environment, **streams)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
    if status:
        raise SystemExit(f"failed: {' '.join(map(str, command))}")
    return Run(seconds, usage.ru_maxrss / 1024)


def fastest(repeats: int, *command: object, **options: Path | str | None) -> Run:
    return min(run(*command, **options) for _ in range(repeats))
