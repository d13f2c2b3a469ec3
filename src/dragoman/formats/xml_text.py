"""An XML file's bytes as text that the parser takes: in UTF-8, and with no forbidden character."""

import codecs
import re
from collections.abc import Iterator
from functools import partial
from itertools import chain
from pathlib import Path
from typing import BinaryIO

from dragoman.errors import DragomanError

LINES_NAMED = 5  # of those that were repaired
_CHUNK_BYTES = 1 << 16
# The first bytes that fix an XML file's encoding, whatever its declaration says.
_SIGNATURES = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF8: "utf-8-sig",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    b"<\0": "utf-16-le",
    b"\0<": "utf-16-be",
}
_DECLARED_ENCODING = re.compile(rb"""\s*<\?xml[^>]*encoding\s*=\s*["']([\w.-]+)""")
FORBIDDEN_CHARACTER = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_CHARACTER_REFERENCE = re.compile(r"&#(?:x([0-9a-fA-F]{1,8})|([0-9]{1,8}));")
_LONGEST_REFERENCE = len("&#x0010FFFF;")


def legal_chunks(stream: BinaryIO, path: Path, repaired: list[int]) -> Iterator[bytes]:
    """Puts a space for each character that XML forbids, and adds its line to `repaired`.

    The parser's own recovery is no use here: it drops whole units without a word.
    """
    for line, text in _decoded(stream, path):
        references = [match for match in _CHARACTER_REFERENCE.finditer(text) if not _is_legal(match)]
        faults = sorted(match.span() for match in chain(references, FORBIDDEN_CHARACTER.finditer(text)))
        kept, done = [], 0
        for start, end in faults:
            kept.append(text[done:start])
            line, done = line + kept[-1].count("\n"), end
            if len(repaired) <= LINES_NAMED and line not in repaired:
                repaired.append(line)
        yield " ".join([*kept, text[done:]]).encode()


def _encoding(start: bytes) -> str:
    for signature, encoding in _SIGNATURES.items():
        if start.startswith(signature):
            return encoding
    declared = _DECLARED_ENCODING.match(start)
    name = declared[1].decode() if declared else "utf-8"
    # A declaration that can be read as ASCII is not in UTF-16, though converted files still claim so.
    return "utf-8" if name.lower().startswith("utf") else name


def _decoded(stream: BinaryIO, path: Path) -> Iterator[tuple[int, str]]:
    """The text in pieces that cut no character reference, and the line on which each starts."""
    start = stream.read(_CHUNK_BYTES)
    encoding = _encoding(start)
    line, pending = 1, ""
    try:
        decoder = codecs.getincrementaldecoder(encoding)()
        for chunk in chain([start], iter(partial(stream.read, _CHUNK_BYTES), b""), [b""]):
            text = pending + decoder.decode(chunk, final=not chunk)
            reference = text.rfind("&", -_LONGEST_REFERENCE)
            end = reference if chunk and reference >= 0 else len(text)
            yield line, text[:end]
            line, pending = line + text.count("\n", 0, end), text[end:]
    except LookupError:
        raise DragomanError(f"unknown encoding {encoding!r}; save it as UTF-8", path, 1) from None
    except UnicodeDecodeError as error:
        line += (pending + error.object[: error.start].decode(error.encoding, "replace")).count("\n")
        message = f"the text is not valid {encoding} or is cut short; save it again as UTF-8"
        raise DragomanError(message, path, line) from None


def _is_legal(reference: re.Match[str]) -> bool:
    code = int(reference[1], 16) if reference[1] else int(reference[2])
    return code <= 0x10FFFF and not 0xD800 <= code <= 0xDFFF and not FORBIDDEN_CHARACTER.match(chr(code))
