"""HTML cut into tokens that, joined, give it back. No parser that builds a tree can promise that."""

import html
import re
from collections.abc import Iterator
from enum import Enum, auto
from html.entities import html5
from typing import NamedTuple

from dragoman.formats.documents.splicing import Edit, spliced

BLANKS = " \t\n\r\f"
# Whatever is not closed runs to the end, as in a browser. That also keeps the time linear.
_MARKUP = re.compile(
    r"""<(?P<closes>/?)(?P<name>[A-Za-z][^\s/>]*+)(?:[^>=]++|=\s*+(?:"[^"]*+"|'[^']*+')?+)*+>?
    |(?P<comment><!--(?!\[|\#)(?:-?>|.*?(?:--!?>|\Z)))
    |<!\[CDATA\[(?P<literal>.*?)(?:]]>|\Z)
    |<!--.*?(?:-->|\Z)
    |<!(?i:doctype)[^>\[]*+\[.*?(?:]\s*>|\Z)
    |<\?(?:php|=).*?(?:\?>|\Z)
    |<%[=@\#\s-].*?(?:%>|\Z)
    |<[!?/][^>]*+>?""",
    re.VERBOSE | re.DOTALL,
)
_ATTRIBUTE = re.compile(r"""([^\s/>=]++)(\s*+=\s*+("[^"]*+"|'[^']*+'|[^\s>]*+))?""")
_ENTITY = re.compile(r"(&[A-Za-z_][\w.-]*;)")
_CODE = ("script", "style", "xmp")
_WITHOUT_TAGS = ("title", "textarea")


class Kind(Enum):
    TEXT = auto()
    LITERAL = auto()  # a CDATA section
    ENTITY = auto()  # one that the file defines for itself
    START = auto()
    END = auto()
    COMMENT = auto()
    OTHER = auto()  # declarations, instructions and code


class Attribute(NamedTuple):
    value: str  # as written, without its quotes
    start: int  # in the tag, of the value with its quotes
    end: int


class Token(NamedTuple):
    kind: Kind
    raw: str
    line: int
    name: str  # in lower case, and without a prefix
    attributes: dict[str, Attribute]

    def get(self, attribute: str) -> str:
        """The value of a keyword."""
        return self.attributes[attribute].value.strip().lower() if attribute in self.attributes else ""

    def with_values(self, values: dict[str, str]) -> str:
        """The tag with these attributes changed or added."""
        edits, after_name = [], len(re.split(r"[\s/>]", self.raw, maxsplit=1)[0])
        for name, value in values.items():
            if old := self.attributes.get(name):
                quote = "'" if self.raw[old.start] == "'" else '"'
                equals = "" if "=" in self.raw[: old.start].rstrip()[-1:] else "="
                edits.append(Edit(old.start, old.end, equals + _quoted(value, quote)))
            else:
                edits.append(Edit(after_name, after_name, f" {name}=" + _quoted(value, '"')))
        return spliced(self.raw, edits)


def tokenise(text: str, is_xml: bool) -> list[Token]:
    """The white space around a text is a token of its own."""
    tokens, line = [], 1
    for kind, raw, name in _pieces(text, is_xml):
        if raw:
            tokens.append(Token(kind, raw, line, name, _attributes(raw) if kind is Kind.START else {}))
            line += raw.count("\n")
    return tokens


def escaped(text: str, is_xml: bool) -> str:
    """XML knows no &nbsp;."""
    return html.escape(text, quote=False).replace("\xa0", "&#160;" if is_xml else "&nbsp;")


def _quoted(value: str, quote: str) -> str:
    text = escaped(value, is_xml=True).replace("\n", "&#10;")
    return quote + text.replace(quote, "&quot;" if quote == '"' else "&#39;") + quote


def _pieces(text: str, is_xml: bool) -> Iterator[tuple[Kind, str, str]]:
    done = 0
    while markup := _MARKUP.search(text, done):
        yield from _texts(text[done : markup.start()], is_xml)
        kind, done = _kind(markup, is_xml), markup.end()
        name = (markup["name"] or "").lower().rstrip(":").rpartition(":")[2]
        yield kind, markup[0], name
        holds_no_tags = name in _CODE or (name in _WITHOUT_TAGS and not is_xml)
        if kind is Kind.START and holds_no_tags and not markup[0].endswith("/>"):
            closing = re.compile(rf"(?i)</{re.escape(markup['name'])}[\s/>]").search(text, done)
            end = closing.start() if closing else len(text)
            inside, done = text[done:end], end
            yield from [(Kind.OTHER, inside, "")] if name in _CODE else _texts(inside, is_xml)
    yield from _texts(text[done:], is_xml)


def _kind(markup: re.Match[str], is_xml: bool) -> Kind:
    if markup["name"] and markup[0].endswith(">"):
        return Kind.END if markup["closes"] else Kind.START
    if markup["literal"] and is_xml and markup[0].endswith("]]>"):
        return Kind.LITERAL
    return Kind.COMMENT if markup["comment"] and markup[0].endswith(">") else Kind.OTHER


def _texts(text: str, is_xml: bool) -> Iterator[tuple[Kind, str, str]]:
    start, bare = len(text) - len(text.lstrip(BLANKS)), text.strip(BLANKS)
    yield Kind.TEXT, text[:start], ""
    for piece in _ENTITY.split(bare) if is_xml else [bare]:
        is_own = is_xml and _ENTITY.fullmatch(piece) and piece[1:] not in html5
        yield Kind.ENTITY if is_own else Kind.TEXT, piece, ""
    yield Kind.TEXT, text[start + len(bare) :], ""


def _attributes(tag: str) -> dict[str, Attribute]:
    attributes: dict[str, Attribute] = {}
    for found in list(_ATTRIBUTE.finditer(tag))[1:]:
        value = found[3] or ""
        bare = value[1:-1] if value.startswith(("'", '"')) else value
        attributes.setdefault(found[1].lower(), Attribute(bare, found.end() - len(value), found.end()))
    return attributes
