"""Searching the translation memory and the dictionary. Queries are posted, so that no proxy logs them."""

from fastapi import APIRouter
from pydantic import BaseModel, Field

from dragoman.formats.arrays import as_json
from dragoman.model.searching import MOST_MATCHES
from dragoman.service.answers import Json
from dragoman.service.state import MaySearch, Served

router = APIRouter(prefix="/api/memory", tags=["Memory"])
_LONGEST_QUERY, _MOST_CITATIONS = 5000, 500


class Search(BaseModel):
    text: str = Field(max_length=_LONGEST_QUERY)
    source: str | None = None
    target: str | None = None


class FuzzySearch(Search):
    least: int = Field(70, ge=1, le=100, description="The likeness that a match needs, in percent.")
    most: int = Field(5, ge=1, le=MOST_MATCHES)


class PhraseSearch(Search):
    in_target: bool = Field(False, description="Whether the words are in the target language.")
    most: int = Field(20, ge=1, le=_MOST_CITATIONS)


@router.post("/matches")
def matches(asked: FuzzySearch, service: Served, _: MaySearch) -> Json:
    """The stored segments that are most like the text, and where each differs. Spans count code points."""
    found = service.model.search(asked.text, asked.source, asked.target, least=asked.least, most=asked.most)
    return Json(as_json(found))


@router.post("/concordance")
def concordance(asked: PhraseSearch, service: Served, _: MaySearch) -> Json:
    """The stored segments that have these words in a row, with the spans of them and their translation."""
    found = service.model.concordance(
        asked.text, asked.source, asked.target, in_target=asked.in_target, most=asked.most
    )
    return Json(as_json(found))


@router.post("/dictionary")
def dictionary(asked: Search, service: Served, _: MaySearch) -> Json:
    """The likeliest translations of each word."""
    return Json(as_json(service.model.look_up(asked.text, asked.source, asked.target)))
