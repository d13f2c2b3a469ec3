"""How a server is set up, and its limits."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple


class Limits(NamedTuple):
    characters: int = 200_000  # in one request to translate
    texts: int = 2000  # likewise
    alternatives: int = 20
    body_bytes: int = 4 << 20
    upload_bytes: int = 50 << 20
    stored_bytes: int = 2 << 30  # of one owner's uploads
    requests_a_minute: int = 60_000  # of one key, or of all who have none
    waiting_characters: int = 4_000_000  # in all requests that wait for the engines


class Settings(NamedTuple):
    model: Path
    data: Path  # for uploads, edits, ratings and the owner's key
    keys: Path | None = None  # a file of API keys. With one, every request needs a key.
    loopback: bool = True  # whether it listens there alone
    origins: Sequence[str] = ()  # other sites whose pages may call it
    limits: Limits = Limits()
    memory: float = 4.0  # gigabytes for the engines
    threads: int | None = None
