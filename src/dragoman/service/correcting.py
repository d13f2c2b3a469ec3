"""Endpoints that change what the model says."""

from typing import Annotated

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel, Field

from dragoman.errors import DragomanError
from dragoman.memory.matches import Context
from dragoman.service.answers import Json, RefusalError
from dragoman.service.state import MayCorrect, MaySearch, Served

router = APIRouter(prefix="/api/corrections", tags=["Corrections"])


class Corrections(BaseModel):
    texts: list[str]
    translations: list[str]
    source: str | None = None
    target: str | None = None
    key: str = Field("", max_length=1000, description="The segment's id in its file.")
    before: str = Field("", max_length=20_000, description="The source segment before it.")


@router.post("", status_code=201)
def learn(given: Corrections, service: Served, caller: MayCorrect) -> Json:
    """They are on disk, and in force, when this answers. It lists those that are new."""
    service.require_size(given.texts)
    context = Context(given.key, given.before)
    learnt = service.model.learn(
        given.texts, given.translations, given.source, given.target, context=context, origin=caller.name
    )
    service.metrics.corrections.inc(len(learnt))
    return Json([own._asdict() for own in learnt], 201)


@router.get("")
def listed(
    service: Served,
    _: MaySearch,
    source: str | None = None,
    target: str | None = None,
    skip: Annotated[int, Query(ge=0)] = 0,
    most: Annotated[int, Query(ge=1, le=1000)] = 100,
) -> Json:
    """The newest first."""
    found = service.model.corrections(source, target)[::-1]
    return Json({"total": len(found), "corrections": [own._asdict() for own in found[skip : skip + most]]})


@router.delete("/{number}", status_code=204)
def undo(number: int, service: Served, _: MayCorrect) -> Response:
    try:
        service.model.undo(number)
    except DragomanError as error:
        raise RefusalError(404, service.without_paths(error)) from None
    return Response(status_code=204)
