"""XML in any encoding, whole or as a stream. No entity is expanded and nothing is fetched."""

import html
import io
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, cast

from lxml import etree
from lxml.etree import _Element as Element

from dragoman.errors import DragomanError
from dragoman.formats.files import open_binary
from dragoman.formats.xml_text import FORBIDDEN_CHARACTER, LINES_NAMED, legal_chunks
from dragoman.progress import Progress

XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
XML_SPACE = "{http://www.w3.org/XML/1998/namespace}space"
DEEPEST = 256  # libxml2's own limit
_LONGEST_TEXT = 10  # MB between two tags, which is its limit too


def parse_xml(data: bytes, path: Path) -> Element:
    """The root, with all comments and white space. A character that XML forbids is read as a space."""
    parser = _parser(events=())
    with _naming_faults(path):
        for chunk in legal_chunks(io.BytesIO(data), path, []):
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
        for chunk in legal_chunks(stream, path, repaired):
            _feed(parser, chunk, path)
            for _, element in cast(Iterator[tuple[str, Element]], parser.read_events()):
                yield element
                _discard_before(element)
        require_root(parser.close(), roots, path)
    if repaired:
        lines = ", ".join(map(str, repaired[:LINES_NAMED])) + (" and more" * (len(repaired) > LINES_NAMED))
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
    """Without that of its children and comments."""
    text = element.text or ""
    return text + "".join(child.tail or "" for child in element) if len(element) else text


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


def _feed(parser: etree.XMLPullParser, chunk: bytes, path: Path) -> None:
    """At an undeclared entity lxml stops parsing, yet raises nothing."""
    parser.feed(chunk)
    for error in parser.feed_error_log.filter_from_fatals():
        raise _broken(error.message, path, error.line)


def _broken(cause: str, path: Path, line: int | None) -> DragomanError:
    cause = " ".join(re.sub(r", line \d+, column \d+$", "", cause).split())
    if "depth" in cause:
        return DragomanError(f"the XML is nested more than {DEEPEST} deep, which is the limit", path, line)
    if "XML_PARSE_HUGE" in cause:
        message = (
            f"the XML has a text or an embedded file of more than {_LONGEST_TEXT} MB, which is the limit"
        )
        return DragomanError(f"{message}; export it without embedded files", path, line)
    return DragomanError(f"the XML is broken or cut short ({cause}); mend it or export it again", path, line)


def _discard_before(element: Element) -> None:
    """Keeps memory constant. The parser may still be adding to what follows it."""
    parent = element.getparent()
    while parent is not None and (previous := element.getprevious()) is not None:
        parent.remove(previous)
