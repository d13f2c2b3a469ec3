"""A corpus as these commands hold it, and the way back to units."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from dragoman.corpus.columns import Column
from dragoman.errors import DragomanError
from dragoman.formats.inputs import input_files, read_one_language
from dragoman.formats.units import Unit
from dragoman.kernels.ragged import Array, Ragged
from dragoman.memory.store import Memory
from dragoman.model import stages
from dragoman.model.sources import Inputs, choose_pairs, columns_of, languages_of, open_source
from dragoman.progress import Progress
from dragoman.text.languages import family, variants

Pairs = str | Sequence[str]
_NO_TEXT = Ragged.from_strings([])


class Corpus(NamedTuple):
    memory: Memory
    columns: dict[str, Column]  # by language, with regional variants merged as in training
    files: list[Path]

    @property
    def size(self) -> int:
        return len(self.memory.lines)

    @property
    def tags(self) -> list[str]:
        return list(self.memory.columns)

    def units(self, numbers: Array) -> list[Unit]:
        """As they were read, in this order."""
        memory = self.memory
        texts = zip(*(_strings(column, numbers) for column in memory.columns.values()), strict=True)
        return list(
            map(
                Unit,
                ({tag: text for tag, text in zip(memory.columns, row, strict=True) if text} for row in texts),
                [memory.files[file] for file in memory.origins[numbers].tolist()],
                memory.lines[numbers].tolist(),
                _strings(memory.dates, numbers),
                _strings(memory.contexts, numbers),
            )
        )


def read_corpus(inputs: Inputs, pairs: Pairs, progress: Progress) -> Corpus:
    """What `train` takes, or text in one language. `pairs` names the languages of files that do not."""
    asked = [pair.strip() for pair in pairs.split(",") if pair.strip()] if isinstance(pairs, str) else pairs
    listed = (
        [] if isinstance(inputs, Mapping) else [inputs] if isinstance(inputs, str | os.PathLike) else inputs
    )
    with progress.stage("Reading"):
        units = open_source(inputs, asked, progress).units
        files = input_files(listed)
        memory = stages.memory(read_one_language(files, progress) or units)
    if not memory.columns:
        raise DragomanError("the input has no text; check that the files are the right ones")
    # Variants stay apart only where a pair asks for that, as in en-GB:en-US.
    apart = languages_of(choose_pairs(memory, asked)) if asked and len(memory.columns) > 1 else []
    languages = []
    for name in dict.fromkeys(map(family, memory.columns)):
        found = variants(name, memory.columns)
        languages += variants(name, apart) or [found[0] if len(found) == 1 else name]
    return Corpus(memory, columns_of(memory, languages), files)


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


def _strings(column: Column, units: Array) -> list[str]:
    """Empty for a unit that the column lacks."""
    strings, present = np.full(len(units), "", object), np.isin(units, column.units)
    strings[present] = column.texts.take(np.searchsorted(column.units, units[present])).strings()
    return strings.tolist()
