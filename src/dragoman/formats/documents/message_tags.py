"""What a program's message has besides words: tags, Markdown and the variables that hold numbers."""

import re
from collections.abc import Callable

from dragoman.text.inline import converted, parse_inline
from dragoman.text.markup import Content, Pair, Tag, joined

_COUNTER = "(?:n|num|count|total|[a-z]+(?:Count|_count))"
COUNT = re.compile(
    rf"\{{\{{ ?{_COUNTER} ?\}}\}}|(?<![{{$#%])[$#%]?\{{(?:{_COUNTER}|\w+, ?number(?:, ?integer)?)\}}(?!\}})"
)
# None may hide a %s, which must keep its order among the others.
_MARKDOWN = re.compile(
    r"(?<![\w`])`[^\s`'%{][^\n`'%{]{0,200}`(?![\w`])"
    r"|(?<![\w*/])(?P<bold>\*\*)(?P<stressed>[^\s*/](?:[^\n*]{0,500}[^\s*/])?)\*\*(?![\w*])"
    r"|(?P<opening>!?\[)(?P<label>[^][\n]{1,500})(?P<address>\]\((?:(?!%[sd@])[^\s()]){1,2000}\))"
)


def parse_message(text: str) -> Content:
    """`write_inline` undoes it."""
    return with_tags(_with_markdown(parse_inline(text)), COUNT, as_count)


def as_count(variable: re.Match[str]) -> Tag:
    return Tag(variable[0], [variable[0]], kept=True, counts=True)


def with_tags(content: Content, pattern: re.Pattern[str], tag: Callable[[re.Match[str]], Tag]) -> Content:
    """Makes a tag of each match in the text that is to be translated."""
    parts: list[str | Tag] = []
    for part in content:
        if isinstance(part, str):
            parts += converted(part, pattern, tag)
        else:
            parts.append(part if part.kept else part._replace(content=with_tags(part.content, pattern, tag)))
    return joined(parts)


def _with_markdown(content: Content) -> Content:
    return with_tags(content, _MARKDOWN, _markdown_tag)


def _markdown_tag(found: re.Match[str]) -> Tag:
    if found["bold"]:
        return Tag(Pair("**", "**"), _with_markdown([found["stressed"]]))
    if found["address"]:
        return Tag(Pair(found["opening"], found["address"]), _with_markdown([found["label"]]))
    return Tag(found[0], [found[0]], kept=True)
