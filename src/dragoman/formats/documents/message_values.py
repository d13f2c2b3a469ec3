"""Which strings of a JSON file are for people to read."""

import re
from typing import Any

import regex

from dragoman.formats.documents.json_strings import Member
from dragoman.text.protected import MAIL, URL, VARIABLE

_METADATA = re.compile(r"@|//|\$(schema|id|ref|comment)$|_+(comment|meta|note)|_.*\.comment$")
_TECHNICAL_KEY = re.compile(
    r"(?:.*[_-]|.*[a-z](?=[A-Z]))?(?i:id|key|type|kind|src|href|ur[il]|path|icon|class(name)?|colou?r|style"
    r"|align(ment)?|locale|lang|format|mode|variant|font|slug|debug)"
)
_VARIABLE = regex.compile(VARIABLE, regex.V1)
_ADDRESS = regex.compile(f"{URL}|{MAIL}", regex.V1)
_IDENTIFIER = re.compile(
    r"true|false|null|#[0-9A-Fa-f]{3,8}|[a-z]{2,3}-[A-Z]{2}|[.~]{0,2}/\S+|\w:\\.*"
    r"|(?=[!-~]+$)(?:[a-z]+[A-Z0-9]|[A-Z][a-z]+[A-Z][a-z]|.*(?:\w_\w|\w\w\.\w\w|\w/[\w-]+/\w|\w::?[a-z]))\S*"
)
_DATE_PATTERN = re.compile(r"(?=.*(yy|YY|MM|mm))(?:([dDMyYHhmsEaAL])\2*+(?:[ ,./:-]++|$))+")
_CODE = re.compile(
    r"^[\w.]++ ?[-+]?= ?[^=].*;$|^function\s*\w*\(|^\([\w, ]*\) ?=>|^[\w$]++(\.[\w$]++)+\(.*\);?$"
)


def message_key(tree: Any) -> str | None:
    """The key of the text, if each entry also has notes for translators, as in a browser extension."""
    entries = list(tree.values()) if isinstance(tree, dict) else tree if isinstance(tree, list) else []
    for key, others in (
        ("message", {"description", "placeholders", "example", "context", "comment", "meaning"}),
        ("defaultMessage", {"description", "id", "file", "start", "end", "line", "col"}),
    ):
        if entries and all(isinstance(entry, dict) and set(entry) - others == {key} for entry in entries):
            return key
    return None


def is_metadata(member: Member, only_key: str | None) -> bool:
    if only_key:
        return member.keys[1:] != (only_key,)
    return any(isinstance(key, str) and _METADATA.match(key) for key in member.keys)


def is_message(member: Member) -> bool:
    """Whether it is words, and not an identifier, an address, a pattern or code."""
    text, key = member.text.strip(), str(member.keys[-1]) if member.keys else ""
    if _CODE.match(text) or _DATE_PATTERN.fullmatch(text) or _ADDRESS.fullmatch(text):
        return False
    is_keyword = re.fullmatch(r"[a-z][a-z0-9-]*|[A-Z]{3,}", text) and text.lower() != key.lower()
    if is_keyword and _TECHNICAL_KEY.fullmatch(key):
        return False
    words = _VARIABLE.sub(" ", text)
    return not _IDENTIFIER.fullmatch(words) and any(map(str.isalpha, words))
