"""Glossaries that callers upload, and name in their requests."""

import tempfile
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Form, Response, UploadFile

from dragoman.errors import DragomanError
from dragoman.model.glossary import Glossary, PackedGlossary, load_glossary
from dragoman.service.answers import Json, RefusalError, require_within
from dragoman.service.keys import Caller
from dragoman.service.state import MayTranslate, Served, Service
from dragoman.service.workspace import Workspace

router = APIRouter(prefix="/api/glossaries", tags=["Glossaries"])
KIND = "glossary"
_SUFFIXES = (".tbx", ".xml", ".csv", ".tsv", ".tab", ".txt", ".xlsx")
_MOST_INLINE = 5000  # terms


@router.post("", status_code=201)
def upload(
    file: UploadFile,
    service: Served,
    caller: MayTranslate,
    source: Annotated[str | None, Form()] = None,
    target: Annotated[str | None, Form()] = None,
) -> Json:
    """TBX, CSV, TSV or XLSX. The languages are needed only if the file does not name them."""
    name = file.filename or ""
    if not (suffix := next((own for own in _SUFFIXES if name.lower().endswith(own)), "")):
        raise RefusalError(400, "this is not a known glossary; save it as TBX, CSV, TSV or XLSX")
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder) / f"glossary{suffix}").write_bytes(file.file.read())
        try:
            glossary = load_glossary(path, source, target)
        except DragomanError as error:
            raise RefusalError(400, str(error).replace(str(path), name)) from None
    facts = {
        "entries": len(glossary.concepts),
        "languages": sorted({tag for own in glossary.concepts for tag in own.terms}),
    }
    parts = {"concepts": PackedGlossary.of(glossary).encoded.tobytes()}
    return Json(service.workspace.add(caller.name, KIND, name, parts, **facts)._asdict(), 201)


@router.get("")
def listed(service: Served, caller: MayTranslate) -> Json:
    return Json([file._asdict() for file in service.workspace.listed(caller.name, KIND)])


@router.delete("/{id}", status_code=204)
def delete(id: str, service: Served, caller: MayTranslate) -> Response:
    service.workspace.delete(service.workspace.get(caller.name, KIND, id))
    _stored.cache_clear()
    return Response(status_code=204)


def glossary_of(
    service: Service, caller: Caller, given: str | Mapping[str, str], pair: tuple[str, str]
) -> Glossary:
    if isinstance(given, str):
        return stored_glossary(service.workspace, caller.name, given)
    require_within(len(given), _MOST_INLINE, "terms")
    require_within(sum(map(len, [*given, *given.values()])), service.limits.characters, "characters of terms")
    return load_glossary(given, *pair)


def stored_glossary(workspace: Workspace, owner: str, id: str) -> Glossary:
    return _stored(workspace, owner, workspace.get(owner, KIND, id).id)


@lru_cache(maxsize=8)
def _stored(workspace: Workspace, owner: str, id: str) -> Glossary:
    data = workspace.read(workspace.get(owner, KIND, id), "concepts")
    return PackedGlossary.unpack(data)
