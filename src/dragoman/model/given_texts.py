"""Checks the texts that a caller gives, and sets them side by side."""

from collections.abc import Iterable, Iterator, Mapping

from dragoman.corpus.shifts import require_in_step
from dragoman.errors import DragomanError
from dragoman.model.correcting import strings
from dragoman.model.routes import Matrix
from dragoman.model.translator import LONGEST_SEGMENT, TOO_LONG

Also = Mapping[str, str | Iterable[str]]
"""The same texts in other languages."""


def by_language(
    matrix: Matrix, lines: list[str], source: str, target: str, also: Also | None
) -> dict[str, list[str]]:
    """By the model's tags, with the source first."""
    others = {matrix.pair(tag, target)[0]: own for tag, own in _parallel(also, len(lines)).items()}
    if source in others or len(others) < len(also or ()):
        raise DragomanError("a source language is given twice; give each text in a different one")
    columns = {source: lines, **others}
    for column in columns.values():
        _require_short(column)
    require_in_step({f"the text in {tag}": column for tag, column in columns.items()})
    return columns


def split_alike(also: Also | None, split: list[list[str]]) -> dict[str, list[str]]:
    """The other languages' texts as lines, beside the lines of each source text."""
    return {tag: list(_lines_like(texts, split)) for tag, texts in _parallel(also, len(split)).items()}


def _require_short(lines: list[str]) -> None:
    for number, line in enumerate(lines, 1):
        if len(line) > LONGEST_SEGMENT:
            raise DragomanError(f"line {number}: {TOO_LONG}")


def _parallel(also: Also | None, count: int) -> dict[str, list[str]]:
    texts = {language: strings(lines) for language, lines in (also or {}).items()}
    for language, lines in texts.items():
        if len(lines) != count:
            raise DragomanError(
                f"the source has {count} lines but the text in {language} has {len(lines)}; give one for each"
            )
    return texts


def _lines_like(texts: list[str], split: list[list[str]]) -> Iterator[str]:
    """A text with another number of lines than its source cannot be matched to them, so abstains."""
    for text, lines in zip(texts, split, strict=True):
        yield from text.split("\n") if text.count("\n") + 1 == len(lines) else [""] * len(lines)
