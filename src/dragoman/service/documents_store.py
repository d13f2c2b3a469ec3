"""Documents in the workspace: how far each one's job has got, and its segments."""

import hashlib
import json
import sqlite3
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager
from datetime import UTC, datetime, timedelta
from typing import Any, NamedTuple

from dragoman.memory.matches import Match
from dragoman.model.segmenting import CONFIRMED, MACHINE, REPEATED, Segment
from dragoman.model.tag_rows import Shape
from dragoman.service.answers import RefusalError
from dragoman.service.workspace import File, Workspace
from dragoman.text.checks import Flag
from dragoman.text.segments import Span
from dragoman.text.terms import Term

DOCUMENT, PASSING = "document", "translated file"  # kinds of file; the second expires
QUEUED, RUNNING, READY, FAILED = "queued", "running", "ready", "failed"
LIFETIME = timedelta(minutes=30)
_TABLES = (
    """CREATE TABLE IF NOT EXISTS jobs (
    file TEXT PRIMARY KEY REFERENCES files ON DELETE CASCADE, ended TEXT, job TEXT NOT NULL)""",
    """CREATE TABLE IF NOT EXISTS segments (
    file TEXT NOT NULL REFERENCES files ON DELETE CASCADE, number INTEGER NOT NULL, likeness TEXT NOT NULL,
    state TEXT NOT NULL, words INTEGER NOT NULL, segment TEXT NOT NULL, PRIMARY KEY (file, number))""",
    "CREATE INDEX IF NOT EXISTS repetitions ON segments (file, likeness, state, words)",
)
_UNFINISHED = f"files LEFT JOIN jobs ON file = id WHERE kind IN ('{DOCUMENT}', '{PASSING}') AND ended IS NULL"


class Job(NamedTuple):
    state: str = QUEUED
    source: str | None = None  # the model's tags, once the document is read
    target: str | None = None
    segments: int = 0
    translated: int = 0
    kept: int = 0
    notes: Sequence[str] = ()
    error: str = ""


class Documents(NamedTuple):
    """A document with no row in `jobs` is queued, so that an upload is a single write."""

    workspace: Workspace

    def waiting(self) -> list[tuple[str, str, str]]:
        """The owner, kind and id of each that is unfinished, the oldest first."""
        return self._select(f"SELECT owner, kind, id FROM {_UNFINISHED} ORDER BY files.rowid")

    def job(self, id: str) -> Job:
        found = self._select("SELECT job FROM jobs WHERE file = ?", id)
        return Job(**json.loads(found[0][0])) if found else Job()

    def advance(self, id: str, job: Job, segments: Iterable[Segment] = ()) -> None:
        """Both or neither are stored. Refused if the document has been deleted."""
        ended = datetime.now(UTC).isoformat() if job.state in (READY, FAILED) else None
        rows = [(id, own.number, _likeness(own), own.state, own.words, _packed(own)) for own in segments]
        try:
            with self._transaction() as database:
                database.execute("REPLACE INTO jobs VALUES (?, ?, ?)", [id, ended, json.dumps(job._asdict())])
                database.executemany("REPLACE INTO segments VALUES (?, ?, ?, ?, ?, ?)", rows)
        except sqlite3.IntegrityError:
            raise RefusalError(404, "the document has been deleted") from None

    def summary(self, file: File) -> dict[str, Any]:
        ((words, confirmed, confirmed_words),) = self._select(
            "SELECT total(words), total(done), total(words * done) "
            "FROM (SELECT words, state = ? AS done FROM segments WHERE file = ?)",
            CONFIRMED,
            file.id,
        )
        counts = {"words": int(words), "confirmed": int(confirmed), "confirmed_words": int(confirmed_words)}
        about = {"id": file.id, "name": file.name, "created": file.created}
        job = {name: value for name, value in self.job(file.id)._asdict().items() if value is not None}
        return about | file.facts | job | counts

    def segments(self, id: str, start: int, count: int) -> list[Segment]:
        query = "SELECT segment FROM segments WHERE file = ? AND number >= ? ORDER BY number LIMIT ?"
        return [_unpacked(text) for (text,) in self._select(query, id, start, count)]

    def untouched_like(self, id: str, segment: Segment) -> list[Segment]:
        """Its repetitions in which no one has typed."""
        query = "SELECT segment FROM segments WHERE file = ? AND likeness = ? AND state IN (?, ?)"
        return [_unpacked(text) for (text,) in self._select(query, id, _likeness(segment), MACHINE, REPEATED)]

    def replace(self, id: str, segments: Iterable[Segment], only: Sequence[str] = ()) -> list[Segment]:
        """With `only`, just those that are still in one of these states. Gives those that were stored."""
        query = "UPDATE segments SET state = ?, segment = ? WHERE file = ? AND number = ?"
        query += f" AND state IN ({', '.join('?' * len(only))})" if only else ""
        with self._transaction() as database:
            return [
                own
                for own in segments
                if database.execute(query, [own.state, _packed(own), id, own.number, *only]).rowcount
            ]

    def remove_expired(self) -> None:
        query = "SELECT id FROM files JOIN jobs ON file = id WHERE kind = ? AND ended < ?"
        if expired := self._select(query, PASSING, (datetime.now(UTC) - LIFETIME).isoformat()):
            with self._transaction() as database:
                database.executemany("DELETE FROM files WHERE id = ?", expired)

    def _transaction(self, write: bool = True) -> AbstractContextManager[sqlite3.Connection]:
        return self.workspace.transaction(*_TABLES, write=write)

    def _select(self, query: str, *values: str | int) -> list[Any]:
        with self._transaction(write=False) as database:
            return database.execute(query, values).fetchall()


def _likeness(segment: Segment) -> str:
    """Equal for segments that can take each other's translation, tags and all."""
    return hashlib.blake2s(json.dumps([segment.source, segment.tags]).encode(), digest_size=16).hexdigest()


def _packed(segment: Segment) -> str:
    return json.dumps(segment._asdict(), separators=(",", ":"))


def _unpacked(text: str) -> Segment:
    """By hand, which is many times quicker than following the annotations."""
    own: Any = Segment(**json.loads(text))
    return own._replace(
        extent=Span(*own.extent),
        tags=[Shape(*tag) for tag in own.tags],
        doubtful=[Span(*span) for span in own.doubtful],
        flags=[Flag(*flag) for flag in own.flags],
        terms=[Term(Span(*span), *rest) for span, *rest in own.terms],
        match=own.match and Match(*own.match),
    )
