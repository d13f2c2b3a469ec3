"""An XLIFF source as tagged text, and its translation as a row of texts and codes."""

from collections.abc import Iterator
from itertools import pairwise

import regex

from dragoman.formats.codes import Code, Role, as_tree
from dragoman.formats.xliff.inline import Inline, equivalents, is_protected
from dragoman.text.markup import Content, Pair, Tag, joined, tags_in
from dragoman.text.protected import VARIABLE

_VARIABLE = regex.compile(rf"(?!.*\\)(?:{VARIABLE})")  # {\b} is RTF
_LINE_BREAK = regex.compile(
    r"(?i)(x-)?(lb|pb|br|line-?break)|<(\w+:)?(br|lb|linebreak)\b[^<>]*>|(\\r)?\\n|[^\S\n]*+\n\s*+"
)
_TAB = regex.compile(r"(?i)(x-)?tab|<(\w+:)?tab\b[^<>]*>|\\t")


def content_of(source: Inline) -> Content:
    """Each tag's code is the index of its part, or a `Pair` of them."""

    def described(content: Content) -> Content:
        return [part if isinstance(part, str) else tag(part) for part in content]

    def tag(part: Tag) -> Tag:
        if isinstance(part.code, Pair):
            return Tag(part.code, described(part.content), is_protected(source.elements[part.code.opening]))
        text = _stands_for(source, part.code)
        return Tag(part.code, [text], kept=True) if text else part

    return described(as_tree(source.parts))


def row_of(translation: Content, source: Inline) -> tuple[list[str | int], bool]:
    """For `Inline.write`; and whether its codes had to be put back in the source's order."""
    row = list(_flattened(translation))
    codes = [item for item in row if isinstance(item, int) and item in source.elements]
    if _order_is_allowed(codes, source):
        return row, False
    in_order = iter(sorted(codes))
    return [next(in_order) if item in source.elements else item for item in row], True


def _stands_for(source: Inline, at: int) -> str:
    code = source.parts[at]
    assert isinstance(code, Code)
    if code.role is not Role.ALONE:
        return ""
    for text in (code.native, *equivalents(source.elements[at]), code.kind):
        if _LINE_BREAK.fullmatch(text):
            return "\n"
        if _TAB.fullmatch(text):
            return "\t"
        if text.isspace() or _VARIABLE.fullmatch(text):
            return text
    return ""


def _flattened(content: Content) -> Iterator[str | int]:
    for part in joined(content):
        if isinstance(part, str):
            yield part
        elif not isinstance(part.code, Pair):
            yield part.code
        elif part.kept:
            yield from range(part.code.opening, part.code.closing + 1)
        else:
            yield part.code.opening
            yield from _flattened(part.content)
            yield part.code.closing


def _order_is_allowed(codes: list[int], source: Inline) -> bool:
    """Halves whose partners are elsewhere keep their order, and canReorder="no" follows what it followed."""
    lone = {tag.code for tag in tags_in(as_tree(source.parts))}
    halves = [at for at in codes if at in lone and _role(source, at) is not Role.ALONE]
    before = {after: at for at, after in pairwise(codes)}
    chained = [
        (at, after)
        for at, after in pairwise(source.elements)
        if source.elements[after].get("canReorder") == "no"
    ]
    return halves == sorted(halves) and all(before.get(after) == at for at, after in chained)


def _role(source: Inline, at: int) -> Role | None:
    return part.role if isinstance(part := source.parts[at], Code) else None
