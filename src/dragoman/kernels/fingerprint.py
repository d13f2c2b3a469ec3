"""Hashes of source code, so that nothing cached outlives the code that made it."""

import hashlib
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

_ROOT = Path(__file__).parents[2]
_IMPORT = re.compile(r"^ *from (dragoman\.[\w.]+) import ([\w, ]*)", re.MULTILINE)


@cache
def fingerprint(module: str) -> str:
    """A hash of one of our modules and of all those that it imports."""
    reached = [module]
    for name in reached:
        reached += [other for other in _described(name)[1] if other not in reached]
    return hashlib.sha256(b"".join(_described(name)[0] for name in reached)).hexdigest()


@cache
def _described(module: str) -> tuple[bytes, list[str]]:
    source = _path(module).with_suffix(".py").read_text("utf-8")
    return hashlib.sha256(source.encode()).digest(), list(dict.fromkeys(_imports(source)))


def _imports(source: str) -> Iterator[str]:
    for home, names in _IMPORT.findall(source):
        yield from (f"{home}.{name.strip()}" for name in names.split(",")) if _path(home).is_dir() else [home]


def _path(module: str) -> Path:
    return _ROOT.joinpath(*module.split("."))
