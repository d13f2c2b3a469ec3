"""What the dev set shows of each pair: whether close matches help, and how far to trust it."""

from collections.abc import Sequence
from itertools import compress

from dragoman.engines.base import Engine, Request
from dragoman.engines.confidence.engine import is_open
from dragoman.engines.confidence.outcomes import outcome_of
from dragoman.engines.confidence.scale import Scale
from dragoman.engines.recall.engine import RecallEngine
from dragoman.engines.recall.examples import Examples
from dragoman.engines.recall.hinting import LEAST_TO_STEER
from dragoman.engines.running import translate_in_chunks
from dragoman.formats.arrays import as_json
from dragoman.kernels.ragged import Array
from dragoman.kernels.workers import Workers
from dragoman.memory.search import PairMemory, Query
from dragoman.metrics.scoring import score
from dragoman.model.folder import Draft, Generation
from dragoman.model.held_out import HeldOut
from dragoman.model.layers import witness_of
from dragoman.model.library import Library
from dragoman.model.manifest import CalibrationEntry, Manifest
from dragoman.model.memories import Memories
from dragoman.model.tasks import Tasks

_LINES = 100  # of the dev set; more gain little, as the default weights are a good start
_STIFFNESS = 10.0
_FEWEST_STEERED, _MOST_STEERED = 50, 200  # lines with a close match
_FLATTERY = 0.5  # BLEU that the plain engine gains from being tuned on these lines


def calibrated(tasks: Tasks, manifest: Manifest) -> Manifest:
    """A pair with too small a dev set keeps the defaults."""
    jobs = [(manifest.only([pair])._replace(cut=manifest.cut),) for pair in manifest.pairs]
    found = list(filter(None, tasks.map("Confidence", _calibrate, jobs)))
    unsteered = [[entry.source, entry.target] for entry, steers in found if not steers]
    return manifest._replace(calibrations=[entry for entry, _ in found], unsteered=unsteered)


def _calibrate(draft: Draft, workers: Workers, manifest: Manifest) -> tuple[CalibrationEntry, bool] | None:
    ((source, target, *_),) = manifest.pairs
    lines = draft.read(manifest.dev, HeldOut).lines([source], target)
    if (count := len(lines[target])) < _LINES:
        return None
    library, name = Library(draft.folder, Generation.of(draft.folder, manifest)), f"{source}-{target}"
    sides = [lines[source], lines[target]]
    inputs = [as_json(manifest._replace(dev="")), sides]
    steers = draft.stage(f"Matches {name}", inputs, steering, library, *sides, workers).value
    some = (side[:: count // _LINES][:_LINES] for side in sides)
    scale = draft.stage(f"Confidence {name}", inputs, calibration, library, *some, steers, workers).value
    return CalibrationEntry(source, target, *scale), steers


def steering(library: Library, sources: Sequence[str], references: Sequence[str], workers: Workers) -> bool:
    """Matches help where like sources are translated alike, as in manuals, but not in captions."""
    ((source, target),) = library.pairs
    memory, segments = _unseen_memory(library, True), list(map(library.tokeniser(source).segment, sources))
    found = memory.search(list(map(Query, segments)), memory.keys(segments), LEAST_TO_STEER / 100, 1)
    rows = [row for row, own in enumerate(found) if own and not own[0].overrides][:_MOST_STEERED]
    if len(rows) < _FEWEST_STEERED:
        return True
    requests, engines = (
        [Request(segments[row], source, target) for row in rows],
        (library.engine(source, target), _under(library, memory)),
    )
    workers.progress.expect(2)
    texts = ([best.text for best, *_ in translate_in_chunks(engine, requests, workers)] for engine in engines)
    plain, steered = (
        score(own, [references[row] for row in rows], ["bleu"], target)["bleu"] for own in texts
    )
    return steered > plain - _FLATTERY


def calibration(
    library: Library, sources: Sequence[str], references: Sequence[str], steers: bool, workers: Workers
) -> Scale:
    """Of the library's one pair."""
    ((source, target),) = library.pairs
    requests = [Request(library.tokeniser(source).segment(line), source, target) for line in sources]
    workers.progress.expect(1)
    results = [
        best
        for best, *_ in translate_in_chunks(
            _under(library, _unseen_memory(library, steers)), requests, workers
        )
    ]
    witness, start = witness_of(library, source, target), Scale.default(direct=True)
    if not witness or not any(chosen := list(map(is_open, requests, results))):
        return start
    evidence = witness.evidence(list(compress(requests, chosen)), list(compress(results, chosen)))
    outcome = outcome_of(evidence.segments, list(compress(references, chosen)), library.tokeniser(target))
    return start.fitted(evidence, outcome, _STIFFNESS)


def _unseen_memory(library: Library, steers: bool) -> PairMemory:
    """Without the corrections, and without a dev set that was cut from it."""
    ((source, target),) = library.pairs
    trained = Memories(library).trained(source, target)
    if trained and library.manifest.cut:
        withheld = library.files[library.manifest.cut].read(dict[str, Array], "withheld")
        unseen = (withheld[source] | withheld[target])[trained.source.units]
        trained = trained._replace(usable=trained.usable & ~unseen)
    return PairMemory(
        library.orthography(source), library.orthography(target), [trained] if trained else [], steers
    )


def _under(library: Library, memory: PairMemory) -> Engine:
    (pair,) = library.pairs
    return RecallEngine(library.engine(*pair), lambda: memory, Examples(library.word_list(*pair)))
