"""Glossaries as people keep them in spreadsheets, and lists of names."""

import re
import unicodedata
from collections.abc import Iterator
from enum import Enum, auto
from pathlib import Path
from typing import NamedTuple

from dragoman.formats.headings import Header, find_header, heading_language, implied_header
from dragoman.formats.rows import SAMPLE_ROWS, Row
from dragoman.formats.term_cells import terms_of_row
from dragoman.formats.term_status import FORBIDDEN, KEEP, Status, Term, concept_of, status_of
from dragoman.progress import Progress
from dragoman.text.concepts import Concept

_YES = re.compile(r"(?i)x|y|yes|true|1|ja|j|oui|sí|si|wahr|vrai|✓|✔")
_NO = re.compile(r"(?i)|n|no|false|0|nein|non|falsch|faux|-|n/a")
_STATUS = re.compile(r"\b(administrative |usage )?(status|statut|usage)\b")
_TERM_WORDS = re.compile(r"(?<![^\W_])(preferred|terms?|synonyms?|names?)(?![^\W_])|[ _.]\d$")
_REMARKS = re.compile(
    r"\b(definition|description|comment|note|example|context|gender|pos|part of speech)s?\b"
)


class _Role(Enum):
    TERM = auto()
    STATUS = auto()
    FORBIDDEN = auto()  # a flag, or a term itself
    KEEP = auto()  # a flag, or a name itself
    TRANSLATABLE = auto()


class _Column(NamedTuple):
    at: int
    role: _Role
    about: int | None = None  # the column of terms that it speaks of, unless it speaks of the whole row


def read_term_tables(
    sheets: dict[str, list[Row]], path: Path, pair: tuple[str, str] | None, progress: Progress
) -> Iterator[Concept]:
    headers = [
        find_header(rows[:SAMPLE_ROWS], path, pair, progress, language_part) for rows in sheets.values()
    ]
    for (name, rows), header in zip(sheets.items(), headers, strict=True):
        if header := header or _names_header(rows[:SAMPLE_ROWS]):
            yield from _concepts(rows, header, path)
        elif any(headers) and not KEEP.fullmatch(name):
            progress.note(f"{path}: ignored the sheet {name!r}, which has no header of languages or `DNT`")
        elif _is_list(rows):
            yield from _concepts(rows, Header(0, ["keep"] * len(rows[0].cells), {}), path)
        else:
            yield from _concepts(rows, implied_header(rows[:SAMPLE_ROWS], path, pair), path)


def _is_list(rows: list[Row]) -> bool:
    """Whether there is one column. An empty cell after it would be a translation that is missing."""
    return len({len(row.cells) for row in rows}) == 1 and not any(any(row.cells[:-1]) for row in rows)


def language_part(heading: str) -> str:
    """The "german" of "German term 2", and nothing of a heading such as "German (definition)"."""
    heading = heading.lower()
    if heading in ("term", "terms"):
        return "source"
    if _role(heading) or _REMARKS.search(heading):
        return ""
    return _without(_TERM_WORDS, heading)


def _without(words: re.Pattern[str], heading: str) -> str:
    rest = words.sub("", heading).replace("()", "").strip(" _-:")
    return rest.strip("()") if rest.startswith("(") else rest


def _role(heading: str) -> _Role | None:
    if KEEP.fullmatch(re.sub(r"\(.*\)|\?", "", heading).strip()):
        return _Role.KEEP
    if heading.rstrip("?") == "translatable":
        return _Role.TRANSLATABLE
    return _Role.STATUS if _STATUS.search(heading) else _Role.FORBIDDEN if FORBIDDEN.search(heading) else None


def _names_header(sample: list[Row]) -> Header | None:
    """That of a table with names and no translations."""
    for index, (line, cells) in enumerate(sample):
        headings = [cell.lower() for cell in cells if cell]
        terms = [at for at, cell in enumerate(cells) if _heads_terms(cell.lower())]
        if any(_role(heading) is _Role.KEEP for heading in headings):
            alone = len(headings) == 1 and (not index or line > sample[index - 1].line + 1)
            if terms or alone or any(map(_REMARKS.fullmatch, headings)):
                return Header(line, cells, dict.fromkeys(terms[:1], "und"))
        elif terms and not index and _is_list(sample):
            return Header(line, ["keep"] * len(cells), {})
    return None


def _heads_terms(heading: str) -> bool:
    """Names such as Ada are the codes of rare languages."""
    part = language_part(heading)
    return bool(
        _TERM_WORDS.fullmatch(heading) or part == "source" or (len(part) != 3 and heading_language(part))
    )


def _columns(header: Header) -> list[_Column]:
    roles = {at: role for at, heading in enumerate(header.headings) if (role := _role(heading.lower()))}
    columns = [_Column(at, _Role.TERM, at) for at in header.languages]
    for at, role in roles.items():
        named = _without(_TERM_WORDS, _without(FORBIDDEN, _without(_STATUS, header.headings[at].lower())))
        language = heading_language(named) if role in (_Role.STATUS, _Role.FORBIDDEN) else None
        own = [column for column, tag in header.languages.items() if tag == language]
        if not own and list(roles.values()).count(role) > 1:
            own = sorted(header.languages)
        columns.append(_Column(at, role, max((c for c in own if c < at), default=min(own, default=None))))
    return columns


def _concepts(rows: list[Row], header: Header, path: Path) -> Iterator[Concept]:
    columns, entries = _columns(header), []
    for row in rows:
        if row.line > header.line and row.cells != header.headings:
            cells = [" ".join(cell.split()) for cell in header.cells_of(row, path)]
            origin = f"{path.name}, line {row.line}"
            terms = [term for term in _terms(cells, columns, header.languages) if term.text]
            yield from (Concept({}, name, origin) for name in _listed_names(cells, columns, bool(terms)))
            if terms and _is_kept(cells, columns):
                yield Concept({}, terms[0].text, origin)
            elif terms:
                entries.append((terms, origin))
    yield from (concept_of(terms, origin) for terms, origin in _with_synonyms(entries))


def _terms(cells: list[str], columns: list[_Column], languages: dict[int, str]) -> Iterator[Term]:
    statuses = dict.fromkeys(languages, Status.UNSTATED)
    forbidden = []
    for at, role, about in columns:
        if role is _Role.STATUS or (role is _Role.FORBIDDEN and _YES.fullmatch(cells[at])):
            status = status_of(cells[at]) if role is _Role.STATUS else Status.DEPRECATED
            for column in languages if about is None else [about]:
                statuses[column] = status if statuses[column] is not Status.DEPRECATED else Status.DEPRECATED
        elif role is _Role.FORBIDDEN and languages and not _NO.fullmatch(cells[at]):
            nearest = max((column for column in languages if column < at), default=max(languages))
            forbidden.append(
                Term(languages[nearest if about is None else about], cells[at], Status.DEPRECATED)
            )
    for at, texts in terms_of_row(cells, languages).items():
        yield from (Term(languages[at], text, statuses[at]) for text in texts)
    yield from forbidden


def _listed_names(cells: list[str], columns: list[_Column], beside_terms: bool) -> list[str]:
    listed = [cells[at] for at, role, _ in columns if role is _Role.KEEP and cells[at]]
    return [name for name in listed if not (beside_terms and (_is_flag(name) or _NO.fullmatch(name)))]


def _is_flag(cell: str) -> bool:
    return bool(_YES.fullmatch(cell) or KEEP.fullmatch(cell))


def _is_kept(cells: list[str], columns: list[_Column]) -> bool:
    return any(
        (role is _Role.KEEP and _is_flag(cells[at]))
        or (role is _Role.STATUS and KEEP.fullmatch(cells[at]))
        or (role is _Role.TRANSLATABLE and cells[at] and _NO.fullmatch(cells[at]))
        or (role is _Role.TERM and cells[at].lower() in ("dnt", "do not translate"))
        for at, role, _ in columns[1:]
    )


def _with_synonyms(entries: list[tuple[list[Term], str]]) -> list[tuple[list[Term], str]]:
    """Joins the rows that differ in one language, after the first. Rows that differ in more are other senses.

    A row that is forbidden as a whole joins the first with which it shares a term.
    """
    joined: list[tuple[list[Term], str]] = []
    by_rest: dict[frozenset[tuple[str, str]], list[Term]] = {}
    by_term: dict[tuple[str, str], list[Term]] = {}
    for terms, origin in sorted(entries, key=lambda entry: _all_deprecated(entry[0])):
        others = dict.fromkeys(term.language for term in terms if term.language != terms[0].language)
        rests = [frozenset(term[:2] for term in terms if term.language != other) for other in others]
        homes = (
            [by_term.get(_folded(term)) for term in terms]
            if _all_deprecated(terms)
            else map(by_rest.get, rests)
        )
        if home := next(filter(None, homes), None):
            home += terms
            continue
        joined.append((terms, origin))
        for rest in rests:
            by_rest[rest] = terms
        for term in terms:
            by_term.setdefault(_folded(term), terms)
    return joined


def _folded(term: Term) -> tuple[str, str]:
    return term.language, unicodedata.normalize("NFKC", term.text).casefold()


def _all_deprecated(terms: list[Term]) -> bool:
    return all(term.status is Status.DEPRECATED for term in terms)
