"""Endpoints for human evaluation: an owner's studies, and the blind rating of their outputs."""

from collections import Counter
from typing import Annotated, Any

from fastapi import APIRouter, File, Form, Query, Response, UploadFile
from pydantic import BaseModel, Field

from dragoman.formats.lines import language_of
from dragoman.model.studies import MOST_SEGMENTS, MOST_SYSTEMS, Item, read_study
from dragoman.model.study_results import BEST, SCALES, WORST, ratings_csv, results
from dragoman.service.answers import Json, RefusalError
from dragoman.service.evaluations_store import KIND, Rater, Stored, add_study, begun
from dragoman.service.received import attachment, received
from dragoman.service.state import MayTranslate, Served
from dragoman.text.languages import is_right_to_left, normalise

router = APIRouter(prefix="/api", tags=["Evaluations"])
_Language = Annotated[str | None, Form(max_length=50)]
_Route = Annotated[str, Field(max_length=200)]
_Name = Annotated[
    str, Query(max_length=60, pattern=r"^[^()]*$", description="Of a person at the owner's machine.")
]


class Grades(BaseModel):
    adequacy: int = Field(ge=WORST, le=BEST)
    fluency: int = Field(ge=WORST, le=BEST)


@router.post("/evaluations", status_code=201)
def create(
    source_file: UploadFile,
    service: Served,
    caller: MayTranslate,
    outputs: Annotated[list[UploadFile], File(default_factory=list, description="A file for each system.")],
    routes: Annotated[list[_Route], Form(default_factory=list, description="As in via:en or direct@word.")],
    reference: UploadFile | None = None,
    title: Annotated[str, Form(max_length=200, description="Raters see it.")] = "",
    source: _Language = None,
    target: _Language = None,
    segments: Annotated[int, Form(ge=1, le=MOST_SEGMENTS, description="How many to draw at random.")] = 100,
) -> Json:
    """From files with a segment on each line, and from the model's own routes: up to 20 systems in all."""
    if not 1 <= len(outputs) + len(routes) <= MOST_SYSTEMS:
        raise RefusalError(400, f"give 1 to {MOST_SYSTEMS} systems: files of their output, or routes")
    with received([source_file, *outputs, *filter(None, [reference])]) as files:
        names = files.names[1 : 1 + len(outputs)]
        if twice := [name for name, count in Counter([*names, *routes]).items() if count > 1]:
            raise RefusalError(400, f"two systems are called {twice[0]}; rename or remove one")
        systems = dict(zip(names, files.paths[1:], strict=False))
        study = read_study(files.paths[0], systems, files.paths[-1] if reference else None, segments)
    source = normalise(source) if source else language_of(files.names[0])
    target = normalise(target) if target else language_of(files.names[-1]) if len(files.names) > 1 else None
    if routes:
        service.require_size(study.sources)
        model = service.model
        source, target = model.pair(source, target)
        if (named := language_of(files.names[0])) in model.languages and named != source:
            cause = f"{files.names[0]} is named as {named}, but the routes translate from {source}"
            raise RefusalError(400, f"{cause}; choose another pair, or rename it")
        study = study.with_routes(model, routes, source, target)
    facts = {"title": title.strip() or files.names[0], "languages": [source, target]}
    return Json(add_study(service.workspace, caller.name, study, **facts)._asdict(), 201)


@router.get("/evaluations")
def listed(service: Served, caller: MayTranslate) -> Json:
    return Json([file._asdict() for file in service.workspace.listed(caller.name, KIND)])


@router.get("/evaluations/{id}")
def outcome(id: str, service: Served, caller: MayTranslate) -> Json:
    """For the owner: means with 95% intervals, each system's lead over the next, and Krippendorff's alpha."""
    stored = Stored.owned(service.workspace, caller.name, id)
    return Json(stored.file._asdict() | results(stored.study, stored.ratings()))


@router.get("/evaluations/{id}/export", response_class=Response)
def export(id: str, service: Served, caller: MayTranslate) -> Response:
    """For the owner: all ratings, as CSV."""
    stored = Stored.owned(service.workspace, caller.name, id)
    return attachment(ratings_csv(stored.study, stored.ratings()), "ratings.csv", "text/csv")


@router.delete("/evaluations/{id}", status_code=204)
def delete(id: str, service: Served, caller: MayTranslate) -> Response:
    service.workspace.delete(service.workspace.get(caller.name, KIND, id))
    return Response(status_code=204)


@router.get("/ratings")
def resumable(service: Served, caller: MayTranslate) -> Json:
    """Others' studies that this key has rated in."""
    return Json(begun(service.workspace, Rater.of_key(caller)))


@router.get("/ratings/{id}")
def invitation(id: str, service: Served, caller: MayTranslate) -> Json:
    """What a rater may know of a study."""
    stored = Stored.invited(service.workspace, id)
    facts = stored.file.facts
    languages = [tag and {"tag": tag, "right_to_left": is_right_to_left(tag)} for tag in facts["languages"]]
    told = {"title": facts["title"], "total": facts["outputs"], "languages": languages}
    return Json(told | {"asks_for_name": stored.asks_for_name(caller)})


@router.get("/ratings/{id}/items")
def item(
    id: str, service: Served, caller: MayTranslate, name: _Name = "", position: int | None = None
) -> Json:
    """The output at a position in this rater's own order, or else the first that they have not rated."""
    stored = Stored.invited(service.workspace, id)
    rater = stored.rater(caller, name)
    return Json(_blind(stored, rater, stored.study.order(rater.id), position))


@router.put("/ratings/{id}/items/{position}")
def rate(
    id: str, position: int, given: Grades, service: Served, caller: MayTranslate, name: _Name = ""
) -> Json:
    """Gives or changes a rating, and answers with the first output that has none."""
    stored = Stored.invited(service.workspace, id)
    order = stored.study.order((rater := stored.rater(caller, name)).id)
    stored.rate(rater, _at(order, position), given.adequacy, given.fluency)
    return Json(_blind(stored, rater, order, None))


def _blind(stored: Stored, rater: Rater, order: list[Item], position: int | None) -> dict[str, Any]:
    """Nothing here may tell which system wrote the output."""
    study, given = stored.study, {rating.item: rating.grades for rating in stored.ratings(rater)}
    progress = {"total": len(order), "done": len(given)}
    if position is None:
        position = next((at for at, item in enumerate(order) if item not in given), None)
    if position is None:
        return progress | {"position": len(order), "item": None}
    item = _at(order, position)
    reference = study.references[item.segment] if study.references else None
    texts = {"source": study.sources[item.segment], "reference": reference, "output": study.output(item)}
    grades = dict(zip(SCALES, given.get(item, ()), strict=False))
    return progress | {"position": position, "item": texts | {"grades": grades}}


def _at(order: list[Item], position: int) -> Item:
    if not 0 <= position < len(order):
        raise RefusalError(404, f"this study has {len(order):,} outputs, counted from 0")
    return order[position]
