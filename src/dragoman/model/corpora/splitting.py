"""Splits a corpus into training, dev and test sets."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from dragoman.corpus.dev_set import PARTS, split, usual_size
from dragoman.errors import DragomanError, require_choice
from dragoman.formats.files import AnyPath, plain_name
from dragoman.formats.outputs import Destination, first_with_line_break
from dragoman.formats.units import Unit
from dragoman.model.corpora.reading import Corpus, Pairs, read_corpus
from dragoman.model.sources import Inputs
from dragoman.progress import Progress

_FORMATS = ("lines", "tmx", "tsv", "csv")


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
    """Every unit goes to one part. `format` is lines, tmx, tsv or csv, and may end in .gz or .xz."""
    progress = progress or Progress()
    if format:
        require_choice("format", plain_name(format), _FORMATS)
    if min(dev or 0, test or 0) < 0:
        raise DragomanError("--dev and --test must be 0 or more")
    corpus = read_corpus(inputs, pairs, progress)
    sizes = [usual_size(corpus.size) if size is None else size for size in (dev, test)]
    if sum(sizes) >= corpus.size:
        cause = f"the corpus has {corpus.size:,} units, so none would be left to train on"
        raise DragomanError(f"{cause}; lower --dev and --test")
    places = split(corpus.columns, corpus.size, *sizes)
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


def _write(
    corpus: Corpus, parts: dict[str, list[Unit]], folder: Path, format: str | None, progress: Progress
) -> list[Path]:
    if not format:
        labelled = len(corpus.memory.dates.units) or len(corpus.memory.contexts.units)
        format = "tmx" if labelled or any(map(first_with_line_break, parts.values())) else "lines"
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise DragomanError(f"cannot make this folder ({error.strerror}); check the path", folder) from None
    ending = f".{format}".removeprefix(".lines")
    outputs = {name: Destination(folder / (name + ending), corpus.tags, corpus.files) for name in parts}
    for name, output in outputs.items():
        output.check(parts[name])
    files = []
    for name, output in outputs.items():
        # An empty part still replaces that of an earlier split, which would overlap this one.
        if parts[name] or any(path.exists() for path in output.files):
            output.write(parts[name], progress)
            files += output.files
    return files
