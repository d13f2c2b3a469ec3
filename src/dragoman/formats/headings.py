"""Which of a table's columns holds which language."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from dragoman.errors import DragomanError
from dragoman.formats.lines import column_languages, language_code, pair_of
from dragoman.formats.rows import Row
from dragoman.progress import Progress
from dragoman.text.languages import as_tag, family

_SOURCE = re.compile(r"(source|src|original)([ _-]?(text|term|segment|sentence|string))?")
_TARGET = re.compile(r"(target|tgt|trg|translation)([ _-]?(text|term|segment|sentence|string))?")
# Known not to be languages, which spares loading every native name.
_USUAL_EXTRA = re.compile(
    r"(key|tuid|context|comment|note|status|domain|definition|date|reason|language|origin|line|score)s?"
)
_ALSO_NUMBERING = ("id", "no")  # Indonesian and Norwegian, or an identifier and a number
_IDENTIFIER = re.compile(r"\S*(\d|_|\w[./:]\w|[a-z][A-Z])\S*")


class Header(NamedTuple):
    line: int  # 0 for a table that has none
    headings: list[str]
    languages: dict[int, str]  # by column

    def cells_of(self, row: Row, path: Path) -> list[str]:
        """One under each heading."""
        width = len(self.headings)
        if any(row.cells[width:]):
            message = f"more than {width} cells in this row; put quotes around text that holds the separator"
            raise DragomanError(message, path, row.line)
        return row.cells + [""] * (width - len(row.cells))


def find_header(
    sample: list[Row],
    path: Path,
    pair: tuple[str, str] | None,
    progress: Progress,
    plain: Callable[[str], str] = str.lower,
) -> Header | None:
    """The row that names the languages. `plain` gives the part of a heading that may be one."""
    widest = 1
    for index, (line, cells) in enumerate(sample):
        filled = sum(map(bool, cells))
        # Anywhere else, a row such as "it, es" is an entry in a glossary.
        may_be_header = filled > widest or (filled > 1 and line > sample[index - 1].line + 1)
        widest = max(widest, filled)
        if may_be_header and (
            found := _header_languages([*map(plain, cells)], sample[index + 1 :], path, pair)
        ):
            if index:
                progress.note(f"{path}: the header is in line {line}; the text above it was ignored")
            return Header(line, cells, found)
    return None


def implied_header(sample: list[Row], path: Path, pair: tuple[str, str] | None) -> Header:
    """For two columns with no header, in the languages of the file's name, or else of `pair`."""
    used = sorted({at for row in sample for at, cell in enumerate(row.cells) if cell})
    if len(used) > 2 or all(len(row.cells) < 2 for row in sample):
        line = next((row.line for row in sample if sum(map(bool, row.cells)) > 2), sample[0].line)
        message = (
            f"{len(used)} column(s) and no header of languages; add one such as `en,de` as the first row"
        )
        raise DragomanError(message, path, line)
    used = used if len(used) == 2 else [0, 1]
    return Header(0, [""] * (used[1] + 1), dict(zip(used, column_languages(path, pair), strict=True)))


def heading_language(heading: str) -> str | None:
    """Reads de, pt_br, german, deutsch, english (us), portuguese (brazil) and source (en)."""
    name, _, detail = (part.strip(" )") for part in heading.partition("("))
    if _SOURCE.fullmatch(name) or _TARGET.fullmatch(name):
        return heading_language(detail)
    if not name or _USUAL_EXTRA.fullmatch(name) or name.count(" ") > 1:
        return None
    language = language_code(name) or _english_names().get(name) or _native_names().get(name)
    if not language or not detail:
        return language
    if (tag := as_tag(detail)) and tag.partition("-")[0] == language:
        return tag
    return as_tag(f"{language}-{_subtag_names().get(detail, detail)}") or language


def language_heading(tag: str) -> str:
    """The tag, unless it could pass for an ordinary word."""
    if len(tag) != 3 and tag not in _ALSO_NUMBERING:
        return tag
    names = (name for name, named in _english_names().items() if named == tag and name.isalpha())
    return next((name.title() for name in names if len(name) > 3), f"{tag} ({tag})")


def _header_languages(
    headings: list[str], data: list[Row], path: Path, pair: tuple[str, str] | None
) -> dict[int, str]:
    """The language of each column if these cells are a header, and otherwise nothing."""
    found = _language_columns(headings, data)
    if _is_language_header(found, headings, pair_of(path), pair):
        return found
    roles = [at for role in (_SOURCE, _TARGET) for at, name in enumerate(headings) if role.fullmatch(name)]
    if len(roles) == 2 and _SOURCE.fullmatch(headings[roles[0]]) and _TARGET.fullmatch(headings[roles[1]]):
        return dict(zip(roles, column_languages(path, pair), strict=True))
    return {}


def _is_language_header(
    found: dict[int, str], headings: list[str], named: tuple[str, str] | None, pair: tuple[str, str] | None
) -> bool:
    """Short words are often codes too: "yes, oui" names two rare languages."""
    tags = set(found.values())
    if len(tags) < 2:
        return False
    if tags == set(pair or ()) or set(map(family, tags)) & set(map(family, named or ())):
        return True
    common = [at for at, tag in found.items() if len(tag) == 2 or len(headings[at]) > 3]
    if named:
        return len(common) > 2
    if len(common) != 1:
        return bool(common)
    # One common language vouches for a rare one beside it, unless the user expects two others.
    heading, language = headings[common[0]], family(found[common[0]])
    return len(heading) != 3 and heading != "no" and (not pair or language in map(family, pair))


def _language_columns(headings: list[str], data: list[Row]) -> dict[int, str]:
    found = {at: tag for at, heading in enumerate(headings) if (tag := heading_language(heading))}
    for at in [at for at in found if headings[at] in _ALSO_NUMBERING]:
        values = [row.cells[at] for row in data if row.cells[at:] and row.cells[at]]
        identifiers = sum(bool(_IDENTIFIER.fullmatch(value)) for value in values)
        plain_keys = headings[at] == "id" and len(found) > 2 and not any(" " in value for value in values)
        if plain_keys or 2 * identifiers > len(values):
            del found[at]
    return found


@cache
def _english_names() -> dict[str, str]:
    from babel import Locale

    names = {name.lower(): tag for code, name in Locale("en").languages.items() if (tag := as_tag(code))}
    return names | {"slovene": "sl", "farsi": "fa", "bengali": "bn"}


@cache
def _subtag_names() -> dict[str, str]:
    from babel import Locale

    english = Locale("en")
    names = {name.lower(): code for code, name in chain(english.territories.items(), english.scripts.items())}
    return names | {"uk": "GB"}


@cache
def _native_names() -> dict[str, str]:
    """Each language has its own file to load, so this is the last resort, and for two-letter codes only."""
    from babel import Locale, UnknownLocaleError

    names = {}
    for code in map(str, Locale("en").languages):
        with suppress(UnknownLocaleError):
            if len(code) == 2 and (name := Locale(code).language_name) and (tag := as_tag(code)):
                names[name.lower()] = tag
    return names
