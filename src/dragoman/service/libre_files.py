"""LibreTranslate's endpoints for files, on top of the document jobs."""

import asyncio
from pathlib import Path, PurePath
from typing import Annotated

from fastapi import APIRouter, Depends, Form, Request, Response, UploadFile
from pydantic import BaseModel, Field
from starlette.concurrency import run_in_threadpool

from dragoman.formats.documents.opening import SUFFIXES, is_document, open_document, suffix_of
from dragoman.service.answers import Json, RefusalError
from dragoman.service.documents import Upload, attachment, submit
from dragoman.service.documents_store import FAILED, PASSING, READY
from dragoman.service.keys import TRANSLATE, Caller
from dragoman.service.languages import detect
from dragoman.service.libre import AUTO
from dragoman.service.state import Served, Service
from dragoman.service.workspace import File
from dragoman.text.languages import resolve
from dragoman.text.markup import text_of

router = APIRouter(tags=["LibreTranslate"])
_POLL_SECONDS = 0.1
_SAMPLE = 200  # passages by which the language is detected


class Sent(BaseModel):
    file: UploadFile
    source: str = Field("", max_length=100, description="A language code, or auto.")
    target: str = Field("", max_length=100)
    api_key: str | None = None


async def _keyed(request: Request, service: Served, api_key: str | None = None) -> Caller:
    return service.access.admit(request, TRANSLATE, api_key, unkeyed=400)


Keyed = Annotated[Caller, Depends(_keyed)]


@router.post("/translate_file")
async def translate_file(
    sent: Annotated[Sent, Form(media_type="multipart/form-data")], request: Request, service: Served
) -> Json:
    """Answers when the file is translated. It is kept for half an hour, for the same key alone."""
    query = request.query_params
    caller = await _keyed(request, service, sent.api_key or query.get("api_key"))
    source, target = sent.source or query.get("source"), sent.target or query.get("target")
    if not (source and target):
        raise RefusalError(400, "source and target are needed; give both languages")
    if not is_document(sent.file.filename or ""):
        raise RefusalError(400, f"this format is not supported; send one of: {' '.join(SUFFIXES)}")
    if source.lower() == AUTO:
        source = await run_in_threadpool(_language_of, service, sent.file, target)
    given = Upload.model_construct(file=sent.file, source=source, target=target)
    file = await run_in_threadpool(submit, service, caller, PASSING, given)
    try:
        await _finished(request, service, file)
    except RefusalError:
        await run_in_threadpool(service.workspace.delete, file)
        raise
    return Json(
        {"translatedFileUrl": str(request.url_for("download_file", name=file.id + suffix_of(file.name)))}
    )


@router.get("/download_file/{name}", response_class=Response)
def download_file(name: str, service: Served, caller: Keyed) -> Response:
    return attachment(service, _file(service, caller, name))


@router.delete("/download_file/{name}", status_code=204)
def delete_file(name: str, service: Served, caller: Keyed) -> Response:
    service.workspace.delete(_file(service, caller, name))
    return Response(status_code=204)


def _file(service: Service, caller: Caller, name: str) -> File:
    service.documents.remove_expired()
    return service.workspace.get(caller.name, PASSING, PurePath(name).stem)


async def _finished(request: Request, service: Service, file: File) -> None:
    while (job := await run_in_threadpool(service.documents.job, file.id)).state != READY:
        if job.state == FAILED or await request.is_disconnected():
            raise RefusalError(400, job.error)
        await asyncio.sleep(_POLL_SECONDS)


def _language_of(service: Service, file: UploadFile, target: str) -> str:
    model, document = service.model, open_document(file.file.read(), Path(file.filename or ""))
    file.file.seek(0)
    target = resolve(target, model.languages)
    sources = [source for source, other in model.pairs if other == target] or model.languages
    text = " ".join(text_of(passage.content) for passage in document.passages()[:_SAMPLE])
    return detect(text[: service.limits.characters], sources)[0][0]
