"""Endpoints for documents: a job translates one, and its owner edits it and downloads it."""

from pathlib import PurePath
from typing import Annotated, Any
from urllib.parse import quote

from fastapi import APIRouter, Form, Path, Query, Response, UploadFile
from pydantic import BaseModel, Field, StrictInt, StrictStr

from dragoman.formats.arrays import as_json
from dragoman.formats.documents.opening import require_translatable
from dragoman.model.segmenting import Segment
from dragoman.model.tag_rows import words_of
from dragoman.service import glossaries
from dragoman.service.answers import Json, require_within
from dragoman.service.documents_store import DOCUMENT
from dragoman.service.documents_work import GLOSSARY, MOST_SEGMENTS, ORIGINAL, Work
from dragoman.service.keys import CORRECT, MEMORY, Caller
from dragoman.service.state import MaySearch, MayTranslate, Served, Service
from dragoman.service.workspace import File

router = APIRouter(prefix="/api/documents", tags=["Documents"])
_REFRESHED_CHARACTERS = 20_000  # in one request
_HIDDEN = ("extent", "before", "taught")
Start = Annotated[int, Query(ge=0, le=MOST_SEGMENTS)]
Number = Annotated[int, Path(ge=0, le=MOST_SEGMENTS)]


class Upload(BaseModel):
    file: UploadFile
    source: str | None = Field(None, max_length=100, description="By default, the document's own.")
    target: str | None = Field(None, max_length=100)
    route: str = Field("auto", max_length=200)
    glossary: str | None = Field(None, description="An uploaded one's id.")
    retarget: bool = Field(False, description="Replaces translations that are in another language.")


class Edit(BaseModel):
    target: list[StrictStr | StrictInt] = Field(
        max_length=10_000, description="Texts and tags: 2 is the source's second tag, and -2 closes it."
    )
    confirmed: bool = False


@router.post("", status_code=202)
def upload(
    given: Annotated[Upload, Form(media_type="multipart/form-data")], service: Served, caller: MayTranslate
) -> Json:
    """Queues a job. The document can be edited and downloaded once its `state` is `ready`."""
    return Json(service.documents.summary(submit(service, caller, DOCUMENT, given)), 202)


@router.get("")
def listed(service: Served, caller: MayTranslate) -> Json:
    """The newest first."""
    return Json(list(map(service.documents.summary, service.workspace.listed(caller.name, DOCUMENT))))


@router.get("/{id}")
def summary(id: str, service: Served, caller: MayTranslate) -> Json:
    """Its job's `state` (queued, running, ready or failed), its progress, and its counts of words."""
    return Json(service.documents.summary(service.workspace.get(caller.name, DOCUMENT, id)))


@router.delete("/{id}", status_code=204)
def delete(id: str, service: Served, caller: MayTranslate) -> Response:
    """Also cancels its job. The corrections that it taught stay."""
    service.workspace.delete(service.workspace.get(caller.name, DOCUMENT, id))
    return Response(status_code=204)


@router.get("/{id}/segments")
def segments(
    id: str,
    service: Served,
    caller: MayTranslate,
    start: Start = 0,
    count: Annotated[int, Query(ge=1, le=1000)] = 100,
) -> Json:
    """Those that are translated so far. Spans count the code points of a text without its tags."""
    job = service.documents.job(service.workspace.get(caller.name, DOCUMENT, id).id)
    found = service.documents.segments(id, start, max(min(count, job.translated - start), 0))
    return Json({"total": job.segments, "segments": [_shown(own, caller) for own in found]})


@router.put("/{id}/segments/{number}")
def save(id: str, number: Number, edit: Edit, service: Served, caller: MayTranslate) -> Json:
    """A confirmed one goes to its repetitions and, with the permission `correct`, is learnt."""
    require_within(len(words_of(edit.target)), service.limits.characters, "characters")
    teacher = caller.name if edit.confirmed and CORRECT in caller.permissions else None
    work = _ready(service, service.workspace.get(caller.name, DOCUMENT, id))
    segment, repeated = work.save(number, edit.target, edit.confirmed, teacher)
    service.metrics.corrections.inc(bool(teacher and segment.correction))
    return Json({"segment": _shown(segment, caller), "repeated": [_shown(own, caller) for own in repeated]})


@router.get("/{id}/segments/{number}/matches")
def matches(id: str, number: Number, service: Served, caller: MaySearch) -> Json:
    """From the memory, each with a `target` that can be saved as the segment's."""
    found = _ready(service, service.workspace.get(caller.name, DOCUMENT, id)).matches(number)
    return Json([as_json(own) | {"target": row} for own, row in found])


@router.post("/{id}/refresh")
def refresh(
    id: str,
    service: Served,
    caller: MayTranslate,
    start: Start = 0,
    count: Annotated[int, Query(ge=1, le=100)] = 20,
) -> Json:
    """Translates untouched segments again, with all that has been learnt. It lists those that change."""
    work = _ready(service, service.workspace.get(caller.name, DOCUMENT, id))
    return Json(
        {"segments": [_shown(own, caller) for own in work.refresh(start, count, _REFRESHED_CHARACTERS)]}
    )


@router.get("/{id}/download", response_class=Response)
def download(id: str, service: Served, caller: MayTranslate) -> Response:
    """In its own format, with all edits."""
    return attachment(service, service.workspace.get(caller.name, DOCUMENT, id))


def submit(service: Service, caller: Caller, kind: str, given: Upload) -> File:
    """What can be refused without reading the document is refused here."""
    name, source, target = given.file.filename or "document.txt", given.source or None, given.target or None
    require_translatable(name)
    if source and target:
        service.model.alternatives([], source, target, route=given.route)
    parts, glossary = {ORIGINAL: given.file.file.read()}, None
    if given.glossary:
        glossary = service.workspace.get(caller.name, glossaries.KIND, given.glossary)
        parts[GLOSSARY] = service.workspace.read(glossary, "concepts")
    facts = {"source": source, "target": target, "route": given.route, "retarget": given.retarget}
    with service.jobs.admitting:
        service.jobs.require_room(caller.name)
        file = service.workspace.add(
            caller.name, kind, name, parts, **facts, glossary=glossary and glossary.name
        )
    service.jobs.wake()
    return file


def attachment(service: Service, file: File) -> Response:
    """Never of a type that a browser would show, since a page could then act as the workbench."""
    data, path = _ready(service, file).written(), PurePath(file.name)
    suffix = ".po" if path.suffix.lower() == ".pot" else path.suffix
    name = quote(f"{path.stem}.{service.documents.job(file.id).target}{suffix}", safe="")
    headers = {"Content-Disposition": f"attachment; filename*=UTF-8''{name}"}
    return Response(data, headers=headers, media_type="application/octet-stream")


def _ready(service: Service, file: File) -> Work:
    work = Work(service.model, service.workspace, file)
    work.require_ready()
    return work


def _shown(segment: Segment, caller: Caller) -> dict[str, Any]:
    shown = {name: value for name, value in as_json(segment).items() if name not in _HIDDEN}
    if segment.match and MEMORY not in caller.permissions:
        shown["match"] = {"percent": segment.match.percent, "kind": segment.match.kind}
    return shown
