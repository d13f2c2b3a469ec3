"""What callers keep on the server, in SQLite: uploads, and whatever hangs on them. Each has one owner."""

import json
import secrets
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path, PureWindowsPath
from typing import Any, NamedTuple

from dragoman.service.answers import RefusalError

_FILES = """CREATE TABLE IF NOT EXISTS files (
    id TEXT PRIMARY KEY, owner TEXT NOT NULL, kind TEXT NOT NULL, name TEXT NOT NULL, created TEXT NOT NULL,
    facts TEXT NOT NULL, size INTEGER NOT NULL)"""
_CONTENTS = """CREATE TABLE IF NOT EXISTS contents (
    file TEXT NOT NULL REFERENCES files ON DELETE CASCADE, part TEXT NOT NULL, data BLOB NOT NULL,
    PRIMARY KEY (file, part))"""
_WAIT_SECONDS = 60
_LONGEST_NAME = 200


class File(NamedTuple):
    id: str
    kind: str  # such as "glossary"
    name: str  # as it was uploaded. It is text to show, and never a path.
    created: str
    facts: dict[str, Any]  # whatever its kind needs


class Workspace(NamedTuple):
    """Any thread or process may use it. A table that references `files` loses its rows with the file."""

    folder: Path
    most_bytes: int  # of one owner

    @contextmanager
    def transaction(self, *tables: str, write: bool = True) -> Iterator[sqlite3.Connection]:
        """`tables` are the statements that make further tables if they are missing."""
        try:
            with closing(
                sqlite3.connect(self.folder / "workspace.sqlite", _WAIT_SECONDS, isolation_level=None)
            ) as database:
                for statement in (
                    "PRAGMA foreign_keys = ON",
                    "PRAGMA secure_delete = ON",
                    _FILES,
                    _CONTENTS,
                    *tables,
                ):
                    database.execute(statement)
                with database:
                    database.execute("BEGIN IMMEDIATE" if write else "BEGIN")
                    yield database
        except sqlite3.OperationalError as error:
            raise RefusalError(
                507, f"the server cannot store this ({error}); check its --data folder"
            ) from None

    def add(self, owner: str, kind: str, name: str, parts: Mapping[str, bytes], **facts: Any) -> File:
        shown = PureWindowsPath(name.encode(errors="replace").decode()).name[-_LONGEST_NAME:]
        file = File(
            secrets.token_hex(16), kind, shown, datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ"), facts
        )
        with self.transaction() as database:
            size = sum(map(len, parts.values()))
            (stored,) = database.execute("SELECT total(size) FROM files WHERE owner = ?", [owner]).fetchone()
            if stored + size > self.most_bytes:
                raise RefusalError(
                    413, f"your files may take {self.most_bytes >> 20:,} MB in all; delete some"
                )
            database.execute(
                "INSERT INTO files VALUES (?, ?, ?, ?, ?, ?, ?)",
                [file.id, owner, *file[1:4], json.dumps(facts), size],
            )
            database.executemany(
                "INSERT INTO contents VALUES (?, ?, ?)", [(file.id, *part) for part in parts.items()]
            )
        return file

    def listed(self, owner: str, kind: str) -> list[File]:
        """The newest first."""
        return self._select("owner = ? AND kind = ? ORDER BY rowid DESC", owner, kind)

    def get(self, owner: str, kind: str, id: str) -> File:
        """Another's file is as missing as one that never was."""
        if not id.isascii() or not (
            found := self._select("owner = ? AND kind = ? AND id = ?", owner, kind, id)
        ):
            raise RefusalError(404, f"you have no such {kind}")
        return found[0]

    def read(self, file: File, part: str) -> bytes:
        with self.transaction(write=False) as database:
            found = database.execute(
                "SELECT data FROM contents WHERE file = ? AND part = ?", [file.id, part]
            ).fetchone()
        if not found:
            raise RefusalError(404, f"you have no such {file.kind}")
        return found[0]

    def delete(self, file: File) -> None:
        with self.transaction() as database:
            database.execute("DELETE FROM files WHERE id = ?", [file.id])

    def _select(self, condition: str, *values: str) -> list[File]:
        with self.transaction(write=False) as database:
            rows = database.execute(
                f"SELECT id, kind, name, created, facts FROM files WHERE {condition}", values
            )
            return [File._make([*row[:-1], json.loads(row[-1])]) for row in rows]
