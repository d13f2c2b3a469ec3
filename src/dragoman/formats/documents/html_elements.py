"""What HTML's elements mean for the text in them."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from dragoman.errors import DragomanError
from dragoman.formats.documents.html_tokens import Kind, Token
from dragoman.text.languages import as_tag, family

DEEPEST = 512  # blocks within blocks, as in browsers


def _names(names: str) -> frozenset[str]:
    return frozenset(names.split())


_CODE = _names("code kbd samp var")
_OPAQUE = _names("svg math rt rp")
_INLINE = (_CODE | _OPAQUE) | _names(
    "a abbr acronym b bdi bdo big blink br cite data del dfn em font i img ins mark nobr output picture q"
    " rb ruby s small source span strike strong sub sup time tt u wbr"
)
_VOID = _names("area base basefont br col embed frame hr img input link meta param source track wbr")
_PREFORMATTED = _names("pre textarea listing")
_PREFORMATTING = re.compile(r"white-space\s*:\s*(pre|break-spaces)")
# The elements that a start tag ends, and those within which it looks for them.
_IMPLIED_ENDS = {
    "li": ("li", "ul ol menu"),
    "dt": ("dt dd", "dl"),
    "dd": ("dt dd", "dl"),
    "td": ("td th", "tr table"),
    "th": ("td th", "tr table"),
    "tr": ("tr td th", "table"),
    "tbody": ("thead tbody tr td th", "table"),
    "option": ("option", "select datalist"),
    "optgroup": ("option optgroup", "select"),
    "body": ("head", "html"),
}
_WITHIN_PARAGRAPHS = _names(
    "button input label select option optgroup textarea script noscript iframe object"
)
_TEXT_ATTRIBUTES = _names(
    "title alt placeholder label summary abbr aria-label aria-description aria-placeholder"
    " aria-roledescription aria-valuetext"
)
_DESCRIPTIONS = re.compile(r"keywords|((og|twitter|dc)[:.])?(title|description|image:alt)")


class Setting(NamedTuple):
    """What holds for a token. The tags of an element have that of its content."""

    kept: bool = False
    preformatted: bool = False
    opaque: bool = False  # within a picture, a formula or a reading aid


def is_inline(token: Token, setting: Setting) -> bool:
    return setting.opaque or (token.name in _INLINE if token.name else token.kind is not Kind.OTHER)


def is_empty(token: Token, setting: Setting, is_xml: bool) -> bool:
    """Whether no end tag is to come."""
    closes_itself = token.raw.endswith("/>")
    if is_xml:
        return closes_itself
    return token.name in _VOID or (closes_itself and setting.opaque)


def text_attributes(token: Token) -> list[str]:
    is_button = token.name == "input" and token.get("type") in ("submit", "button", "reset")
    describes = token.name == "meta" and _DESCRIPTIONS.fullmatch(token.get("name") or token.get("property"))
    names_a_style = token.name == "style" or "stylesheet" in token.get("rel")
    return [
        name
        for name in token.attributes
        if (name in _TEXT_ATTRIBUTES and not names_a_style)
        or (name == "value" and is_button)
        or (name == "content" and describes)
    ]


def language_of(token: Token) -> str | None:
    stated = token.get("lang") or token.get("xml:lang")
    return as_tag(stated.partition("-x-mtfrom")[0]) if stated else None


def settings(tokens: list[Token], source: str | None, is_xml: bool, path: Path) -> Iterator[Setting]:
    """One for each token."""
    stack = [("", Setting())]
    for token in tokens:
        if token.kind is Kind.START and not is_xml and not is_inline(token, stack[-1][1]):
            _end_implied(stack, token.name)
        setting = outer = stack[-1][1]
        if token.kind is Kind.START:
            setting = _inside(token, outer, source)
            # Old pages leave thousands of <font> open, so only the inline elements that matter are counted.
            matters = token.name not in _INLINE or setting != outer or any(token.name == n for n, _ in stack)
            if matters and not is_empty(token, setting, is_xml):
                stack.append((token.name, setting))
        elif token.kind is Kind.END:
            _end(stack, token.name)
        if len(stack) > DEEPEST + 1:
            message = f"elements are nested more than {DEEPEST} deep, which is the limit; close some"
            raise DragomanError(message, path, token.line)
        yield setting


def _inside(token: Token, outer: Setting, source: str | None) -> Setting:
    language = None if token.name in ("html", "body") else language_of(token)
    is_foreign = bool(language and source and family(language) != family(source))
    refuses = token.get("translate") == "no" or "notranslate" in token.get("class").split()
    opaque = outer.opaque or token.name in _OPAQUE
    kept = (outer.kept or is_foreign or refuses or token.name in _CODE) and token.get("translate") != "yes"
    preformats = token.name in _PREFORMATTED or bool(_PREFORMATTING.search(token.get("style")))
    return Setting(kept or opaque, outer.preformatted or preformats, opaque)


def _end_implied(stack: list[tuple[str, Setting]], name: str) -> None:
    if name not in _WITHIN_PARAGRAPHS and "-" not in name and _innermost_block(stack) == "p":
        _end(stack, "p")
    if name in _IMPLIED_ENDS:
        ended, scope = map(str.split, _IMPLIED_ENDS[name])
        for depth in reversed(range(len(stack))):
            if stack[depth][0] in scope:
                return
            if stack[depth][0] in ended:
                del stack[depth:]


def _innermost_block(stack: list[tuple[str, Setting]]) -> str:
    return next(name for name, _ in reversed(stack) if name not in _INLINE)


def _end(stack: list[tuple[str, Setting]], name: str) -> None:
    for depth in reversed(range(len(stack))):
        if stack[depth][0] == name:
            del stack[depth:]
            return
