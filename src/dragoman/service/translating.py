"""Our own endpoints for the model's routes, and for translations with all that is known of them."""

from typing import Annotated, Any

from fastapi import APIRouter
from pydantic import BaseModel, Field
from starlette.concurrency import run_in_threadpool

from dragoman.engines.base import Translation
from dragoman.formats.arrays import as_json
from dragoman.memory.matches import Context
from dragoman.service.answers import Json
from dragoman.service.glossaries import glossary_of
from dragoman.service.keys import MEMORY, Caller
from dragoman.service.state import MayTranslate, Served
from dragoman.text.language_names import english_name
from dragoman.text.languages import is_right_to_left, resolve
from dragoman.text.sentences import sentences

router = APIRouter(prefix="/api", tags=["Translating"])


class Way(BaseModel):
    source: str | None = None
    target: str | None = None
    route: str = Field("auto", max_length=200, description="As in direct, via:en or direct+via:en,es.")
    engine: str | None = Field(None, max_length=200)
    glossary: str | dict[str, str] | None = Field(
        None, description="An uploaded one's id, or wordings by term."
    )


class Translating(Way):
    texts: list[str] = Field(description="One segment each.")
    contexts: list[Context] | None = Field(None, description="For each text, its key and the text before it.")
    alternatives: Annotated[int, Field(ge=0)] = 0
    explain: bool = Field(
        False, description="Adds links, phrases, pivot texts and votes. Spans count code points."
    )


class Splitting(BaseModel):
    text: str
    language: str = Field(max_length=100)


@router.get("/model")
def model(service: Served, caller: MayTranslate) -> Json:
    """Its languages, engines, routes and dev scores; the server's limits; and what the caller may do."""
    served = service.model
    facts = {
        name: value
        for name, value in served.info().items()
        if name in ("pairs", "routes", "pivots", "glossary_entries")
    }
    languages = {
        tag: {"name": english_name(tag), "right_to_left": is_right_to_left(tag)} for tag in served.languages
    }
    who = {"name": caller.name, "permissions": sorted(caller.permissions)}
    return Json(facts | {"languages": languages, "limits": service.limits._asdict(), "caller": who})


@router.post("/translate")
async def translate(asked: Translating, service: Served, caller: MayTranslate) -> Json:
    """For each text, its translations with their flags, terms and confidence, the best first."""
    service.require_size(asked.texts, asked.alternatives)
    options: dict[str, Any] = {
        "n_best": 1 + asked.alternatives,
        "explain": asked.explain,
        "route": asked.route,
        "engine": asked.engine,
    }
    if asked.glossary:
        pair = service.model.pair(asked.source, asked.target)
        options["glossary"] = await run_in_threadpool(glossary_of, service, caller, asked.glossary, pair)
    if asked.contexts is not None:
        options["contexts"] = Contexts(asked.contexts)
    results = await service.translate(asked.texts, asked.source, asked.target, **options)
    return Json({"translations": [[shown(own, caller) for own in listed] for listed in results]})


@router.post("/sentences")
def split(asked: Splitting, service: Served, _: MayTranslate) -> Json:
    """Where the sentences of a text are, to translate them one by one. Spans count code points."""
    service.require_size([asked.text])
    return Json({"spans": as_json(sentences(asked.text, resolve(asked.language, service.model.languages)))})


class Contexts(list[Context]):
    """Equal to no other, so that its request shares no batch."""

    __hash__, __eq__ = object.__hash__, object.__eq__  # type: ignore[assignment]


def shown(translation: Translation, caller: Caller) -> dict[str, Any]:
    return as_json(translation if MEMORY in caller.permissions else _without_memory(translation))


def _without_memory(translation: Translation) -> Translation:
    """Of a match, only how close it is."""
    match = translation.match and translation.match._replace(
        source="", target="", origin="", date="", translation=""
    )
    return translation._replace(match=match, legs=list(map(_without_memory, translation.legs)))
