"""Endpoints for reviewing the alignment of two documents."""

from pathlib import PurePath
from typing import Annotated, Literal

from fastapi import APIRouter, Form, Response, UploadFile
from pydantic import BaseModel, Field

from dragoman.formats.beads import DOUBTFUL
from dragoman.model import review_exports
from dragoman.model.bead_review import MOST_SENTENCES, bead_at, confirming, linking, start_review
from dragoman.model.word_review import MOST_TOKENS, WordLink, WordLinks, propose_links
from dragoman.service.alignments_store import KIND, add_review, open_review
from dragoman.service.answers import Json
from dragoman.service.received import attachment, received
from dragoman.service.state import MayTranslate, Served, Service
from dragoman.text.languages import is_right_to_left

router = APIRouter(prefix="/api/alignments", tags=["Alignments"])
_Language = Annotated[str | None, Form(max_length=50)]
_Sentences = Annotated[list[int], Field(max_length=MOST_SENTENCES)]


class Edit(BaseModel):
    version: int = Field(description="The one that you have seen. Any other is refused with 409.")
    action: Literal["link", "confirm", "reopen", "undo", "redo"]
    source: _Sentences = Field([], description="To link: the sentences that leave their beads and form one.")
    target: _Sentences = []
    bead: int = Field(0, description="To confirm or reopen.")


class Links(BaseModel):
    links: list[WordLink] = Field(
        max_length=10 * MOST_TOKENS, description="The source's token, the target's, and whether it is sure."
    )


@router.post("", status_code=201)
def upload(
    source_file: UploadFile,
    target_file: UploadFile,
    service: Served,
    caller: MayTranslate,
    source: _Language = None,
    target: _Language = None,
    lines: Annotated[bool, Form(description="Each line or paragraph is one sentence.")] = False,
) -> Json:
    """Aligns two documents of up to 30,000 sentences. Their names or texts tell the missing languages."""
    with received([source_file, target_file]) as files:
        texts, beads = start_review(files.paths, source, target, lines, files)
    facts = {"names": files.names, "notes": files.notes}
    return Json(
        add_review(service.workspace, caller.name, files.names[0], texts, beads, **facts)._asdict(), 201
    )


@router.get("")
def listed(service: Served, caller: MayTranslate) -> Json:
    return Json([file._asdict() for file in service.workspace.listed(caller.name, KIND)])


@router.get("/{id}")
def whole(id: str, service: Served, caller: MayTranslate) -> Json:
    """A bead is its source sentences, its target sentences, its confidence, and whether it is confirmed."""
    with open_review(service.workspace, caller.name, id) as review:
        texts, state = review.texts(), review.state() | {"linked": review.linked()}
    shown = {"doubtful": DOUBTFUL, "right_to_left": [*map(is_right_to_left, texts.languages)]}
    return Json(review.file._asdict() | state | shown | {"sentences": texts.sentences, "beads": review.beads})


@router.delete("/{id}", status_code=204)
def delete(id: str, service: Served, caller: MayTranslate) -> Response:
    service.workspace.delete(service.workspace.get(caller.name, KIND, id))
    return Response(status_code=204)


@router.post("/{id}/edits")
def edit(id: str, asked: Edit, service: Served, caller: MayTranslate) -> Json:
    """Tells which beads were removed and added, from `start` on."""
    with open_review(service.workspace, caller.name, id, asked.version, write=True) as review:
        if asked.action in ("undo", "redo"):
            splice = review.undo() if asked.action == "undo" else review.redo()
        elif asked.action == "link":
            splice = review.edit(linking(review.beads, asked.source, asked.target))
        else:
            splice = review.edit(confirming(review.beads, asked.bead, asked.action == "confirm"))
        return Json(splice._asdict() | review.state())


@router.get("/{id}/beads/{at}/links")
def links(id: str, at: int, version: int, service: Served, caller: MayTranslate) -> Json:
    """A bead's tokens, with the links that were saved, or else with proposed ones."""
    return Json(_links(service, caller.name, id, version, at)._asdict())


@router.put("/{id}/beads/{at}/links")
def save_links(id: str, at: int, version: int, given: Links, service: Served, caller: MayTranslate) -> Json:
    """Only saved links are exported as gold."""
    corrected = _links(service, caller.name, id, version, at).corrected(given.links)
    with open_review(service.workspace, caller.name, id, version, write=True) as review:
        review.save_links(review.beads[at], corrected)
    return Json(corrected._asdict())


@router.delete("/{id}/beads/{at}/links", status_code=204)
def forget_links(id: str, at: int, version: int, service: Served, caller: MayTranslate) -> Response:
    with open_review(service.workspace, caller.name, id, version, write=True) as review:
        review.forget_links(bead_at(review.beads, at))
    return Response(status_code=204)


@router.get("/{id}/export", response_class=Response)
def export(
    id: str, format: Literal["tmx", "beads", "links"], service: Served, caller: MayTranslate
) -> Response:
    """TMX; or a ZIP of gold beads or gold links with their text."""
    with open_review(service.workspace, caller.name, id) as review:
        texts, stem = review.texts(), PurePath(review.file.name).stem
        pairs = [own for bead in review.beads if format == "links" and (own := review.links(bead))]
    if format == "tmx":
        return attachment(review_exports.memory(texts, review.beads), f"{stem}.tmx", "application/xml")
    if format == "beads":
        return attachment(
            review_exports.gold_beads(texts, review.beads), f"{stem}.beads.zip", "application/zip"
        )
    return attachment(
        review_exports.gold_links(texts.languages, pairs), f"{stem}.links.zip", "application/zip"
    )


def _links(service: Service, owner: str, id: str, version: int, at: int) -> WordLinks:
    with open_review(service.workspace, owner, id, version) as review:
        bead = bead_at(review.beads, at)
        saved, texts = review.links(bead), review.texts()
    return saved or propose_links(service.model, texts.languages, texts.of(bead))
