"""Chooses the part of a pool that is most like a sample."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from dragoman.corpus.columns import Column
from dragoman.corpus.likeness import likeness
from dragoman.errors import DragomanError
from dragoman.formats.files import AnyPath
from dragoman.formats.outputs import Destination
from dragoman.formats.reports import SCORES
from dragoman.formats.units import Unit
from dragoman.kernels.ragged import Array
from dragoman.kernels.workers import Workers
from dragoman.model.corpora.reading import Corpus, Pairs, in_languages, read_corpus, tokenise
from dragoman.model.sources import Inputs
from dragoman.progress import Progress

_SMALL_SAMPLE = 1000  # tokens


class Selection(NamedTuple):
    units: list[Unit]  # the best first
    scores: list[float]  # bits a token; above 0, a unit is more like the sample than like the pool
    read: int
    files: list[Path]  # the last has the scores


def select_corpus(
    pool: Inputs,
    like: Inputs,
    output: AnyPath | None = None,
    *,
    top: int | None = None,
    pairs: Pairs = (),
    threads: int | None = None,
    progress: Progress | None = None,
) -> Selection:
    """The `top` units, or else those that are more like the sample than like the pool."""
    workers = Workers(threads, progress)
    progress = workers.progress
    if top is not None and top < 1:
        raise DragomanError("--top must be 1 or more")
    sample = read_corpus(like, pairs, progress, "the sample", threads=threads)
    corpus = read_corpus(pool, pairs, progress, "the pool", originals=True, threads=threads)
    destination = (
        None if output is None else Destination(output, corpus.tags, corpus.files + sample.files, corpus.pair)
    )
    files = [*destination.files, destination.beside(SCORES.ending)] if destination else []
    scores = _scores(corpus, in_languages(sample, corpus, "the sample"), workers)
    order = np.argsort(-scores, kind="stable")
    chosen = order[scores[order] > (-np.inf if top else 0)][:top]
    if not len(chosen):
        progress.note("nothing is more like the sample than like the pool; --top N takes the nearest")
    selection = Selection(corpus.units(chosen), scores[chosen].tolist(), corpus.size, files)
    if destination:
        with progress.stage("Writing"):
            destination.write(selection.units, progress)
            destination.note_losses(selection.units, progress)
            SCORES.write(files[-1], [], selection.units, selection.scores)
    return selection


def _scores(corpus: Corpus, sample: dict[str, Column], workers: Workers) -> Array:
    """By unit: the mean over the sample's languages, or minus infinity if it has none of them."""
    sums, counts = np.zeros((2, corpus.size))
    progress = workers.progress
    for language, wanted in sample.items():
        column = corpus.columns[language]
        words = tokenise(language, column.texts, progress, wanted.texts).words
        rows = np.flatnonzero(words.lengths)
        ours, theirs = rows[rows < len(column.units)], words.take(rows[rows >= len(column.units)])
        if len(theirs.values) < _SMALL_SAMPLE:
            progress.note(
                f"the sample has only {len(theirs.values)} words in {language}; the ranking is rough"
            )
        if len(ours) and theirs.rows:
            with progress.stage(f"Scoring {language}"):
                sums[column.units[ours]] += likeness(words.take(ours), theirs, workers)
            counts[column.units[ours]] += 1
    return np.where(counts > 0, sums / counts.clip(1), -np.inf)
