"""Splits a corpus into training, dev and test sets."""

from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np

from dragoman.corpus.columns import Column
from dragoman.corpus.dev_set import PARTS, split, usual_size
from dragoman.errors import DragomanError, require_choice
from dragoman.formats.files import AnyPath, plain_name
from dragoman.formats.lines import language_of, stem_and_label
from dragoman.formats.outputs import FORMATS, Destination, first_with
from dragoman.formats.units import Made, Unit
from dragoman.model.corpora.reading import Corpus, Pairs, read_corpus
from dragoman.model.sources import Inputs
from dragoman.progress import Progress

_ENDINGS = {"lines": "", "xliff": ".xlf", "xliff2": ".xlf"}


class Split(NamedTuple):
    parts: dict[str, list[Unit]]  # train, dev and test
    files: list[Path]


def split_corpus(
    inputs: Inputs,
    folder: AnyPath | None = None,
    *,
    dev: int | None = None,
    test: int | None = None,
    format: str | None = None,
    pairs: Pairs = (),
    progress: Progress | None = None,
) -> Split:
    """Every unit goes to one part. `format` is one of `outputs.FORMATS`, and may end in .gz or .xz."""
    progress = progress or Progress()
    if format:
        require_choice("format", plain_name(format), FORMATS)
    if min(dev or 0, test or 0) < 0:
        raise DragomanError("--dev and --test must be 0 or more")
    corpus = read_corpus(inputs, pairs, progress, originals=True)
    sizes = [usual_size(corpus.size) if size is None else size for size in (dev, test)]
    if sum(sizes) >= corpus.size:
        cause = f"the corpus has {corpus.size:,} units, so none would be left to train on"
        raise DragomanError(f"{cause}; lower --dev and --test")
    places = split(_by_people(corpus), corpus.size, *sizes)
    parts = {name: corpus.units(np.flatnonzero(places == place)) for place, name in enumerate(PARTS)}
    for name, asked, size in zip(PARTS[1:], (dev, test), sizes, strict=True):
        if len(parts[name]) < size:
            cause = "the rest recur too often, or have no words or no translation"
            progress.note(f"the {name} set has {len(parts[name]):,} units, not {size:,}: {cause}")
        elif asked is None and not size:
            progress.note(f"the corpus is too small to spare a {name} set; --{name} N insists on one")
    if folder is None:
        return Split(parts, [])
    with progress.stage("Writing"):
        return Split(parts, _write(corpus, parts, Path(folder), format, progress))


def _by_people(corpus: Corpus) -> dict[str, Column]:
    """Machine output is no reference to score against, so goes to `train`."""
    return {
        language: column.take(np.flatnonzero(corpus.memory.how_made(column.units) != Made.BY_MACHINE))
        for language, column in corpus.columns.items()
    }


def _write(
    corpus: Corpus, parts: dict[str, list[Unit]], folder: Path, format: str | None, progress: Progress
) -> list[Path]:
    units = list(chain(*parts.values()))
    if not format:
        labelled = len(corpus.memory.dates.units) or len(corpus.memory.contexts.units)
        marked = any(unit.made or (unit.original and unit.original.has_markup) for unit in units)
        format = "tmx" if labelled or marked or first_with("\n", units) else "lines"
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise DragomanError(f"cannot make this folder ({error.strerror}); check the path", folder) from None
    kind = plain_name(format)
    ending = _ENDINGS.get(kind, f".{kind}") + format.removeprefix(kind)
    outputs = {
        name: Destination(folder / (name + ending), corpus.tags, corpus.files, corpus.pair, kind)
        for name in parts
    }
    replaced = {path for output in outputs.values() for path in output.files}
    if stale := sorted(path for path in folder.iterdir() if _is_part(path) and path not in replaced):
        cause = "this looks like part of an earlier split, and would overlap the new one"
        raise DragomanError(f"{cause}; remove that split, or choose another folder", stale[0])
    for name, output in outputs.items():
        output.check(parts[name])
    files = []
    for name, output in outputs.items():
        # An empty part still replaces that of an earlier split, which would overlap this one.
        if parts[name] or any(path.exists() for path in output.files):
            output.write(parts[name], progress)
            files += output.files
    outputs[PARTS[0]].note_losses(units, progress)
    return files


def _is_part(path: Path) -> bool:
    stem, _, suffix = plain_name(path).partition(".")
    return stem in PARTS and (
        suffix in (*FORMATS, "xlf") or bool(stem_and_label(path)[0] == stem and language_of(path))
    )
