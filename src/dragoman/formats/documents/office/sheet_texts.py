"""The kinds of text in a workbook: strings with their runs, comments, and the headers of printed pages."""

import re
from collections.abc import Iterator, Sequence
from copy import deepcopy
from functools import partial

from lxml import etree
from lxml.etree import _Element as Element

from dragoman.formats.documents.office.proofing import Proofing
from dragoman.formats.documents.office.runs import Piece, Runs, look_of
from dragoman.formats.documents.office.texts import (
    Text,
    TooLongError,
    escaped,
    plain_text,
    unescaped,
)
from dragoman.formats.xml import XML_SPACE, local_name, own_text
from dragoman.text.markup import Content, text_of

# In characters. Excel calls a file with more corrupt.
_LONGEST_STRING = 32_767
_LONGEST_MARGIN = 255
_LONGEST_MESSAGES = {"promptTitle": 32, "prompt": 255, "errorTitle": 32, "error": 255}
_MARGIN_CODE = re.compile(
    r'(&(?:"[^"]*"|[0-9]+|K[0-9A-Fa-f]{2}[-+0-9A-Fa-f]{4}|P[-+][0-9]+|\[[^\]]*\]|.))', re.DOTALL
)
_MARGIN_SECTIONS, _MARGIN_VALUES = "LCR", "PNDTFAZ["


def string_as_text(string: Element, place: str, part: str, author: str = "") -> Text:
    """A comment's string starts with the name of its `author`, which stays."""
    pieces = []
    for child in string.iterchildren("{*}t", "{*}r"):
        is_run = local_name(child) == "r"
        if text := "".join(unescaped(own_text(text)) for text in child.iter("{*}t")):
            look = look_of(child.find("{*}rPr")) if is_run else ()
            pieces.append(
                Piece(text, look, child if is_run else None, fixed=text.strip() == f"{author}:" != ":")
            )
    runs = Runs(pieces)
    return Text(runs.content, place, part, partial(_write_string, string, runs))


def set_string(string: Element, text: str) -> None:
    _fill(string, [Piece(text, (), None)])


def note_texts(root: Element, place: str, part: str) -> Iterator[Text]:
    authors = {str(number): author.text or "" for number, author in enumerate(root.iter("{*}author"))}
    for note in root.iter("{*}comment"):
        author = authors.get(note.get("authorId", ""), "")
        for string in note.iterchildren("{*}text"):
            text = string_as_text(string, f"{place}, comment on {note.get('ref')}", part, author)
            yield text._replace(copy=author.startswith("tc="))  # stands in for a threaded comment


def thread_texts(root: Element, place: str, part: str) -> Iterator[Text]:
    for comment in root.iter("{*}threadedComment"):
        for element in comment.iterchildren("{*}text"):
            runs = Runs(list(_with_mentions(own_text(element), comment.findall("{*}mentions/{*}mention"))))
            write = partial(_write_thread, element, runs)
            yield Text(runs.content, f"{place}, comment on {comment.get('ref')}", part, write)


def sheet_messages(root: Element, place: str, part: str) -> Iterator[Text]:
    """What it says when printed, and to someone who fills it in."""
    for element in root.iterfind("{*}headerFooter/*"):
        runs = Runs(list(_margin_pieces(unescaped(own_text(element)))))
        name = "header" if local_name(element).endswith("Header") else "footer"
        yield Text(runs.content, f"{place}, {name}", part, partial(_write_margin, element, runs))
    for rule in root.iter("{*}dataValidation"):
        for attribute, longest in _LONGEST_MESSAGES.items():
            yield plain_text(rule, attribute, f"{place}, input message", part, longest)


def _write_string(string: Element, runs: Runs, content: Content, _: Proofing) -> None:
    if len(text_of(content)) > _LONGEST_STRING:
        raise TooLongError
    _fill(string, runs.pieces(content))


def _fill(string: Element, pieces: Sequence[Piece]) -> None:
    """Phonetic guides go, since they belong to the source's words."""
    space = string.tag.removesuffix(local_name(string))
    del string[:]
    for piece in pieces:
        parent = string if len(pieces) == 1 and piece.run is None else etree.SubElement(string, f"{space}r")
        if piece.run is not None:
            parent.extend(map(deepcopy, piece.run.iterchildren("{*}rPr")))
        etree.SubElement(parent, f"{space}t", {XML_SPACE: "preserve"}).text = escaped(piece.text)


def _with_mentions(text: str, mentions: Sequence[Element]) -> Iterator[Piece]:
    """A mention of a person gives its place in UTF-16."""
    units, done = text.encode("utf-16-le"), 0
    for mention in sorted(mentions, key=lambda mention: _bytes(mention, "startIndex")):
        start = max(done, _bytes(mention, "startIndex"))
        end = start + _bytes(mention, "length")
        yield Piece(units[done:start].decode("utf-16-le", "replace"), (), None)
        yield Piece(units[start:end].decode("utf-16-le", "replace"), (), None, mention, fixed=True)
        done = end
    yield Piece(units[done:].decode("utf-16-le", "replace"), (), None)


def _bytes(mention: Element, attribute: str) -> int:
    return 2 * int(value) if re.fullmatch("[0-9]{1,9}", value := mention.get(attribute, "")) else 0


def _write_thread(element: Element, runs: Runs, content: Content, _: Proofing) -> None:
    text = ""
    for piece in runs.pieces(content):
        if piece.fixed:
            piece.node.set("startIndex", str(len(text.encode("utf-16-le")) // 2))
        text += piece.text if piece.fixed else escaped(piece.text)
    element.text = text


def _margin_pieces(text: str) -> Iterator[Piece]:
    for number, part in enumerate(_MARGIN_CODE.split(text)):
        if number % 2 == 0 or part == "&&":
            yield Piece(part.replace("&&", "&"), (), None)
        else:
            shown = "\t" if part[1] in _MARGIN_SECTIONS else part if part[1] in _MARGIN_VALUES else ""
            yield Piece(shown, (), None, part, fixed=True)


def _write_margin(element: Element, runs: Runs, content: Content, _: Proofing) -> None:
    text = ""
    for piece in runs.pieces(content):
        joins_size = piece.text[:1].isdigit() and re.search(r"&[0-9]+\Z", text)
        text += piece.node if piece.fixed else " " * bool(joins_size) + piece.text.replace("&", "&&")
    if len(text) > _LONGEST_MARGIN:
        raise TooLongError
    element.text = escaped(text)
