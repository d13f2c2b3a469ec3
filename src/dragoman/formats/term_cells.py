"""What people type into a glossary's cell besides one bare term."""

import re
from collections.abc import Mapping, Sequence

from dragoman.text.inline import parse_inline
from dragoman.text.markup import text_of

_NOTHING = re.compile(r"[-–—?.…]+|#(N/A|NV|(REF|VALUE|NAME|BEZUG|WERT)[!?])")
_LATER = re.compile(r"(?i:n/a|tb[acd])|TODO")  # terms themselves in the first column
_GRAMMAR = r"(?:n|v|vb|m|f|nt|[mfn] ?pl|n\.? ?[mf]|pl|sg|adj|adv|noun|verb|adjective|adverb|plural)\.?"
_REMARK = re.compile(rf" (?:\({_GRAMMAR}\)|\{{{_GRAMMAR}\}}|\[{_GRAMMAR}\])")
_GENDER = re.compile(r"^(?:der|die|das) (?=[A-ZÄÖÜ]\S+$)")


def terms_of_row(cells: Sequence[str], languages: Mapping[int, str]) -> dict[int, list[str]]:
    """By column, the preferred first."""
    first = min(languages, default=0)
    bare = {at: _bare(cells[at], at == first) for at in languages}
    return {
        at: _synonyms(text, [other for column, other in bare.items() if other and column != at])
        for at, text in bare.items()
    }


def _bare(cell: str, is_first: bool) -> str:
    if _NOTHING.fullmatch(cell) or (not is_first and _LATER.fullmatch(cell)):
        return ""
    return _REMARK.sub("", text_of(parse_inline(cell))).strip() or cell


def _synonyms(text: str, others: list[str]) -> list[str]:
    """A mark that the translations have too is part of the term: Input / Output."""
    marks = [mark for mark in ("|", ";", " / ", ", ") if mark in text]
    marks = [mark for mark in marks if any(mark.strip() not in other for other in others)]
    are_words = bool(others) and not any(" " in other for other in others)
    if ", " in marks and (not are_words or " " in text.replace(", ", "")):
        marks.remove(", ")
    terms = map(str.strip, re.split("|".join(map(re.escape, marks)), text) if marks else [text])
    return [_GENDER.sub("", term) if are_words else term for term in terms]
