"""Which format a document has."""

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from dragoman.errors import DragomanError
from dragoman.formats.files import AnyPath, open_binary, plain_name

if TYPE_CHECKING:
    from dragoman.formats.documents.base import Document

LARGEST = 1 << 29  # bytes
# By name, so that a run loads only the formats that it meets.
_FORMATS = {
    "plain.PlainText": ".txt .text",
    "docx.Docx": ".docx .docm .dotx",
    "pptx.Pptx": ".pptx .pptm .potx .ppsx",
    "xlsx.Xlsx": ".xlsx .xlsm .xltx",
    "html.Html": ".html .htm .xhtml",
    "xliff.Xliff": ".xlf .xliff .sdlxliff .mqxliff .mxliff",
    "po.Po": ".po .pot",
    "srt.Srt": ".srt",
    "messages.Messages": ".json .arb",
}
_BY_SUFFIX = {suffix: home for home, suffixes in _FORMATS.items() for suffix in suffixes.split()}
SUFFIXES = list(_BY_SUFFIX)
_TO_CONVERT = {
    **dict.fromkeys([".doc", ".odt", ".rtf", ".pdf"], "DOCX"),
    **dict.fromkeys([".ppt", ".odp"], "PPTX"),
    **dict.fromkeys([".xls", ".ods"], "XLSX"),
}


def suffix_of(path: AnyPath) -> str:
    return Path(plain_name(path)).suffix.lower()


def is_document(path: AnyPath) -> bool:
    return suffix_of(path) in _BY_SUFFIX


def is_text(path: AnyPath) -> bool:
    """Whether it is a document that a terminal or a pipe can take."""
    return is_document(path) and format_of(path) not in ("docx", "pptx", "xlsx") and not Path(path).is_dir()


def format_of(path: AnyPath) -> str:
    return _home(path).partition(".")[0]


def needs_converting(path: AnyPath) -> bool:
    return suffix_of(path) in _TO_CONVERT


def require_translatable(path: AnyPath) -> None:
    if better := _TO_CONVERT.get(suffix_of(path)):
        raise DragomanError(f"this format cannot be translated as it is; save it as {better}", path)


def read_document(path: AnyPath) -> "Document":
    """A file with any other suffix is read as plain text."""
    require_translatable(path)
    with open_binary(path) as stream:
        data = stream.read(LARGEST + 1)
    if len(data) > LARGEST:
        raise DragomanError(f"a document may have at most {LARGEST >> 20} MB; split it", path)
    return open_document(data, Path(path))


def open_document(data: bytes, path: Path) -> "Document":
    """`path` only names the format, and the file in messages."""
    module, name = _home(path).split(".")
    return getattr(import_module(f"{__package__}.{module}"), name)(data, path)


def _home(path: AnyPath) -> str:
    return _BY_SUFFIX.get(suffix_of(path), _BY_SUFFIX[".txt"])
