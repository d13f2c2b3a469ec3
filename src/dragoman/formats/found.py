"""Tells the inputs that hold translations from the documents, which have theirs in other files."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from dragoman.formats.documents.opening import is_document
from dragoman.formats.files import AnyPath, plain_name, read_lines
from dragoman.formats.inputs import holds_translations, listed_files
from dragoman.formats.kinds import Kind, corpus_of, is_formatted, kinds_of
from dragoman.formats.lines import end_together, language_of
from dragoman.formats.naming import is_labelled


class Found(NamedTuple):
    """A document."""

    folders: tuple[str, ...]  # below the one that all documents are in
    stem: str
    named: bool  # whether the user named this file, and not just its folder


def sort_inputs(
    paths: Sequence[AnyPath], pair: tuple[str, str] | None
) -> tuple[list[Path], dict[Path, Found]]:
    """The files for `read_units`, and the documents."""
    listed = listed_files(paths)
    kinds = kinds_of([path for path, named in listed.items() if named or holds_translations(path)])
    unknown = [path for path, kind in kinds.items() if kind is Kind.UNKNOWN]
    documents = {path for path in listed if path not in kinds}
    if not (pair and len(unknown) == 2 and _are_line_files(unknown)):
        documents |= set(filter(is_document, unknown))
    workbooks = [path for path, kind in kinds.items() if kind is Kind.WORKBOOK and listed[path]]
    if len(listed) > 1:
        documents |= {path for path in workbooks if is_labelled(path) and not holds_translations(path)}
    documents |= set(
        _unparallel([path for path, kind in kinds.items() if kind is Kind.LINES], listed, bool(documents))
    )
    return [path for path in listed if path not in documents], _found(
        {path: listed[path] for path in listed if path in documents}
    )


def _are_line_files(paths: list[Path]) -> bool:
    """Two texts that name no language take those of the pair."""
    if any(map(is_formatted, paths)):
        return False
    return not all(map(is_labelled, paths)) or _in_step(paths)


def _in_step(paths: list[Path]) -> bool:
    return end_together([read_lines(path) for path in paths])


def _unparallel(line_files: list[Path], named: dict[Path, bool], beside_documents: bool) -> Iterator[Path]:
    """The .txt files that are named like NAME.de.txt, but have no partner that matches them line for line."""
    corpora: dict[tuple[Path, str], list[Path]] = defaultdict(list)
    for path in line_files:
        corpora[corpus_of(path)].append(path)
    groups = [group for group in corpora.values() if len(group) > 1]
    lone = [group[0] for group in corpora.values() if len(group) == 1]
    if len(lone) == len(set(map(language_of, lone))) == 2:
        groups.append(lone)
    elif beside_documents or len(line_files) > 1:
        yield from (path for path in lone if is_document(path) and (beside_documents or not named[path]))
    for group in groups:
        if all(is_document(path) and not named[path] for path in group) and not _in_step(group):
            yield from group


def _found(documents: dict[Path, bool]) -> dict[Path, Found]:
    folders = {path: path.parent.resolve().parts for path in documents}
    shared = len(list(takewhile(lambda names: len(set(names)) == 1, zip(*folders.values(), strict=False))))
    return {
        path: Found(folders[path][shared:], Path(plain_name(path)).stem, named)
        for path, named in documents.items()
    }
