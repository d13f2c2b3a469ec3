"""Word's fields: which have a result to translate, and how they bind a paragraph's pieces."""

import re
from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from lxml.etree import _Element as Element

from dragoman.errors import DragomanError
from dragoman.formats.documents.office.runs import Brackets, Piece, bundle, common_holders

DEEPEST = 50  # fields within fields, or links and the like within each other
_WORDED = re.compile(r"\s*(HYPERLINK|TOC|INDEX|REF|STYLEREF|FORMTEXT|INCLUDETEXT)\b", re.IGNORECASE)
_WANTS_NUMBER = re.compile(r"\s*(REF|STYLEREF)\b.*\\[nrswf]\b", re.IGNORECASE | re.DOTALL)
_NUMBER = re.compile(r"[\W\d]+")
_COUNTS = re.compile(r"\s*(PAGE|NUMPAGES|SECTIONPAGES|PAGEREF|SEQ)\b", re.IGNORECASE)


@dataclass
class _Field:
    begin: Element
    instruction: str = ""
    separator: Element | None = None
    in_result: bool = False  # whether reading has passed the separator


def is_worded(instruction: str, result: str) -> bool:
    """Whether its result is the document's own words, and not something computed."""
    return bool(_WORDED.match(instruction)) and not (
        _WANTS_NUMBER.match(instruction) or _NUMBER.fullmatch(result)
    )


def shown_by(instruction: str, result: str) -> str:
    """A number that is yet to be computed still has a place in its sentence."""
    return result or "1" * bool(_COUNTS.match(instruction))


def too_deep(path: Path) -> DragomanError:
    return DragomanError(f"fields or links are nested more than {DEEPEST} deep, which is the limit", path)


class Fields:
    """Those of one part that are written as marks among the runs. One may span many paragraphs."""

    def __init__(self, root: Element, space: str, deleted: Set[Element], path: Path) -> None:
        self._by_mark: dict[Element, _Field] = {}  # only of fields that end
        self._open: list[_Field] = []
        pending: list[_Field] = []
        for mark in root.iter(f"{space}fldChar", f"{space}instrText"):
            if mark in deleted:
                continue
            if (kind := mark.get(f"{space}fldCharType")) == "begin":
                pending.append(_Field(mark))
                if len(pending) > DEEPEST:
                    raise too_deep(path)
            elif pending and kind == "end":
                field = pending.pop()
                self._by_mark |= {m: field for m in (field.begin, field.separator, mark) if m is not None}
            elif pending and kind == "separate":
                pending[-1].separator = mark
            elif pending:
                pending[-1].instruction += mark.text or ""

    def bound(self, pieces: list[Piece]) -> list[Piece]:
        """The next paragraph, with each field fixed as one piece or made into brackets around its words.

        The marks of a field that goes on in another paragraph count as a line break, which nothing crosses.
        """
        if not self._open and not any(piece.node in self._by_mark for piece in pieces if piece.fixed):
            return pieces
        done: list[Piece] = []
        starts: list[int] = []
        machinery = set()
        for piece in pieces:
            field = self._by_mark.get(piece.node)
            if field or self._is_computing():
                piece = piece._replace(fixed=True)
                machinery.add(piece.node)
            done.append(piece)
            if not field:
                continue
            if piece.node is field.begin:
                self._open.append(field)
                starts.append(len(done) - 1)
            elif piece.node is field.separator:
                field.in_result = True
            elif self._open:
                self._open.pop()
                if starts:
                    start = starts.pop()
                    done[start:] = _whole_field(done[start:], field)
        return _with_walls(done, machinery)

    def _is_computing(self) -> bool:
        return not all(field.in_result and is_worded(field.instruction, "") for field in self._open)


def _whole_field(pieces: Sequence[Piece], field: _Field) -> list[Piece]:
    nodes = [piece.node for piece in pieces]
    start = nodes.index(field.separator) + 1 if field.in_result and field.separator in nodes else len(pieces)
    result = pieces[start:-1]
    text = "".join(piece.text for piece in result)
    if all(piece.fixed for piece in result) or not is_worded(field.instruction, text):
        return [bundle([piece._replace(fixed=True) for piece in pieces], shown_by(field.instruction, text))]
    brackets, depth = Brackets(pieces[:start], pieces[-1:]), len(common_holders(pieces))
    return [
        piece._replace(within=(*piece.within[:depth], brackets, *piece.within[depth:])) for piece in result
    ]


def _with_walls(pieces: Iterable[Piece], machinery: Set[Element]) -> list[Piece]:
    walled: list[Piece] = []
    for is_wall, group in groupby(pieces, lambda piece: piece.node in machinery):
        stretch = list(group)
        walled += [bundle(stretch, "\n")] if is_wall else stretch
    return walled
