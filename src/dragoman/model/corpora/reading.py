"""A corpus as these commands hold it, and the way back to units."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from dragoman.corpus.columns import Column
from dragoman.errors import DragomanError
from dragoman.formats.inputs import read_one_language
from dragoman.formats.naming import merged_variants
from dragoman.formats.units import Made, Original, Unit
from dragoman.kernels.ragged import Array, Ragged
from dragoman.memory.store import Memory
from dragoman.model import stages
from dragoman.model.sources import (
    Inputs,
    as_paths,
    choose_pairs,
    columns_of,
    files_of,
    languages_of,
    only_pair,
    open_source,
)
from dragoman.progress import Progress
from dragoman.text.languages import items, variants

Pairs = str | Sequence[str]
_NO_TEXT = Ragged.from_strings([])


class Corpus(NamedTuple):
    memory: Memory
    columns: dict[str, Column]  # by language, with regional variants merged as in training
    files: list[Path]
    originals: dict[int, Original]  # by unit
    pair: tuple[str, str] | None  # the one that was asked for, which a bilingual output takes

    @property
    def size(self) -> int:
        return len(self.memory.lines)

    @property
    def tags(self) -> list[str]:
        return list(self.memory.columns)

    def units(self, numbers: Array) -> list[Unit]:
        """As they were read, in this order."""
        memory = self.memory
        texts = zip(*(column.texts_of(numbers) for column in memory.columns.values()), strict=True)
        return list(
            map(
                Unit,
                ({tag: text for tag, text in zip(memory.columns, row, strict=True) if text} for row in texts),
                [memory.files[file] for file in memory.origins[numbers].tolist()],
                memory.lines[numbers].tolist(),
                memory.dates.texts_of(numbers),
                memory.contexts.texts_of(numbers),
                map(self.originals.get, numbers.tolist()),
                map(Made, memory.how_made(numbers).tolist()),
            )
        )


def read_corpus(
    inputs: Inputs,
    pairs: Pairs,
    progress: Progress,
    name: str = "the input",
    *,
    originals: bool = False,
    threads: int | None = None,
) -> Corpus:
    """What `train` takes, or text in one language. `pairs` names the languages of files that do not."""
    asked = list(filter(None, items(pairs)))
    kept: dict[int, Original] = {}
    with progress.stage("Reading"):
        lines = None if isinstance(inputs, Mapping) else read_one_language(as_paths(inputs), progress)
        units = lines or open_source(inputs, asked, progress, originals, threads).units
        memory = stages.memory(_setting_aside(units, kept))
    if not memory.columns:
        raise DragomanError(f"{name} has no text; check that the files are the right ones")
    # Variants stay apart only where a pair asks for that, as in en-GB:en-US.
    apart = languages_of(choose_pairs(memory, asked)) if asked and len(memory.columns) > 1 else []
    merged = merged_variants(memory.columns)
    languages = [tag for family, name in merged.items() for tag in variants(family, apart) or [name]]
    return Corpus(memory, columns_of(memory, languages), files_of(inputs), kept, only_pair(asked))


def in_languages(other: Corpus, corpus: Corpus, name: str) -> dict[str, Column]:
    """The columns of `other` for those of the corpus's languages that it has."""
    columns = columns_of(other.memory, list(corpus.columns))
    if found := {language: column for language, column in columns.items() if len(column.texts.values)}:
        return found
    cause = f"{name} has no text in {' or '.join(corpus.columns)}"
    raise DragomanError(f"{cause}; give it in one of the corpus's languages")


def tokenise(language: str, texts: Ragged, progress: Progress, more: Ragged = _NO_TEXT) -> stages.Text:
    with progress.stage(f"Tokenising {language}"):
        return stages.text(language, "", texts, more, progress)


def _setting_aside(units: Iterable[Unit], originals: dict[int, Original]) -> Iterator[Unit]:
    """A memory has no place for the originals."""
    for number, unit in enumerate(units):
        if unit.original:
            originals[number] = unit.original
        yield unit
