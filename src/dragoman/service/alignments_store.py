"""An alignment under review, as the workspace keeps it: its beads, their word links, and the edits."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from dragoman.model.bead_review import Reviewed, Splice, Texts
from dragoman.model.word_review import WordLinks
from dragoman.service.answers import RefusalError
from dragoman.service.workspace import File, Workspace

KIND = "alignment"
_TABLES = (
    """CREATE TABLE IF NOT EXISTS reviews (
    file TEXT PRIMARY KEY REFERENCES files ON DELETE CASCADE, version INTEGER NOT NULL, step INTEGER NOT NULL,
    beads TEXT NOT NULL)""",
    """CREATE TABLE IF NOT EXISTS bead_edits (
    file TEXT NOT NULL REFERENCES files ON DELETE CASCADE, step INTEGER NOT NULL, splice TEXT NOT NULL,
    PRIMARY KEY (file, step))""",
    # By the bead's sentences, so that its links are back when an edit is undone.
    """CREATE TABLE IF NOT EXISTS word_links (
    file TEXT NOT NULL REFERENCES files ON DELETE CASCADE, bead TEXT NOT NULL, links TEXT NOT NULL,
    PRIMARY KEY (file, bead))""",
)
_MOST_UNDONE = 200


class Review:
    """Within one transaction. `version` counts all changes, and `step` the edits that are in force."""

    def __init__(self, database: sqlite3.Connection, file: File) -> None:
        self._database, self.file = database, file
        edited = self._one("SELECT version, step, beads FROM reviews WHERE file = ?")
        self.version: int = edited[0] if edited else 0
        self._step: int = edited[1] if edited else 0
        self.beads = _beads(json.loads(edited[2] if edited else self._part("beads")))

    def texts(self) -> Texts:
        return Texts(self.file.facts["languages"], json.loads(self._part("sentences")))

    def state(self) -> dict[str, Any]:
        undo, redo = (bool(self._splice(self._step + ahead)) for ahead in (0, 1))
        return {"version": self.version, "can_undo": undo, "can_redo": redo}

    def edit(self, splice: Splice) -> Splice:
        if splice.removed != splice.added:
            kept = self._step + 2 - _MOST_UNDONE, self._step
            self._run("DELETE FROM bead_edits WHERE file = ? AND step NOT BETWEEN ? AND ?", *kept)
            self._run("INSERT INTO bead_edits VALUES (?, ?, ?)", self._step + 1, json.dumps(splice))
            self._apply(splice, 1)
        return splice

    def undo(self) -> Splice:
        if not (splice := self._splice(self._step)):
            raise RefusalError(409, "there is nothing to undo")
        return self._apply(splice.inverse(), -1)

    def redo(self) -> Splice:
        if not (splice := self._splice(self._step + 1)):
            raise RefusalError(409, "there is nothing to redo")
        return self._apply(splice, 1)

    def linked(self) -> list[list[list[int]]]:
        """The sentences of each bead whose links were saved, even if it has since been changed."""
        return [json.loads(bead) for (bead,) in self._run("SELECT bead FROM word_links WHERE file = ?")]

    def links(self, bead: Reviewed) -> WordLinks | None:
        found = self._one("SELECT links FROM word_links WHERE file = ? AND bead = ?", json.dumps(bead[:2]))
        return WordLinks(*json.loads(found[0])) if found else None

    def save_links(self, bead: Reviewed, links: WordLinks) -> None:
        self._run("REPLACE INTO word_links VALUES (?, ?, ?)", json.dumps(bead[:2]), json.dumps(links))

    def forget_links(self, bead: Reviewed) -> None:
        self._run("DELETE FROM word_links WHERE file = ? AND bead = ?", json.dumps(bead[:2]))

    def _apply(self, splice: Splice, steps: int) -> Splice:
        self.beads, self.version, self._step = (
            splice.applied(self.beads),
            self.version + 1,
            self._step + steps,
        )
        self._run(
            "REPLACE INTO reviews VALUES (?, ?, ?, ?)", self.version, self._step, json.dumps(self.beads)
        )
        return splice

    def _splice(self, step: int) -> Splice | None:
        if not (found := self._one("SELECT splice FROM bead_edits WHERE file = ? AND step = ?", step)):
            return None
        start, removed, added = json.loads(found[0])
        return Splice(start, _beads(removed), _beads(added))

    def _part(self, name: str) -> bytes:
        if not (found := self._one("SELECT data FROM contents WHERE file = ? AND part = ?", name)):
            raise RefusalError(404, f"you have no such {KIND}")
        return found[0]

    def _one(self, query: str, *values: object) -> Any:
        return self._run(query, *values).fetchone()

    def _run(self, statement: str, *values: object) -> sqlite3.Cursor:
        return self._database.execute(statement, [self.file.id, *values])


def add_review(
    workspace: Workspace, owner: str, name: str, texts: Texts, beads: list[Reviewed], **facts: Any
) -> File:
    parts = {"sentences": json.dumps(texts.sentences).encode(), "beads": json.dumps(beads).encode()}
    sizes = [sum(map(bool, side)) for side in texts.sentences]
    return workspace.add(owner, KIND, name, parts, languages=texts.languages, sizes=sizes, **facts)


@contextmanager
def open_review(
    workspace: Workspace, owner: str, id: str, version: int | None = None, write: bool = False
) -> Iterator[Review]:
    """`version` is the one that the caller has seen."""
    file = workspace.get(owner, KIND, id)
    with workspace.transaction(*_TABLES, write=write) as database:
        review = Review(database, file)
        if version not in (None, review.version):
            raise RefusalError(409, "this alignment was changed in another window; look at it again")
        yield review


def _beads(rows: list[list[Any]]) -> list[Reviewed]:
    return list(map(Reviewed._make, rows))
