"""LibreTranslate's endpoints, as its clients call them."""

import json
from itertools import islice
from typing import Annotated, Any, Literal, TypeVar

from fastapi import APIRouter, Request
from pydantic import BaseModel, Field, ValidationError
from starlette.concurrency import run_in_threadpool

from dragoman.formats.documents.opening import SUFFIXES
from dragoman.model.documents import translate_markup
from dragoman.service.answers import Json, RefusalError, first_fault
from dragoman.service.guard import media_type
from dragoman.service.keys import CORRECT, TRANSLATE, Caller
from dragoman.service.languages import detect
from dragoman.service.state import Served, Service
from dragoman.text.language_names import english_name
from dragoman.text.languages import resolve

router = APIRouter(tags=["LibreTranslate"])
AUTO = "auto"
Filled = Annotated[str, Field(min_length=1)]


class Keyed(BaseModel):
    api_key: str | None = None


class Detection(Keyed):
    q: Filled


class Translating(Keyed):
    q: Filled | Annotated[list[str], Field(min_length=1)]
    source: Filled = Field(description="A language code, or auto.")
    target: Filled
    format: Literal["text", "html", ""] | None = None
    alternatives: Annotated[int, Field(ge=0)] | None = None


class Suggestion(Keyed):
    q: Filled
    s: Filled = Field(description="The translation to learn.")
    source: Filled
    target: Filled


Asked = TypeVar("Asked", bound=Keyed)


def _taking(kind: type[BaseModel]) -> dict[str, Any]:
    """Describes a body that `_read` parses."""
    content = {"schema": kind.model_json_schema()}
    return {
        "requestBody": {
            "content": dict.fromkeys(["application/json", "application/x-www-form-urlencoded"], content)
        }
    }


@router.post("/translate", openapi_extra=_taking(Translating))
async def translate(request: Request) -> Json:
    """Parameters come as JSON, as a form or in the query string."""
    service: Service = request.app.state.service  # a dependency would cost a tenth of the time
    asked, _ = await _read(request, service, Translating, TRANSLATE)
    texts, more = [asked.q] if isinstance(asked.q, str) else asked.q, asked.alternatives or 0
    service.require_size(texts, more)
    target = resolve(asked.target, service.model.languages)
    source, confidence = await _source_of(service, asked.source, texts, target)
    found = await _translations(service, texts, source, target, asked.format == "html", more)
    columns: dict[str, list[Any]] = {"translatedText": [own[0] for own in found]}
    if confidence is not None:
        columns["detectedLanguage"] = [{"confidence": confidence, "language": source}] * len(texts)
    if more:
        columns["alternatives"] = [own[1:] for own in found]
    return Json({name: own[0] for name, own in columns.items()} if isinstance(asked.q, str) else columns)


@router.get("/languages")
@router.post("/languages", include_in_schema=False)  # as older releases of libretranslatepy ask
async def languages(service: Served) -> Json:
    model = service.model
    return Json(
        [
            {
                "code": tag,
                "name": english_name(tag),
                "targets": sorted({tag, *(b for a, b in model.pairs if a == tag)}),
            }
            for tag in model.languages
        ]
    )


@router.post("/detect", openapi_extra=_taking(Detection))
async def detect_language(request: Request, service: Served) -> Json:
    """Among the model's languages."""
    asked, _ = await _read(request, service, Detection, TRANSLATE)
    service.require_size([asked.q])
    found = await run_in_threadpool(detect, asked.q, service.model.languages)
    return Json(
        [
            {"confidence": chance, "language": tag}
            for rank, (tag, chance) in enumerate(found)
            if chance or not rank
        ]
    )


@router.post("/suggest", openapi_extra=_taking(Suggestion))
async def suggest(request: Request, service: Served) -> Json:
    """Learns a correction, so it needs a key with the permission `correct`."""
    asked, caller = await _read(request, service, Suggestion, CORRECT)
    model = service.model
    learnt = await run_in_threadpool(
        model.learn, asked.q, asked.s, asked.source, asked.target, origin=caller.name
    )
    service.metrics.corrections.inc(len(learnt))
    return Json({"success": True})


@router.get("/frontend/settings")
async def frontend_settings(request: Request, service: Served) -> Json:
    pair = ({"code": tag, "name": english_name(tag)} for tag in service.model.pairs[0])
    return Json(
        {
            "charLimit": service.limits.characters,
            "frontendTimeout": 300,
            "apiKeys": True,
            "keyRequired": bool(service.access.why_key_is_needed(request)),
            "suggestions": True,
            "filesTranslation": True,
            "supportedFilesFormat": SUFFIXES,
            "language": dict(zip(("source", "target"), pair, strict=True)),
        }
    )


async def _read(
    request: Request, service: Service, kind: type[Asked], permission: str
) -> tuple[Asked, Caller]:
    if media_type(request.headers).endswith("json"):
        try:
            given = json.loads(await request.body())
        except (ValueError, RecursionError):
            given = None
        if not isinstance(given, dict):
            raise RefusalError(400, "the body is not a JSON object")
    else:
        async with request.form(max_files=0, max_part_size=service.limits.body_bytes) as form:
            given = {**form, **request.query_params}
    key = given.get("api_key") or request.query_params.get("api_key")
    caller = service.access.admit(request, permission, key if isinstance(key, str) else None, unkeyed=400)
    try:
        return kind.model_validate(given), caller
    except ValidationError as error:
        raise RefusalError(400, first_fault(error.errors())) from None


async def _source_of(service: Service, given: str, texts: list[str], target: str) -> tuple[str, float | None]:
    """A batch is judged as a whole: it is mostly one post or file, and its short texts tell too little."""
    if given.lower() != AUTO:
        return resolve(given, service.model.languages), None
    sources = [*(source for source, other in service.model.pairs if other == target), target]
    return (await run_in_threadpool(detect, " ".join(texts), sources))[0]


async def _translations(
    service: Service, texts: list[str], source: str, target: str, is_html: bool, more: int
) -> list[list[str]]:
    """Each text's translation, and then its alternatives."""
    if source == target:
        return [[text] for text in texts]
    if is_html:
        return [
            [text] for text in await run_in_threadpool(translate_markup, service.model, texts, source, target)
        ]
    split = [text.split("\n") for text in texts]
    results = iter(
        await service.translate(
            [line for lines in split for line in lines], source, target, n_best=1 + more, check=False
        )
    )
    found = []
    for lines in split:
        lists = list(islice(results, len(lines)))
        found.append(
            [
                "\n".join(own[min(rank, len(own) - 1)].text for own in lists)
                for rank in range(max(map(len, lists)))
            ]
        )
    return found
