"""Apertium's endpoints, which OmegaT speaks."""

from typing import Annotated, Any

from fastapi import APIRouter, Query, Request

from dragoman.errors import DragomanError
from dragoman.service.answers import Json, RefusalError
from dragoman.service.keys import TRANSLATE
from dragoman.service.state import Served

router = APIRouter(tags=["Apertium"])


@router.get("/translate")
async def translate(
    request: Request,
    service: Served,
    q: str = "",
    langpair: Annotated[str, Query(description="As in en|fr.")] = "",
    key: str | None = None,
) -> Json:
    """Unknown words are never marked."""
    try:
        service.access.admit(request, TRANSLATE, key, unkeyed=403)
        service.require_size([q])
        source, _, target = langpair.partition("|")
        if not (source and target):
            raise RefusalError(400, "give langpair, as in en|fr")
        results = await service.translate(q.split("\n"), source, target, n_best=1, check=False)
    except RefusalError as refusal:
        return _answer(None, refusal.status, str(refusal), refusal.headers)
    except DragomanError as error:
        return _answer(None, 400, service.without_paths(error))
    return _answer({"translatedText": "\n".join(best.text for best, *_ in results)})


@router.get("/listPairs")
async def list_pairs(service: Served) -> Json:
    return _answer(
        [{"sourceLanguage": source, "targetLanguage": target} for source, target in service.model.pairs]
    )


def _answer(data: Any, status: int = 200, details: str | None = None, headers: Any = None) -> Json:
    body = {"responseData": data, "responseDetails": details, "responseStatus": status}
    return Json(body | ({"error": details} if details else {}), status, headers)
