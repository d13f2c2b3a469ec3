"""Sorts a corpus into what to keep and what to reject, and writes both."""

from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import numpy as np

from dragoman.errors import DragomanError
from dragoman.formats.files import AnyPath
from dragoman.formats.outputs import Destination
from dragoman.formats.reports import REJECTS
from dragoman.formats.units import Unit
from dragoman.kernels.workers import Workers
from dragoman.model.corpora.judging import Fault, find_faults
from dragoman.model.corpora.reading import Corpus, Pairs, read_corpus
from dragoman.model.sources import Inputs, variants_of
from dragoman.progress import Progress


class Reject(NamedTuple):
    unit: Unit  # whole, as it was read
    reason: str
    languages: list[str]  # those at fault, where that is known
    whole: bool  # if not, the unit is kept without these languages


class Cleaning(NamedTuple):
    kept: list[Unit]
    rejects: list[Reject]  # one for each unit and reason, in the input's order
    read: int
    files: list[Path]  # the last has the rejects


def clean_corpus(
    inputs: Inputs,
    output: AnyPath | None = None,
    *,
    pairs: Pairs = (),
    threads: int | None = None,
    progress: Progress | None = None,
) -> Cleaning:
    """Removes duplicates, and pairs that are unusable, untranslated, in the wrong language or misaligned."""
    workers = Workers(threads, progress)
    progress = workers.progress
    corpus = read_corpus(inputs, pairs, progress, originals=True, threads=threads)
    if len(corpus.columns) < 2:
        cause = f"all the text is in {next(iter(corpus.columns))}"
        raise DragomanError(f"{cause}; give its translations too, or --pairs for variants of one language")
    destination = None if output is None else Destination(output, corpus.tags, corpus.files, corpus.pair)
    files = [*destination.files, destination.beside(REJECTS.ending)] if destination else []
    faults: dict[int, list[Fault]] = defaultdict(list)
    for fault in find_faults(corpus, workers):
        for number in fault.units.tolist():
            faults[number].append(fault)
    kept, rejects = _sort(corpus, faults)
    if destination:
        with progress.stage("Writing"):
            destination.check(kept)
            _write_rejects(files[-1], corpus.tags, rejects)  # first, so that no output is ever without them
            destination.write(kept, progress)
            destination.note_losses(kept, progress)
    return Cleaning(kept, rejects, corpus.size, files)


def _sort(corpus: Corpus, faults: dict[int, list[Fault]]) -> tuple[list[Unit], list[Reject]]:
    languages = list(corpus.columns)
    served = {
        tag: language for language in languages for tag in variants_of(corpus.memory, language, languages)
    }
    kept, rejects = [], []
    for number, unit in enumerate(corpus.units(np.arange(corpus.size))):
        if not (found := faults.get(number)):
            kept.append(unit)
            continue
        removed = {fault.removed for fault in found}
        left = {tag: text for tag, text in unit.texts.items() if served[tag] not in removed and text.strip()}
        whole = "" in removed or len({served[tag] for tag in left}) < 2
        if not whole:
            kept.append(unit._replace(texts=left))
        for reason in dict.fromkeys(fault.reason for fault in found):
            named = {fault.blamed if whole else fault.removed for fault in found if fault.reason == reason}
            rejects.append(Reject(unit, reason, sorted(named - {""}), whole))
    return kept, rejects


def _write_rejects(path: Path, tags: list[str], rejects: list[Reject]) -> None:
    reasons = [reject.reason for reject in rejects]
    languages = [" ".join(reject.languages) for reject in rejects]
    REJECTS.write(path, tags, [reject.unit for reject in rejects], reasons, languages)
