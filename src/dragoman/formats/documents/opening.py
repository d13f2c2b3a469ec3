"""Which format a document has."""

from importlib import import_module
from pathlib import Path

from dragoman.errors import DragomanError
from dragoman.formats.documents.base import Document
from dragoman.formats.files import AnyPath, open_binary, plain_name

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


def suffix_of(path: AnyPath) -> str:
    return Path(plain_name(path)).suffix.lower()


def is_document(path: AnyPath) -> bool:
    return suffix_of(path) in _BY_SUFFIX


def read_document(path: AnyPath) -> Document:
    """A file with any other suffix is read as plain text."""
    with open_binary(path) as stream:
        data = stream.read(LARGEST + 1)
    if len(data) > LARGEST:
        raise DragomanError(f"a document may have at most {LARGEST >> 20} MB; split it", path)
    return open_document(data, Path(path))


def open_document(data: bytes, path: Path) -> Document:
    """`path` only names the format, and the file in messages."""
    module, name = _BY_SUFFIX.get(suffix_of(path), _BY_SUFFIX[".txt"]).split(".")
    return getattr(import_module(f"{__package__}.{module}"), name)(data, path)
