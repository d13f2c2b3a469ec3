"""One pair's segments with their word links: from a trained model, or made afresh as training does."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from dragoman.align.words.links import Links
from dragoman.corpus.columns import Column
from dragoman.errors import DragomanError
from dragoman.kernels.ragged import Array, Ragged
from dragoman.kernels.workers import Workers
from dragoman.memory.store import Memory
from dragoman.model import stages
from dragoman.model.folder import is_model, open_generation
from dragoman.model.model import Model
from dragoman.model.sources import (
    Inputs,
    Pair,
    choose_pairs,
    columns_of,
    languages_of,
    no_usable_segment,
    open_source,
)
from dragoman.model.trainer import usable_rows
from dragoman.text.languages import family, resolve


class AlignedPair(NamedTuple):
    languages: Pair
    memory: Memory
    columns: dict[str, Column]  # of the memory
    texts: dict[str, stages.Text]
    alignment: stages.Alignment

    def links(self) -> Links:
        return self.alignment.directed(*self.languages, self.texts)

    def sentences(self) -> list[Ragged]:
        return [self.texts[tag].words.take(self.alignment.rows[tag]) for tag in self.languages]

    def originals(self, units: Array) -> list[list[str]]:
        """By side: the texts of some units, as they were written."""
        columns = (self.columns[tag] for tag in self.languages)
        return [column.texts.take(np.searchsorted(column.units, units)).strings() for column in columns]


def aligned_pair(
    inputs: Model | Inputs, source: str | None, target: str | None, workers: Workers
) -> AlignedPair:
    if isinstance(inputs, Model):
        return _of_model(inputs.path, source, target)
    paths = [inputs] if isinstance(inputs, str | os.PathLike) else inputs
    if isinstance(paths, Sequence) and len(paths) == 1 and is_model(Path(paths[0])):
        return _of_model(Path(paths[0]), source, target)
    return _of_inputs(inputs, source, target, workers)


def _of_model(folder: Path, source: str | None, target: str | None) -> AlignedPair:
    manifest, files = open_generation(folder)
    if not manifest.memory:
        raise DragomanError("an imported model holds no sentences; give its training text instead", folder)
    pair = _choose([(entry.source, entry.target) for entry in manifest.pairs], source, target)
    entry = next(entry for entry in manifest.pairs if {entry.source, entry.target} == set(pair))
    memory, alignment = files[manifest.memory].read(Memory), files[entry.alignment].read(stages.Alignment)
    texts = {tag: files[manifest.languages[tag].text].read(stages.Text) for tag in pair}
    return AlignedPair(pair, memory, columns_of(memory, list(manifest.languages)), texts, alignment)


def _of_inputs(inputs: Inputs, source: str | None, target: str | None, workers: Workers) -> AlignedPair:
    progress, asked = workers.progress, [f"{source}:{target}"] if source and target else []
    with progress.stage("Reading"):
        memory = stages.memory(open_source(inputs, asked, progress, threads=workers.threads).units)
    order = [family(tag) for tag in memory.columns]
    pairs = sorted(choose_pairs(memory, asked), key=lambda pair: order.index(family(pair[0])))
    pair = _choose(pairs, source, target)
    columns, nothing = columns_of(memory, pair), Ragged.from_strings([])
    if not len(columns[pair[0]].shared_rows(columns[pair[1]])[0]):
        raise no_usable_segment(pair)
    with progress.stage("Tokenising"):
        texts = {tag: stages.text(tag, "", columns[tag].texts, nothing, progress) for tag in pair}
    rows = usable_rows(memory, columns, texts, pair, progress)
    if not len(units := columns[pair[0]].units[rows[pair[0]]]):
        raise no_usable_segment(pair)
    with progress.stage("Aligning"):
        alignment = stages.alignment(
            {tag: stages.Half(texts[tag], rows[tag]) for tag in pair}, units, workers
        )
    return AlignedPair(pair, memory, columns, texts, alignment)


def _choose(pairs: list[Pair], source: str | None, target: str | None) -> Pair:
    """Links serve both directions, so a pair serves its reverse. Between the two, the first listed wins."""
    source, target = (tag and resolve(tag, languages_of(pairs)) for tag in (source, target))
    both_ways = dict.fromkeys([*pairs, *((b, a) for a, b in pairs)])
    found = [pair for pair in both_ways if source in (None, pair[0]) and target in (None, pair[1])]
    if len(languages_of(found)) != 2:
        cause = "say which two languages with --from and --to" if found else "no links join these languages"
        raise DragomanError(f"{cause}; the pairs are: {', '.join(map('-'.join, both_ways))}")
    return found[0]
