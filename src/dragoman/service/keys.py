"""API keys. Their file has a line for each: a name, permissions between commas, and the key's SHA-256."""

import hashlib
import os
import re
import secrets
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from dragoman.errors import DragomanError, require_choice
from dragoman.formats.files import read_lines, write_atomically

TRANSLATE, MEMORY, CORRECT = PERMISSIONS = "translate", "memory", "correct"
_NAME = re.compile(r"\w[\w.@-]{0,63}")
_LINE = re.compile(rf"\s*({_NAME.pattern})\s+([a-z,]+)\s+([0-9a-f]{{64}})\s*")


class Caller(NamedTuple):
    name: str  # which owns what it uploads
    permissions: frozenset[str]


OWNER = Caller("(owner)", frozenset(PERMISSIONS))
GUEST = Caller("(no key)", frozenset([TRANSLATE]))


def key_digest(key: str) -> str:
    """Keys are random and long, so need no slow hash."""
    return hashlib.sha256(key.encode(errors="replace")).hexdigest()


def read_keys(path: Path) -> dict[str, Caller]:
    """By digest."""
    callers = {}
    for number, line in enumerate(read_lines(path), 1):
        if line.strip() and not line.lstrip().startswith("#"):
            if not (found := _LINE.fullmatch(line)) or not set(found[2].split(",")) <= set(PERMISSIONS):
                raise DragomanError("this is not a key's line; make one with `dragoman key`", path, number)
            callers[found[3]] = Caller(found[1], frozenset(found[2].split(",")))
    return callers


def add_key(path: str | os.PathLike[str], name: str, permissions: Sequence[str] = (TRANSLATE,)) -> str:
    """Returns a new key, which is stored nowhere. It takes the place of any that the name had."""
    if not _NAME.fullmatch(name):
        raise DragomanError(f"{name!r} cannot name a key; use up to 64 letters, digits, dots and hyphens")
    for permission in permissions:
        require_choice("permission", permission, PERMISSIONS)
    file, key = Path(path), secrets.token_urlsafe(24).replace("-", "x")
    if file.exists():
        read_keys(file)  # so that no other kind of file is written to
    others = [line for line in read_lines(file) if line.split()[:1] != [name]] if file.exists() else []
    with write_atomically(file) as stream:
        stream.write(
            "\n".join(
                [*others, f"{name} {','.join(permissions or [TRANSLATE])} {key_digest(key)}", ""]
            ).encode()
        )
    return key


def owner_key(folder: Path) -> str:
    """That of whoever starts the server. It is kept where only they can read it, so that their links last."""
    path, key = folder / "owner.key", secrets.token_urlsafe(24)
    with suppress(OSError):  # it is there already, or the folder is read-only
        folder.mkdir(0o700, parents=True, exist_ok=True)
        with os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "w") as file:
            file.write(key)
    with suppress(OSError):
        return path.read_text().strip() or key
    return key
