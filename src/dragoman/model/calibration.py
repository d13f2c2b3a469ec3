"""Fits each pair's confidence to how its engine fares on the dev set."""

from collections.abc import Sequence
from itertools import compress

from dragoman.engines.base import Engine, Request
from dragoman.engines.confidence.engine import is_open
from dragoman.engines.confidence.outcomes import outcome_of
from dragoman.engines.confidence.scale import Scale
from dragoman.engines.recall.engine import RecallEngine
from dragoman.engines.running import translate_in_chunks
from dragoman.formats.arrays import as_json
from dragoman.kernels.ragged import Array
from dragoman.kernels.workers import Workers
from dragoman.memory.search import PairMemory
from dragoman.model.folder import Draft, Generation
from dragoman.model.held_out import HeldOut
from dragoman.model.layers import witness_of
from dragoman.model.library import Library
from dragoman.model.manifest import CalibrationEntry, Manifest
from dragoman.model.memories import Memories
from dragoman.model.tasks import Tasks

_LINES = 100  # of the dev set; more gain little, as the default weights are a good start
_STIFFNESS = 10.0


def calibrated(tasks: Tasks, manifest: Manifest) -> Manifest:
    """A pair with too small a dev set keeps the default weights."""
    jobs = [(manifest.only([pair])._replace(cut=manifest.cut),) for pair in manifest.pairs]
    return manifest._replace(calibrations=list(filter(None, tasks.map("Confidence", _calibrate, jobs))))


def _calibrate(draft: Draft, workers: Workers, manifest: Manifest) -> CalibrationEntry | None:
    ((source, target, *_),) = manifest.pairs
    lines = draft.read(manifest.dev, HeldOut).lines([source], target)
    if (count := len(lines[target])) < _LINES:
        return None
    sides = [lines[tag][:: count // _LINES][:_LINES] for tag in (source, target)]
    library, inputs = (
        Library(draft.folder, Generation.of(draft.folder, manifest)),
        [as_json(manifest._replace(dev="")), sides],
    )
    scale = draft.stage(f"Confidence {source}-{target}", inputs, calibration, library, *sides, workers).value
    return CalibrationEntry(source, target, *scale)


def calibration(
    library: Library, sources: Sequence[str], references: Sequence[str], workers: Workers
) -> Scale:
    """Of the library's one pair."""
    ((source, target),) = library.pairs
    requests = [Request(library.tokeniser(source).segment(line), source, target) for line in sources]
    workers.progress.expect(1)
    results = [
        best for best, *_ in translate_in_chunks(_as_on_new_text(library, source, target), requests, workers)
    ]
    witness, start = witness_of(library, source, target), Scale.default(direct=True)
    if not witness or not any(chosen := list(map(is_open, requests, results))):
        return start
    evidence = witness.evidence(list(compress(requests, chosen)), list(compress(results, chosen)))
    outcome = outcome_of(evidence.segments, list(compress(references, chosen)), library.tokeniser(target))
    return start.fitted(evidence, outcome, _STIFFNESS)


def _as_on_new_text(library: Library, source: str, target: str) -> Engine:
    """Under a memory without the corrections, and without a dev set that was cut from it."""
    memories, engine = Memories(library), library.engine(source, target)
    if not (trained := memories.trained(source, target)):
        return engine
    if library.manifest.cut:
        withheld = library.files[library.manifest.cut].read(dict[str, Array], "withheld")
        unseen = (withheld[source] | withheld[target])[trained.source.units]
        trained = trained._replace(usable=trained.usable & ~unseen)
    memory = PairMemory(library.orthography(source), library.orthography(target), [trained])
    return RecallEngine(engine, lambda: memory, memories.examples(source, target))
