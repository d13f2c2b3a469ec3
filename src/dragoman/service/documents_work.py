"""What is done to a stored document: translating it, editing a segment, and writing it out."""

from functools import lru_cache
from pathlib import Path
from threading import Lock

import numpy as np

from dragoman.errors import DragomanError
from dragoman.formats.documents.base import Document
from dragoman.formats.documents.opening import open_document
from dragoman.model.glossary import Glossary, PackedGlossary
from dragoman.model.model import Model
from dragoman.model.post_editing import PostEditor, edited
from dragoman.model.searching import Compared
from dragoman.model.segmenting import MACHINE, REPEATED, Segment
from dragoman.model.tag_rows import Row
from dragoman.service.answers import RefusalError
from dragoman.service.documents_store import FAILED, READY, RUNNING, Documents, Job
from dragoman.service.workspace import File, Workspace

MOST_SEGMENTS = 100_000
ORIGINAL, GLOSSARY = "original", "glossary"  # the parts of a stored document
_BATCH = 200  # segments between two reports of progress
_EDITING = Lock()  # or two confirmations of one segment could each leave a correction behind


class Work:
    def __init__(self, model: Model, workspace: Workspace, file: File, threads: int | None = 1) -> None:
        self._store, self._file, facts = Documents(workspace), file, file.facts
        self._job = self._store.job(file.id)
        glossary = _glossary(workspace, file.id, file.kind) if facts["glossary"] else None
        options = {"route": facts["route"], "glossary": glossary, "threads": threads}
        self._editor = PostEditor(model, facts["source"], facts["target"], facts["retarget"], options)

    @property
    def _pair(self) -> tuple[str, str]:
        assert self._job.source and self._job.target
        return self._job.source, self._job.target

    def run(self) -> None:
        """Goes on from wherever its job was interrupted."""
        if not self._job.source:
            self._advance(Job(RUNNING))
            pair, segments, kept = self._editor.read(self._document())
            if len(segments) > MOST_SEGMENTS:
                raise DragomanError(
                    f"it has {len(segments):,} segments, and the limit is {MOST_SEGMENTS:,}; split it"
                )
            self._advance(Job(RUNNING, *pair, len(segments), kept=kept), *segments)
        while batch := self._store.segments(self._file.id, self._job.translated, _BATCH):
            done = self._job._replace(translated=self._job.translated + len(batch))
            self._advance(done, *self._editor.translate(batch, self._pair))
        segments = self._store.segments(self._file.id, 0, MOST_SEGMENTS)
        notes = self._editor.write(
            self._document(), segments
        ).notes  # which also shows that it can be written
        self._advance(self._job._replace(state=READY, notes=notes))

    def require_ready(self) -> None:
        if self._job.state == FAILED:
            raise RefusalError(400, self._job.error)
        if self._job.state != READY:
            raise RefusalError(409, "the document is still being translated; wait until it is ready")

    def save(
        self, number: int, target: Row, confirmed: bool, teacher: str | None
    ) -> tuple[Segment, list[Segment]]:
        """Gives the segment, and the repetitions that have taken it over. Only a `teacher`'s is learnt."""
        with _EDITING:
            segment = edited(self._segment(number), target, confirmed)
            self._store.replace(self._file.id, [segment])  # first, so that it is kept even if learning fails
            if not confirmed:
                return segment, []
            if teacher:
                segment = self._editor.learn(segment, self._pair, teacher)
            repeated = [
                own._replace(
                    state=REPEATED, target=segment.target, flags=segment.flags, confidence=None, doubtful=()
                )
                for own in self._store.untouched_like(self._file.id, segment)
            ]
            self._store.replace(self._file.id, [segment, *repeated])
            return segment, repeated

    def refresh(self, start: int, count: int, characters: int) -> list[Segment]:
        """Translates again those that are still the machine's, and gives the ones that come out otherwise."""
        old = [own for own in self._store.segments(self._file.id, start, count) if own.state == MACHINE]
        sizes = np.cumsum([own.extent.end - own.extent.start for own in old])
        old = old[: np.searchsorted(sizes, characters, "right")]
        pairs = zip(self._editor.translate(old, self._pair), old, strict=True)
        changed = [new for new, own in pairs if (new.target, new.match) != (own.target, own.match)]
        with _EDITING:
            return self._store.replace(self._file.id, changed, only=[MACHINE]) if changed else []

    def matches(self, number: int) -> list[tuple[Compared, Row]]:
        return self._editor.matches(self._segment(number), self._pair)

    def written(self) -> bytes:
        segments = self._store.segments(self._file.id, 0, MOST_SEGMENTS)
        return self._editor.write(self._document(), segments).data

    def _segment(self, number: int) -> Segment:
        if not (found := self._store.segments(self._file.id, number, 1)):
            raise RefusalError(404, f"the document has no segment {number}")
        return found[0]

    def _document(self) -> Document:
        return open_document(self._store.workspace.read(self._file, ORIGINAL), Path(self._file.name))

    def _advance(self, job: Job, *segments: Segment) -> None:
        self._store.advance(self._file.id, job, segments)
        self._job = job


@lru_cache(maxsize=4)
def _glossary(workspace: Workspace, id: str, kind: str) -> Glossary:
    """A document has its own copy, and so outlives the uploaded one."""
    data = workspace.read(File(id, kind, "", "", {}), GLOSSARY)
    return PackedGlossary.unpack(data)
