"""The strings of a JSON file, each with its place, so that they can be changed where they are."""

import json
import re
from pathlib import Path
from typing import Any, NamedTuple

from dragoman.errors import DragomanError
from dragoman.formats.documents.splicing import Edit, spliced

DEEPEST = 100
_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"?|//[^\r\n]*|/\*.*?(?:\*/|\Z)|[][{},:]|[^][{},:"/\s]+', re.DOTALL)
_ESCAPE = re.compile(r"(?i)\\ud[89ab]..\\ud[c-f]..|\\u....|\\.")


class Member(NamedTuple):
    """A value that is a string."""

    keys: tuple[str | int, ...]  # from the root
    text: str
    start: int  # of the value, with its quotes
    end: int
    key_start: int
    line: int


def read_json(text: str, path: Path) -> tuple[Any, list[Member]]:
    """The whole value, and its strings. Comments and a comma after the last item are allowed."""
    _check_depth(text, path)
    try:
        tree = json.loads(_strict(text), strict=False, parse_int=float)
    except json.JSONDecodeError as error:
        raise DragomanError(f"the JSON is broken ({error.msg}); mend it", path, error.lineno) from None
    return tree, _members(text)


def json_string(text: str, like: str, ascii_only: bool) -> str:
    """With the escapes of `like`."""
    escapes = {json.loads(f'"{escape}"'): escape for escape in _ESCAPE.findall(like)}
    plain = {character: json.dumps(character, ensure_ascii=ascii_only)[1:-1] for character in set(text)}
    return '"' + "".join(map((plain | escapes).__getitem__, text)) + '"'


def _check_depth(text: str, path: Path) -> None:
    depth = 0
    for token in _TOKEN.finditer(text):
        depth += (token[0] in ("{", "[")) - (token[0] in ("}", "]"))
        if depth > DEEPEST:
            line = text.count("\n", 0, token.start()) + 1
            raise DragomanError(
                f"the JSON is nested more than {DEEPEST} deep, which is the limit", path, line
            )


def _strict(text: str) -> str:
    edits, comma = [], None
    for token in _TOKEN.finditer(text):
        if token[0].startswith("/"):
            edits.append(Edit(*token.span(), " " + "\n" * token[0].count("\n")))
            continue
        if comma and token[0] in ("}", "]"):
            edits.append(Edit(*comma.span(), ""))
        comma = token if token[0] == "," else None
    return spliced(text, edits)


def _members(text: str) -> list[Member]:
    members: list[Member] = []
    keys: list[str | int] = []
    expects_key, key_start, line, counted = False, 0, 1, 0
    for token in _TOKEN.finditer(text):
        first = token[0][0]
        if first in "{[":
            keys.append("" if first == "{" else 0)
            expects_key = first == "{"
        elif first in "}]":
            keys.pop()
            expects_key = False
        elif first == ",":
            if not (expects_key := isinstance(keys[-1], str)):
                keys[-1] = int(keys[-1]) + 1
        elif first == '"' and expects_key:
            keys[-1], key_start, expects_key = json.loads(token[0], strict=False), token.start(), False
        elif first == '"':
            line, counted = line + text.count("\n", counted, token.start()), token.start()
            members.append(
                Member(tuple(keys), json.loads(token[0], strict=False), *token.span(), key_start, line)
            )
    return members
