"""Which routes and sets of sources `train` tunes, and which it takes over from the earlier model."""

from collections.abc import Iterable, Sequence

from dragoman.engines.outside.service import OutsideError
from dragoman.formats.arrays import as_json
from dragoman.model.effort import Effort
from dragoman.model.folder import Draft
from dragoman.model.held_out import HeldOut
from dragoman.model.joining import auto_job, identity, outside_job, tune_joins
from dragoman.model.manifest import Manifest, MultiSourceEntry, PairEntry, RouteEntry
from dragoman.model.route_tuning import RouteJob
from dragoman.model.routes import DIRECT, Matrix, tried_outside
from dragoman.model.tasks import Tasks

_MOST_SOURCES = 4
# The work of a dev line, in training segments: for tuning an engine, and for each voter of a route.
_ENGINE_LINE, _VOTER_LINE = 25, 15
_LEAST_BUDGET = 300_000  # about a minute


def tune_what_is_cheap(tasks: Tasks, manifest: Manifest, earlier: Manifest, effort: Effort) -> Manifest:
    """The affordable routes, the sources of one target, and what an engine's change has undone."""
    manifest = _with_unchanged(manifest._replace(outside=earlier.outside), earlier, tasks.draft)
    if effort.joins:
        routes = _routes_to_tune(manifest, earlier, tasks.draft.read(manifest.dev, HeldOut))
        manifest = tune_joins(tasks, manifest, routes, _sources_to_tune(manifest, earlier))
        manifest = _with_outside_tuned(tasks, manifest, earlier)
    lost = {*map(identity, earlier.routes)} - {*map(identity, manifest.routes)}
    if names := ", ".join(sorted({"-".join(key[:2]) for key in lost})):
        tasks.workers.progress.note(
            f"the engines of {names} have changed; `dragoman tune` tunes their routes"
        )
    return manifest


def _with_outside_tuned(tasks: Tasks, manifest: Manifest, earlier: Manifest) -> Manifest:
    """Training asks only the engines that `auto` may, and does not fail with them."""
    matrix, kept = Matrix(manifest), set(map(identity, manifest.routes))
    for entry in earlier.routes:
        pair = entry.source, entry.target
        if not tried_outside(entry) or identity(entry) in kept or not matrix.allowed(*pair):
            continue
        job = outside_job(matrix, *pair) if entry.auto else _again(matrix, entry)
        if job and identity(job) == identity(entry) and matrix.outside.suit_auto(job.voters):
            try:
                manifest = tune_joins(tasks, manifest, [job], [])
            except OutsideError as error:
                tasks.workers.progress.note(f"an outside engine failed: {error}")
    return manifest


def _routes_to_tune(manifest: Manifest, earlier: Manifest, dev: HeldOut) -> list[RouteJob]:
    matrix = Matrix(manifest)
    jobs = [auto_job(matrix, source, target) for source, target in manifest.wanted]
    jobs = [job for job in jobs if job.voters not in ([], [DIRECT]) and dev.suffices(job.source, job.target)]
    again = filter(None, (_again(matrix, entry) for entry in earlier.routes if not tried_outside(entry)))
    tried = {identity(entry): set(entry.dev_scores) for entry in manifest.routes}
    due = *_affordable(jobs, dev, manifest.pairs), *again
    return [job for job in due if tried.get(identity(job)) != set(job.voters)]


def _sources_to_tune(manifest: Manifest, earlier: Manifest) -> list[tuple[list[str], str]]:
    engines = {(pair.source, pair.target) for pair in manifest.pairs}
    known = [(set(entry.sources), entry.target) for entry in manifest.multi_source]
    due = _richest_sources(manifest.pairs), *((entry.sources, entry.target) for entry in earlier.multi_source)
    return [
        (sources, target)
        for sources, target in due
        if (set(sources), target) not in known and all((source, target) in engines for source in sources)
    ]


def _with_unchanged(manifest: Manifest, earlier: Manifest, draft: Draft) -> Manifest:
    """Takes over what was tuned on engines that are still the same."""
    now, before = Matrix(manifest), Matrix(earlier)

    def holds(entry: RouteEntry | MultiSourceEntry, ways: Iterable[tuple[str, str]]) -> bool:
        target = entry.target
        same = manifest.languages.get(target) == earlier.languages[target] and draft.has(entry.file)
        return same and all(
            _legs(now, s, target, voter) == _legs(before, s, target, voter) for s, voter in ways
        )

    return manifest._replace(
        routes=[
            entry
            for entry in earlier.routes
            if holds(
                entry,
                ((entry.source, v) for v in (entry.dev_scores if tried_outside(entry) else entry.voters)),
            )
        ],
        multi_source=[
            entry for entry in earlier.multi_source if holds(entry, ((tag, DIRECT) for tag in entry.sources))
        ],
    )


def _legs(matrix: Matrix, source: str, target: str, voter: str) -> object:
    return as_json(matrix.legs(source, target, voter) or matrix.outside.legs(source, target, voter))


def _again(matrix: Matrix, entry: RouteEntry) -> RouteJob | None:
    if not all(matrix.has(entry.source, entry.target, voter) for voter in entry.voters):
        return None
    job = auto_job(matrix, entry.source, entry.target) if entry.auto else RouteJob(*entry[:3], auto=False)
    return job._replace(method=entry.method if len(entry.voters) > 1 else job.method) if job.voters else None


def _affordable(jobs: Sequence[RouteJob], dev: HeldOut, engines: Sequence[PairEntry]) -> list[RouteJob]:
    """For about the engines' work. First comes a lender for each target, and then those with most to gain."""
    budget = max(
        _LEAST_BUDGET, sum(engine.segments + _ENGINE_LINE * engine.dev_segments for engine in engines)
    )
    ranked = sorted(jobs, key=lambda job: (DIRECT not in job.voters, -len(job.voters)))
    lenders = {job.target: job for job in ranked if DIRECT not in job.voters}.values()
    chosen = list(lenders)
    for job in (*lenders, *(job for job in ranked if job not in lenders)):
        budget -= _VOTER_LINE * len(dev.lines([job.source], job.target)[job.target]) * len(job.voters)
        chosen += [job] * (budget >= 0 and job not in lenders)
    return chosen


def _richest_sources(pairs: Sequence[PairEntry]) -> tuple[list[str], str]:
    """The best sources of the target that has the most, or of those English."""
    sources: dict[str, list[str]] = {}
    for pair in sorted(pairs, key=lambda pair: -pair.dev_scores.get("bleu", 0)):
        sources.setdefault(pair.target, []).append(pair.source)
    target = max(sorted(sources), key=lambda tag: (len(sources[tag]), tag == "en"))
    return sources[target][:_MOST_SOURCES], target
