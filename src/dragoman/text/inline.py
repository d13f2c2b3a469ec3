"""The tags that are written out in a line of text or a message, such as <b> and <x id="1"/>."""

import re
from collections.abc import Callable, Iterator
from typing import TypeVar

from dragoman.text.markup import Closing, Content, Opening, Tag, joined, paired, unpaired

_Part = TypeVar("_Part")
_TAG = re.compile(
    r"<(?P<closes>/?)(?P<name>[A-Za-z][\w:.-]*|[0-9]+)(?:\s[^<>=]{1,200}=[^<>]{1,2000}?)?\s?(?P<alone>/?)>"
    r"|<!--.{0,2000}?-->",
    re.DOTALL,
)
_BREAKS = frozenset(
    ["br", "hr", "p", "div", "li", "ul", "ol", "td", "th", "tr", "table", "h1", "h2", "h3", "h4"]
)
_FORMATTING = frozenset(["a", "b", "i", "u", "em", "strong", "span", "font", "sub", "sup", "img", "wbr", "g"])


def parse_inline(text: str) -> Content:
    """Each tag's code is its own text. Breaks such as <br> stay in the text, where no word crosses them.

    So does a lone <file>, which stands for a word.
    """
    if "<" not in text:
        return joined([text])
    return _without_words(paired(converted(text, _TAG, _tag_or_break)))


def write_inline(content: Content) -> str:
    return "".join(part if isinstance(part, str) else part.code for part in unpaired(content))


def converted(
    text: str, pattern: re.Pattern[str], convert: Callable[[re.Match[str]], _Part]
) -> Iterator[str | _Part]:
    """What `convert` makes of each match, and the text between them."""
    done = 0
    for found in pattern.finditer(text):
        yield text[done : found.start()]
        yield convert(found)
        done = found.end()
    yield text[done:]


def _tag_or_break(tag: re.Match[str]) -> str | Tag | Opening | Closing:
    if (name := (tag["name"] or "").lower()) in _BREAKS:
        return tag[0]
    if not name or tag["alone"]:
        return Tag(tag[0])
    return (Closing if tag["closes"] else Opening)(name, tag[0])


def _without_words(content: Content) -> Content:
    return joined(part if isinstance(part, str) else _tag_or_word(part) for part in content)


def _tag_or_word(tag: Tag) -> str | Tag:
    lone = isinstance(tag.code, str) and _TAG.fullmatch(tag.code)
    if lone and lone["name"] and not (lone["alone"] or lone["closes"] or lone["name"].lower() in _FORMATTING):
        return tag.code
    return tag._replace(content=_without_words(tag.content))
