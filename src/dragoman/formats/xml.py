"""XML in any encoding, whole or as a stream. No entity is expanded and nothing is fetched."""

import codecs
import html
import io
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO, cast

from lxml import etree
from lxml.etree import _Element as Element

from dragoman.errors import DragomanError
from dragoman.formats.files import open_binary
from dragoman.progress import Progress

XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
XML_SPACE = "{http://www.w3.org/XML/1998/namespace}space"
DEEPEST = 256  # libxml2's own limit
_CHUNK_BYTES = 1 << 16
_LINES_NAMED = 5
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


def parse_xml(data: bytes, path: Path) -> Element:
    """The root, with all comments and white space. A character that XML forbids is read as a space."""
    parser = _parser(events=())
    with _naming_faults(path):
        for chunk in _legal_chunks(_decoded(io.BytesIO(data), path), []):
            _feed(parser, chunk, path)
        return parser.close()


def xml_bytes(root: Element) -> bytes:
    """The whole file that `root` is in, as UTF-8."""
    tree = root.getroottree()
    alone: Any = tree.docinfo.standalone or None
    return etree.tostring(tree, encoding="UTF-8", xml_declaration=True, standalone=alone)


def stream_xml(
    path: Path, names: Sequence[str], roots: Sequence[str], progress: Progress
) -> Iterator[Element]:
    """The elements with these local names, each with its ancestors, in constant memory."""
    parser = _parser(tag=[f"{{*}}{name}" for name in names], remove_comments=True, remove_pis=True)
    repaired: list[int] = []
    with open_binary(path) as stream, _naming_faults(path):
        for chunk in _legal_chunks(_decoded(stream, path), repaired):
            _feed(parser, chunk, path)
            for _, element in cast(Iterator[tuple[str, Element]], parser.read_events()):
                yield element
                _discard_before(element)
        require_root(parser.close(), roots, path)
    if repaired:
        lines = ", ".join(map(str, repaired[:_LINES_NAMED])) + (" and more" * (len(repaired) > _LINES_NAMED))
        progress.note(f"{path}, line {lines}: a character that XML forbids was read as a space")


def require_root(root: Element, names: Sequence[str], path: Path) -> None:
    """The first name is the format's."""
    if (name := local_name(root)) not in names:
        format = names[0].upper()
        raise DragomanError(f"this XML is <{name}>, not {format}; export it as {format}", path, line_of(root))


def legal(text: str) -> str:
    """With a space for each character that XML forbids."""
    return FORBIDDEN_CHARACTER.sub(" ", text.encode(errors="replace").decode())


class Repairs:
    """Counts what `legal` changes in one file."""

    def __init__(self) -> None:
        self._count = 0

    def legal(self, text: str) -> str:
        self._count += len(FORBIDDEN_CHARACTER.findall(text))
        return legal(text)

    def note(self, path: Path, progress: Progress) -> None:
        if self._count:
            progress.note(f"{path}: {self._count:,} character(s) that XML forbids were written as spaces")


def line_of(element: Element) -> int:
    return cast(int | None, element.sourceline) or 0


def local_name(element: Element) -> str:
    """Empty for a comment, an instruction or an entity."""
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def namespace_of(element: Element) -> str:
    """In braces, as it stands before a local name."""
    return element.tag.removesuffix(local_name(element))


def add_text(element: Element, text: str) -> None:
    """After all that it holds."""
    if (last := next(element.iterchildren(reversed=True), None)) is None:
        element.text = (element.text or "") + text
    else:
        last.tail = (last.tail or "") + text


def own_text(element: Element) -> str:
    """Without that of its children."""
    return "".join([element.text or "", *(child.tail or "" for child in element)])


def entity_text(entity: Element) -> str:
    """What HTML means by it, since the file's own definitions are not read."""
    return html.unescape(entity.text or "")


def _parser(**options: Any) -> etree.XMLPullParser:
    return etree.XMLPullParser(
        encoding="utf-8", resolve_entities=False, load_dtd=False, no_network=True, **options
    )


@contextmanager
def _naming_faults(path: Path) -> Iterator[None]:
    try:
        yield
    except etree.XMLSyntaxError as error:
        raise _broken(error.msg, path, error.lineno) from None


def _encoding(start: bytes) -> str:
    for signature, encoding in _SIGNATURES.items():
        if start.startswith(signature):
            return encoding
    declared = _DECLARED_ENCODING.match(start)
    name = declared[1].decode() if declared else "utf-8"
    # A declaration that can be read as ASCII is not in UTF-16, though converted files still claim so.
    return "utf-8" if name.lower().startswith("utf") else name


def _decoded(stream: BinaryIO, path: Path) -> Iterator[tuple[int, str]]:
    """The text in pieces that each end with a tag, and the line on which each starts."""
    start = stream.read(_CHUNK_BYTES)
    encoding = _encoding(start)
    line, pending = 1, ""
    try:
        decoder = codecs.getincrementaldecoder(encoding)()
        for chunk in chain([start], iter(partial(stream.read, _CHUNK_BYTES), b""), [b""]):
            text = pending + decoder.decode(chunk, final=not chunk)
            end = text.rfind(">") + 1 if chunk else len(text)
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


def _legal_chunks(pieces: Iterator[tuple[int, str]], repaired: list[int]) -> Iterator[bytes]:
    """Puts a space for each character that XML forbids, and adds its line to `repaired`.

    The parser's own recovery is no use here: it drops whole units without a word.
    """
    for line, text in pieces:
        references = [match for match in _CHARACTER_REFERENCE.finditer(text) if not _is_legal(match)]
        faults = sorted(match.span() for match in chain(references, FORBIDDEN_CHARACTER.finditer(text)))
        kept, done = [], 0
        for start, end in faults:
            kept.append(text[done:start])
            line, done = line + kept[-1].count("\n"), end
            if len(repaired) <= _LINES_NAMED and line not in repaired:
                repaired.append(line)
        yield " ".join([*kept, text[done:]]).encode()


def _feed(parser: etree.XMLPullParser, chunk: bytes, path: Path) -> None:
    """At an undeclared entity lxml stops parsing, yet raises nothing."""
    parser.feed(chunk)
    for error in parser.feed_error_log.filter_from_fatals():
        raise _broken(error.message, path, error.line)


def _broken(cause: str, path: Path, line: int | None) -> DragomanError:
    cause = " ".join(re.sub(r", line \d+, column \d+$", "", cause).split())
    if "depth" in cause:
        return DragomanError(f"the XML is nested more than {DEEPEST} deep, which is the limit", path, line)
    return DragomanError(f"the XML is broken or cut short ({cause}); mend it or export it again", path, line)


def _discard_before(element: Element) -> None:
    """Keeps memory constant. The parser may still be adding to what follows it."""
    parent = element.getparent()
    while parent is not None and (previous := element.getprevious()) is not None:
        parent.remove(previous)
