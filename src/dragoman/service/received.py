"""Uploads as files that the readers can open, and answers that browsers save."""

import re
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path, PureWindowsPath
from threading import BoundedSemaphore
from urllib.parse import quote

from fastapi import Response, UploadFile

from dragoman.errors import DragomanError
from dragoman.formats.documents.opening import format_of, require_translatable
from dragoman.formats.files import open_binary
from dragoman.progress import Progress
from dragoman.service.answers import RefusalError

_MOST_TEXT_BYTES = 10 << 20  # once decompressed
_PACKAGES = ("docx", "pptx", "xlsx")  # whose pictures may be far larger
_TURNS = BoundedSemaphore(2)  # as aligning takes a core, and up to a gigabyte


class Received(Progress):
    """The files under names like their own, which tell formats and languages; and the notes on them."""

    def __init__(self, uploads: Sequence[UploadFile], folder: Path) -> None:
        self.names = [PureWindowsPath(upload.filename or "").name[-200:] or "file" for upload in uploads]
        safe = (re.sub(r"[^\w.-]", "_", name)[-60:] for name in self.names)
        # Two names tell their languages only if their folders are named alike.
        self.paths = [folder / str(at) / "received" / f"upload.{name}" for at, name in enumerate(safe)]
        self.notes: list[str] = []

    def note(self, message: str) -> None:
        self.notes.append(self.in_callers_terms(message))

    def in_callers_terms(self, message: str) -> str:
        message = re.sub(r"with --(from and --to|from|to)$", "in the form", message)
        for path, name in zip(self.paths, self.names, strict=True):
            message = message.replace(str(path), name)
        return message


@contextmanager
def received(uploads: Sequence[UploadFile]) -> Iterator[Received]:
    with _turn(), tempfile.TemporaryDirectory() as folder:
        files = Received(uploads, Path(folder))
        try:
            for upload, path in zip(uploads, files.paths, strict=True):
                path.parent.mkdir(parents=True)
                path.write_bytes(upload.file.read())
                require_translatable(path)
                _require_small(path)
            yield files
        except DragomanError as error:
            raise DragomanError(files.in_callers_terms(str(error))) from None


def attachment(content: bytes, name: str, media_type: str) -> Response:
    disposition = f"attachment; filename*=utf-8''{quote(name, safe='', errors='replace')}"
    return Response(content, headers={"Content-Disposition": disposition}, media_type=media_type)


@contextmanager
def _turn() -> Iterator[None]:
    if not _TURNS.acquire(blocking=False):
        raise RefusalError(429, "other uploads are being worked on; try again shortly", {"Retry-After": "10"})
    try:
        yield
    finally:
        _TURNS.release()


def _require_small(path: Path) -> None:
    with open_binary(path) as stream:
        if format_of(path) not in _PACKAGES and len(stream.read(_MOST_TEXT_BYTES + 1)) > _MOST_TEXT_BYTES:
            raise DragomanError(f"a text may have at most {_MOST_TEXT_BYTES >> 20} MB; split it", path)
