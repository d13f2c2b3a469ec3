"""The passages among HTML's tokens, and how their translations are written back."""

import html
import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from dragoman.formats.documents.html_elements import Setting, is_empty, is_inline, text_attributes
from dragoman.formats.documents.html_tokens import BLANKS, Kind, Token, escaped
from dragoman.formats.xml import legal
from dragoman.text.markup import (
    Closing,
    Content,
    Opening,
    Pair,
    Tag,
    has_words,
    joined,
    paired,
    unpaired,
)

_BLANK_RUN = re.compile(f"[{BLANKS}]+")
_TEXTS = (Kind.TEXT, Kind.LITERAL)


class Slot(NamedTuple):
    """Where a passage is. The code of each of its tags is a range of tokens, or a pair of them."""

    tokens: range
    content: Content
    attribute: str = ""


class Page(NamedTuple):
    tokens: list[Token]
    settings: list[Setting]
    is_xml: bool

    def slots(self) -> list[Slot]:
        """In reading order."""
        slots = [slot for slot in (*self._attribute_slots(), *self._text_slots()) if has_words(slot.content)]
        return sorted(slots, key=lambda slot: slot.tokens.start)

    def written(self, content: Content, pieces: list[str]) -> str:
        """`pieces` is what to write for each token."""
        parts = list(unpaired(content))
        # Halves of elements keep their order, or one might be closed before it is opened.
        halves = sorted(self._halves(content), key=lambda span: span.start)
        in_order = dict(zip(self._halves(content), halves, strict=True))
        return "".join(
            escaped(legal(part), self.is_xml)
            if isinstance(part, str)
            else "".join(pieces[at] for at in in_order.get(part.code, part.code))
            for part in parts
        )

    def _halves(self, content: Content) -> Iterator[range]:
        for tag in (part for part in content if isinstance(part, Tag) and not part.kept):
            if isinstance(tag.code, Pair):
                yield from self._halves(tag.content)
            elif len(tag.code) == 1 and not isinstance(self._part(tag.code.start), Tag):
                yield tag.code

    def _attribute_slots(self) -> Iterator[Slot]:
        for at, token in enumerate(self.tokens):
            if token.attributes and not self.settings[at].kept:
                for name in text_attributes(token):
                    text = html.unescape(_BLANK_RUN.sub(" ", token.attributes[name].value))
                    yield Slot(range(at, at + 1), [text], name)

    def _text_slots(self) -> Iterator[Slot]:
        for inline, run in groupby(range(len(self.tokens)), self._is_inline):
            if inline:
                yield from self._slots_among(_tags(paired(map(self._part, run))))

    def _is_inline(self, at: int) -> bool:
        return is_inline(self.tokens[at], self.settings[at])

    def _part(self, at: int) -> Tag | Opening | Closing:
        """At first a text is a tag too, so that it knows its place."""
        token, span = self.tokens[at], range(at, at + 1)
        if token.kind is Kind.START and not is_empty(token, self.settings[at], self.is_xml):
            return Opening(token.name, span)
        return Closing(token.name, span) if token.kind is Kind.END else Tag(span)

    def _slots_among(self, nodes: list[Tag]) -> Iterator[Slot]:
        """Leaves out the markup around the words. Links with no words between them are a menu."""
        filled = [at for at, node in enumerate(nodes) if self._shows_text(_span(node))]
        if not filled:
            return
        nodes = nodes[filled[0] : filled[-1] + 1]
        worded = [node for node in nodes if any(map(str.isalnum, self._text(_span(node))))]
        is_menu = len(worded) > 1 and all(self.tokens[_span(node).start].name == "a" for node in worded)
        if is_menu or (len(nodes) == 1 and nodes[0].content):
            for node in worded:
                yield from self._slots_among(_tags(node.content))
        else:
            yield Slot(range(_span(nodes[0]).start, _span(nodes[-1]).stop), self._content(nodes))

    def _content(self, nodes: list[Tag]) -> Content:
        parts: list[str | Tag] = []
        for is_gap, group in groupby(nodes, self._is_gap):
            run = list(group)
            span = range(_span(run[0]).start, _span(run[-1]).stop)
            if is_gap and any(self.tokens[at].name == "br" for at in span):
                parts.append(Tag(span, ["\n"], kept=True))
            else:
                parts += map(self._node_content, run)
        return joined(parts)

    def _is_gap(self, node: Tag) -> bool:
        token = self.tokens[_span(node).start]
        return token.name == "br" or not token.raw.strip(BLANKS)

    def _node_content(self, node: Tag) -> str | Tag:
        span = _span(node)
        token, setting = self.tokens[span.start], self.settings[span.start]
        if setting.opaque and token.name != "math":
            return Tag(span)
        if token.kind is Kind.ENTITY or all(self.settings[at].kept for at in span):
            text = self._text(span)
            return Tag(span, [_BLANK_RUN.sub(" ", text)], kept=True) if text else Tag(span)
        if token.kind in _TEXTS:
            return self._text(span)
        return Tag(node.code, self._content(_tags(node.content)))

    def _shows_text(self, span: range) -> bool:
        return bool(self._text(span).strip())

    def _text(self, span: range) -> str:
        return "".join(map(self._token_text, span))

    def _token_text(self, at: int) -> str:
        kind, raw = self.tokens[at][:2]
        if kind not in _TEXTS:
            return raw if kind is Kind.ENTITY else ""
        text = raw if self.settings[at].preformatted else _BLANK_RUN.sub(" ", raw)
        return html.unescape(text) if kind is Kind.TEXT else text[len("<![CDATA[") : -len("]]>")]


def _tags(content: Sequence[str | Tag]) -> list[Tag]:
    return [part for part in content if isinstance(part, Tag)]


def _span(node: Tag) -> range:
    return (
        range(node.code.opening.start, node.code.closing.stop) if isinstance(node.code, Pair) else node.code
    )
