"""Glossaries, in whichever format they come."""

import re
from collections.abc import Sequence
from pathlib import Path

from dragoman.errors import DragomanError
from dragoman.formats.documents.opening import suffix_of
from dragoman.formats.files import AnyPath, read_text
from dragoman.formats.headings import heading_language
from dragoman.formats.rows import Row, read_sheets, text_rows
from dragoman.formats.term_tables import language_part, read_term_tables
from dragoman.progress import Progress
from dragoman.text.concepts import Concept

_SEPARATOR = re.compile(r"[,;]\S|;")  # in a name, a space follows the comma


def read_glossary(
    paths: Sequence[AnyPath], pair: tuple[str, str] | None, progress: Progress
) -> list[Concept]:
    """The entries in the order of the files. `pair` names the columns of a table that has no header."""
    return [
        concept
        for path in map(Path, paths)
        for concept in _usable(_read(path, pair, progress), path, progress)
    ]


def _read(path: Path, pair: tuple[str, str] | None, progress: Progress) -> list[Concept]:
    suffix = suffix_of(path)
    if suffix in (".tbx", ".xml", ".tbxm"):
        from dragoman.formats.tbx import read_tbx  # lxml costs start-up time

        return list(read_tbx(path, progress))
    if suffix in (".csv", ".tsv", ".tab", ".xlsx", ".xlsm"):
        sheets = {name: list(rows) for name, rows in read_sheets(path).items()}
    elif suffix in (".txt", ""):
        sheets = {"": _table_or_list(read_text(path), path)}
    else:
        raise DragomanError(
            "not a known glossary; save it as TBX, CSV, TSV, XLSX or a .txt list of names", path
        )
    return list(read_term_tables({name: rows for name, rows in sheets.items() if rows}, path, pair, progress))


def _table_or_list(text: str, path: Path) -> list[Row]:
    lines = enumerate(re.split(r"\r\n?|\n", text), 1)
    names = [Row(number, [line.strip()]) for number, line in lines if line.strip()]
    first = names[0].cells[0].split(",") if names else []
    is_table = (
        any("\t" in row.cells[0] for row in names)
        or 2 * sum(bool(_SEPARATOR.search(row.cells[0])) for row in names) > len(names)
        or (len(first) > 1 and all(heading_language(language_part(cell.strip())) for cell in first))
    )
    return list(text_rows(text, path)) if is_table else names


def _usable(concepts: list[Concept], path: Path, progress: Progress) -> list[Concept]:
    languages = {language for concept in concepts for language in concept.terms}
    usable = [_as_name(concept, languages) for concept in concepts if concept.name or _translates(concept)]
    if not usable:
        progress.note(f"{path}: there are no terms with a translation in it")
    elif left := [concept for concept in concepts if not (concept.name or _translates(concept))]:
        progress.note(f"{left[0].origin}: left out for want of a translation ({len(left)} in all)")
    return usable


def _translates(concept: Concept) -> bool:
    return bool(concept.terms) and len({*concept.terms, *concept.deprecated}) > 1


def _as_name(concept: Concept, languages: set[str]) -> Concept:
    """If it has the same text in every language of its file."""
    texts = {text for terms in concept.terms.values() for text in terms}
    if len(texts) == 1 and set(concept.terms) == languages and not concept.deprecated:
        return Concept({}, texts.pop(), concept.origin)
    return concept
