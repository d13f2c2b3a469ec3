"""Which outside engines this user has added.

A model may come from anyone, so its word is not enough to send text or a key to a server, or to run a
program. Adding an engine leaves a hash of all its settings in the user's own configuration folder.
"""

import hashlib
import json
import os
from contextlib import suppress
from pathlib import Path

from dragoman.errors import DragomanError
from dragoman.model.manifest import CTRANSLATE2, OutsideEntry


def has_consent(entry: OutsideEntry) -> bool:
    """A neural model is only data."""
    with suppress(OSError, RuntimeError):  # a user may have no home
        return entry.kind == CTRANSLATE2 or _record(entry).is_file()
    return False


def give_consent(entry: OutsideEntry) -> None:
    if has_consent(entry):
        return
    try:
        _record(entry).parent.mkdir(parents=True, exist_ok=True)
        _record(entry).touch()
    except (OSError, RuntimeError) as error:
        raise DragomanError(
            f"cannot record that you added this engine ({error}); set XDG_CONFIG_HOME to a folder of yours"
        ) from None


def withdraw_consent(entry: OutsideEntry) -> None:
    with suppress(OSError, RuntimeError):
        _record(entry).unlink()


def _record(entry: OutsideEntry) -> Path:
    home = Path(os.environ.get("XDG_CONFIG_HOME", ""))
    folder = home if home.is_absolute() else Path.home() / ".config"
    return folder / "dragoman" / "engines" / hashlib.sha256(json.dumps(entry).encode()).hexdigest()
