"""Corrections and forgotten training segments, in SQLite. What a call has written survives any crash."""

import hashlib
import json
import sqlite3
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from dragoman.errors import DragomanError
from dragoman.formats.units import Unit
from dragoman.memory.keys import normal
from dragoman.text.languages import family

FORMAT = 1
FILE = "corrections.sqlite"
_WAIT_SECONDS = 120  # for another writer
_CLOCK_STEP = 3  # seconds, on the coarsest file systems
_SCHEMA = (
    """CREATE TABLE corrections (
        number INTEGER PRIMARY KEY AUTOINCREMENT, batch INTEGER NOT NULL,
        source_language TEXT NOT NULL, target_language TEXT NOT NULL,
        source TEXT NOT NULL, target TEXT NOT NULL,
        key TEXT NOT NULL, before TEXT NOT NULL, origin TEXT NOT NULL, date TEXT NOT NULL,
        hashes BLOB NOT NULL)""",
    """CREATE TABLE forgotten (
        source_language TEXT NOT NULL, source TEXT NOT NULL,
        target_language TEXT NOT NULL, target TEXT NOT NULL,
        text_key BLOB NOT NULL, UNIQUE (source_language, source, target_language, target))""",
    "CREATE TABLE removal (token INTEGER NOT NULL)",
    "INSERT INTO removal VALUES (random())",
    f"PRAGMA user_version = {FORMAT}",
)


class Correction(NamedTuple):
    number: int  # which no other will ever have
    batch: int  # the number of the first that was learnt with it
    source_language: str
    target_language: str
    source: str
    target: str
    key: str = ""
    before: str = ""
    origin: str = ""
    date: str = ""


def file_of(origin: str) -> str:
    """Empty for what was not read from a file."""
    return origin.rpartition(", line ")[0]


class Forgotten(NamedTuple):
    """A training segment by its languages' families and its texts' digests, so that no text is kept."""

    source_language: str
    source: str
    target_language: str
    target: str
    text_key: bytes  # by which a shelf finds its source

    @classmethod
    def of(cls, languages: tuple[str, str], source: str, target: str, text_key: bytes) -> "Forgotten":
        return cls(
            family(languages[0]), text_digest(source), family(languages[1]), text_digest(target), text_key
        )


class Seen(NamedTuple):
    """How far a reader has come."""

    removal: int = -1  # a random number that stands for the last one
    last: Correction | None = None


class Changes(NamedTuple):
    seen: Seen
    whole: bool  # whether the rest is everything, and not only what is new
    added: list[tuple[Correction, bytes]]  # with the hashes of their sources
    forgotten: list[Forgotten]


class Store:
    """The file is made by the first write, and is not held open, so a model can be copied or replaced."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / FILE

    def stamp(self) -> tuple[int, ...]:
        """Equal until something is written. Empty just after that, as the file's time may miss the next."""
        try:
            status = self._path.stat()
        except FileNotFoundError:
            return (0,)
        settled = abs(time.time() - status.st_mtime) > _CLOCK_STEP
        return (status.st_mtime_ns, status.st_size, status.st_ino) if settled else ()

    def changes(self, seen: Seen | None = None) -> Changes:
        """It is whole after a removal, or if another file has taken this one's place."""
        with self._reading() as database:
            if database is None:
                return Changes(Seen(), True, [], [])
            (removal,) = database.execute("SELECT token FROM removal").fetchone()
            last = seen.last if seen and seen.removal == removal else None
            rows = _from(database, last.number if last else 0)
            if last and rows and rows[0][0] == last:
                return Changes(Seen(removal, rows[-1][0]), False, rows[1:], [])
            rows = _from(database, 0) if last else rows
            forgotten = list(map(Forgotten._make, database.execute("SELECT * FROM forgotten ORDER BY rowid")))
            return Changes(Seen(removal, rows[-1][0] if rows else None), True, rows, forgotten)

    def last_number(self) -> int:
        """That was ever given, though its correction may be gone."""
        with self._reading() as database:
            return _last_number(database) if database else 0

    def add(self, corrections: Sequence[tuple[Correction, bytes]]) -> list[Correction]:
        """All or none. Returns them with their numbers."""
        with self._writing() as database:
            first = _last_number(database) + 1
            rows = [
                (number, first, *own[2:], hashes) for number, (own, hashes) in enumerate(corrections, first)
            ]
            database.executemany(f"INSERT INTO corrections VALUES (?{', ?' * len(Correction._fields)})", rows)
        return [Correction._make(row[:-1]) for row in rows]

    def remove(self, numbers: Iterable[int], forgotten: Iterable[Forgotten]) -> list[Correction]:
        """Returns the corrections that were still there."""
        with self._writing() as database:
            chosen = (
                "FROM corrections WHERE number IN (SELECT value FROM json_each(?))",
                [json.dumps(list(numbers))],
            )
            removed = [
                Correction._make(row[:-1]) for row in database.execute(f"SELECT * {chosen[0]}", chosen[1])
            ]
            database.execute(f"DELETE {chosen[0]}", chosen[1])
            database.executemany("INSERT OR IGNORE INTO forgotten VALUES (?, ?, ?, ?, ?)", forgotten)
            database.execute("UPDATE removal SET token = random()")
        return removed

    @contextmanager
    def _reading(self) -> Iterator[sqlite3.Connection | None]:
        if not self._path.exists():
            yield None
            return
        with self._connected("BEGIN") as database:
            yield database if self._format(database) else None

    @contextmanager
    def _writing(self) -> Iterator[sqlite3.Connection]:
        with self._connected("BEGIN IMMEDIATE") as database:
            for statement in () if self._format(database) else _SCHEMA:
                database.execute(statement)
            yield database

    @contextmanager
    def _connected(self, begin: str) -> Iterator[sqlite3.Connection]:
        try:
            with (
                closing(sqlite3.connect(self._path, _WAIT_SECONDS, isolation_level=None)) as database,
                database,
            ):
                database.execute("PRAGMA synchronous = EXTRA")
                database.execute("PRAGMA secure_delete = ON")
                database.execute(begin)
                yield database
        except sqlite3.Error as error:
            remedy = "check the folder's free space and permissions, or restore the file"
            raise DragomanError(f"cannot use the corrections ({error}); {remedy}", self._path) from None

    def _format(self, database: sqlite3.Connection) -> int:
        (format,) = database.execute("PRAGMA user_version").fetchone()
        if format > FORMAT:
            cause = f"these corrections have format {format}, newer than the {FORMAT} that this version reads"
            raise DragomanError(f"{cause}; upgrade Dragoman", self._path)
        return format


def _from(database: sqlite3.Connection, number: int) -> list[tuple[Correction, bytes]]:
    rows = database.execute("SELECT * FROM corrections WHERE number >= ? ORDER BY number", [number])
    return [(Correction._make(row[:-1]), row[-1]) for row in rows]


def _last_number(database: sqlite3.Connection) -> int:
    row = database.execute("SELECT seq FROM sqlite_sequence WHERE name = 'corrections'").fetchone()
    return row[0] if row else 0


def without_forgotten(units: Iterable[Unit], forgotten: Sequence[Forgotten]) -> Iterator[Unit]:
    gone = {own[:4] for own in forgotten}
    sources = {own[:2] for own in gone}
    for unit in units:
        texts = [(family(tag), text_digest(text)) for tag, text in unit.texts.items()]
        if not any((*one, *other) in gone for one in texts if one in sources for other in texts):
            yield unit


def text_digest(text: str) -> str:
    return hashlib.sha256(normal(text).encode(errors="surrogatepass")).hexdigest()[:32]
