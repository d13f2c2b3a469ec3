"""What the service answers with, and how it refuses."""

import json
import traceback
from collections.abc import Mapping, Sequence
from typing import Any

from fastapi.responses import JSONResponse
from pydantic import BaseModel


class Json(JSONResponse):
    def render(self, content: Any) -> bytes:
        """Half a surrogate pair is legal in JSON, but only as an escape."""
        return json.dumps(content, ensure_ascii=False, separators=(",", ":")).encode(
            errors="backslashreplace"
        )


class Problem(BaseModel):
    error: str


class RefusalError(Exception):
    def __init__(self, status: int, message: str, headers: Mapping[str, str] | None = None) -> None:
        super().__init__(message)
        self.status, self.headers = status, headers

    def response(self) -> Json:
        return Json({"error": str(self)}, self.status, self.headers)


def require_within(count: int, limit: int, what: str, status: int = 400) -> None:
    if count > limit:
        raise RefusalError(status, f"this request has {count:,} {what}, and the limit is {limit:,}; split it")


def first_fault(errors: Sequence[Any]) -> str:
    """Of those that pydantic found, without the value, which may be long."""
    place = ".".join(str(part)[:40] for part in errors[0]["loc"] if part != "body")
    return f"{place or 'the body'}: {errors[0]['msg']}"


def fault_report(error: Exception, doing: str) -> str:
    """For the log, and so without the error's message, which might quote a user's text."""
    return f"{type(error).__name__} while {doing}:\n{''.join(traceback.format_tb(error.__traceback__))}"
