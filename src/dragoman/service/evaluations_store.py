"""Studies and their ratings, as the workspace keeps them, and who is rating."""

import json
import unicodedata
from typing import Any, NamedTuple

from dragoman.model.studies import Item, Study
from dragoman.model.study_results import Rating
from dragoman.service.answers import RefusalError
from dragoman.service.keys import GUEST, Caller
from dragoman.service.workspace import File, Workspace

KIND = "study"
_RATINGS = """CREATE TABLE IF NOT EXISTS ratings (
    file TEXT NOT NULL REFERENCES files ON DELETE CASCADE, rater TEXT NOT NULL, name TEXT NOT NULL,
    segment INTEGER NOT NULL, system INTEGER NOT NULL, adequacy INTEGER NOT NULL, fluency INTEGER NOT NULL,
    PRIMARY KEY (file, rater, segment, system))"""
_MOST_RATERS = 200


class Rater(NamedTuple):
    id: str
    name: str

    @classmethod
    def of_key(cls, caller: Caller) -> "Rater":
        return cls(f"key {caller.name}", f"{caller.name} (key)")

    @classmethod
    def named(cls, name: str) -> "Rater":
        """The same person in any letter case."""
        if not (name := " ".join(unicodedata.normalize("NFC", name).split())):
            raise RefusalError(400, "give the rater's name")
        return cls(f"name {name.casefold()}", name)


class Stored(NamedTuple):
    workspace: Workspace
    owner: str
    file: File
    study: Study

    @classmethod
    def owned(cls, workspace: Workspace, owner: str, id: str) -> "Stored":
        file = workspace.get(owner, KIND, id)
        return cls(workspace, owner, file, Study(*json.loads(workspace.read(file, KIND))))

    @classmethod
    def invited(cls, workspace: Workspace, id: str) -> "Stored":
        """A study's id cannot be guessed, so knowing it is the invitation to rate."""
        with workspace.transaction(write=False) as database:
            found = id.isascii() and database.execute("SELECT owner FROM files WHERE id = ?", [id]).fetchone()
        return cls.owned(workspace, found[0] if found else "", id)

    def asks_for_name(self, caller: Caller) -> bool:
        """People at the owner's machine give their names. Others rate once, under their key's name."""
        return caller.name in (self.owner, GUEST.name)

    def rater(self, caller: Caller, name: str) -> Rater:
        return Rater.named(name) if self.asks_for_name(caller) else Rater.of_key(caller)

    def ratings(self, rater: Rater | None = None) -> list[Rating]:
        """Everyone's, or one rater's. Each rater has a name of their own."""
        query, values = (
            "SELECT rater, name, segment, system, adequacy, fluency FROM ratings WHERE file = ?",
            [],
        )
        if rater:
            query, values = f"{query} AND rater = ?", [rater.id]
        with self.workspace.transaction(_RATINGS, write=False) as database:
            rows = database.execute(query, [self.file.id, *values]).fetchall()
        names = {id: name for id, name, *_ in rows}
        return [Rating(names[row[0]], Item(*row[2:4]), row[4:]) for row in rows]

    def rate(self, rater: Rater, item: Item, adequacy: int, fluency: int) -> None:
        with self.workspace.transaction(_RATINGS) as database:
            (others,) = database.execute(
                "SELECT count(DISTINCT rater) FROM ratings WHERE file = ? AND rater != ?",
                [self.file.id, rater.id],
            ).fetchone()
            if others >= _MOST_RATERS:
                raise RefusalError(409, f"a study may have {_MOST_RATERS} raters, and this one is full")
            # Nothing is stored if the study was deleted meanwhile.
            database.execute(
                "REPLACE INTO ratings SELECT id, ?, ?, ?, ?, ?, ? FROM files WHERE id = ?",
                [*rater, *item, adequacy, fluency, self.file.id],
            )


def add_study(workspace: Workspace, owner: str, study: Study, **facts: Any) -> File:
    outputs = sum(len(study.items(segment)) for segment in range(len(study.sources)))
    facts |= {"systems": study.systems, "segments": len(study.sources), "outputs": outputs}
    return workspace.add(owner, KIND, KIND, {KIND: json.dumps(study).encode()}, **facts)


def begun(workspace: Workspace, rater: Rater) -> list[dict[str, Any]]:
    """The studies that a rater can resume."""
    with workspace.transaction(_RATINGS, write=False) as database:
        rows = database.execute(
            """SELECT id, facts, count(*) FROM files CROSS JOIN ratings ON file = id
            WHERE rater = ? GROUP BY id ORDER BY created DESC""",
            [rater.id],
        ).fetchall()
    studies = ((id, json.loads(facts), done) for id, facts, done in rows)
    return [
        {"id": id, "title": own["title"], "total": own["outputs"], "done": done} for id, own, done in studies
    ]
