"""Splits a corpus into training, dev and test sets."""

from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np

from dragoman.corpus.dev_set import PARTS, split, usual_size
from dragoman.errors import DragomanError, require_choice
from dragoman.formats.files import AnyPath, plain_name
from dragoman.formats.lines import language_of, stem_and_label
from dragoman.formats.outputs import Destination, count_rich, first_with_line_break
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
    corpus = read_corpus(inputs, pairs, progress, originals=True)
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
    units = list(chain(*parts.values()))
    if not format:
        labelled = len(corpus.memory.dates.units) or len(corpus.memory.contexts.units)
        format = "tmx" if labelled or count_rich(units) or first_with_line_break(units) else "lines"
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise DragomanError(f"cannot make this folder ({error.strerror}); check the path", folder) from None
    ending = f".{format}".removeprefix(".lines")
    outputs = {name: Destination(folder / (name + ending), corpus.tags, corpus.files) for name in parts}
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
        suffix in _FORMATS or bool(stem_and_label(path)[0] == stem and language_of(path))
    )
