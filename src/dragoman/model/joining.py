"""Which routes and sets of sources to tune, and the tasks that tune them."""

from collections.abc import Iterable, Sequence

from dragoman.formats.arrays import as_json
from dragoman.kernels.workers import Workers
from dragoman.model.effort import Effort
from dragoman.model.folder import Draft, Generation
from dragoman.model.held_out import HeldOut
from dragoman.model.library import Library
from dragoman.model.manifest import Manifest, MultiSourceEntry, PairEntry, RouteEntry
from dragoman.model.multi_source import multi_source
from dragoman.model.route_tuning import RouteJob, route
from dragoman.model.routes import DIRECT, Matrix
from dragoman.model.tasks import Tasks
from dragoman.tune.tuner import FEWEST_SENTENCES

_MOST_SOURCES, _MOST_VOTERS = 4, 9
# The work of a dev line, in training segments: for tuning an engine, and for each voter of a route.
_ENGINE_LINE, _VOTER_LINE = 25, 15
_LEAST_BUDGET = 300_000  # about a minute


def tune_what_is_cheap(tasks: Tasks, manifest: Manifest, earlier: Manifest, effort: Effort) -> Manifest:
    """The affordable routes, the sources of one target, and what an engine's change has undone."""
    manifest, matrix = _with_unchanged(manifest, earlier, tasks.draft), Matrix(manifest)
    if effort.joins:
        dev, pairs = (
            tasks.draft.read(manifest.dev, HeldOut),
            [(a, b) for a, b in manifest.wanted if (a, b) in matrix.pairs],
        )
        jobs = [auto_job(matrix, *pair) for pair in pairs if matrix.allowed(*pair) not in ([], [DIRECT])]
        jobs = _affordable([job for job in jobs if dev.suffices(job.source, job.target)], dev, manifest.pairs)
        again = filter(None, (_again(matrix, entry) for entry in earlier.routes))
        done = {_identity(entry): set(entry.dev_scores) for entry in manifest.routes}
        jobs = [job for job in (*jobs, *again) if done.get(_identity(job)) != set(job.voters)]
        sets = [
            _richest_sources(manifest.pairs),
            *((entry.sources, entry.target) for entry in earlier.multi_source),
        ]
        known = [(set(entry.sources), entry.target) for entry in manifest.multi_source]
        sets = [
            (own, target)
            for own, target in sets
            if (set(own), target) not in known and all(matrix.legs(tag, target, DIRECT) for tag in own)
        ]
        manifest = tune_joins(tasks, manifest, jobs, sets)
    if lost := sorted(
        {key[:2] for key in {*map(_identity, earlier.routes)} - {*map(_identity, manifest.routes)}}
    ):
        names = ", ".join(map("-".join, lost))
        tasks.workers.progress.note(
            f"the engines of {names} have changed; `dragoman tune` tunes their routes again"
        )
    return manifest


def _with_unchanged(manifest: Manifest, earlier: Manifest, draft: Draft) -> Manifest:
    """Takes over what was tuned on engines that are still the same."""
    now, before = Matrix(manifest), Matrix(earlier)

    def holds(entry: RouteEntry | MultiSourceEntry, ways: Iterable[tuple[str, str]]) -> bool:
        target = entry.target
        same = manifest.languages.get(target) == earlier.languages[target] and draft.has(entry.file)
        return same and all(
            as_json(now.legs(s, target, voter)) == as_json(before.legs(s, target, voter)) for s, voter in ways
        )

    return manifest._replace(
        routes=[
            entry
            for entry in earlier.routes
            if holds(entry, ((entry.source, voter) for voter in entry.voters))
        ],
        multi_source=[
            entry for entry in earlier.multi_source if holds(entry, ((tag, DIRECT) for tag in entry.sources))
        ],
    )


def _again(matrix: Matrix, entry: RouteEntry) -> RouteJob | None:
    if not all(matrix.legs(entry.source, entry.target, voter) for voter in entry.voters):
        return None
    job = auto_job(matrix, entry.source, entry.target) if entry.auto else RouteJob(*entry[:3], auto=False)
    return job._replace(method=entry.method if len(entry.voters) > 1 else job.method) if job.voters else None


def auto_job(matrix: Matrix, source: str, target: str) -> RouteJob:
    return RouteJob(source, target, matrix.allowed(source, target)[:_MOST_VOTERS])


def tune_joins(
    tasks: Tasks, manifest: Manifest, routes: Sequence[RouteJob], sets: Sequence[tuple[Sequence[str], str]]
) -> Manifest:
    """The manifest with these tuned too, where the dev set has enough for them."""
    matrix, jobs = Matrix(manifest), {_identity(job): job for job in routes}.values()

    def needing(ways: Iterable[tuple[str, str, str]]) -> Manifest:
        return manifest.only([leg for way in ways for leg in matrix.legs(*way)])

    sent = [(needing((job.source, job.target, voter) for voter in job.voters), job) for job in jobs]
    tuned = tasks.map("Routes", _tune_route, sent)
    entries = {_identity(entry): entry for entry in (*manifest.routes, *filter(None, tuned))}
    distinct = {
        (target, *sorted(sources)): (needing((tag, target, DIRECT) for tag in sources), sources, target)
        for sources, target in sets
        if len(sources) > 1
    }
    several = (
        *manifest.multi_source,
        *filter(None, tasks.map("Sources", _tune_sources, list(distinct.values()))),
    )
    by_set = {(entry.target, *sorted(entry.sources)): entry for entry in several}
    return manifest._replace(
        routes=[entries[key] for key in sorted(entries)], multi_source=[by_set[key] for key in sorted(by_set)]
    )


def _identity(route: RouteJob | RouteEntry) -> tuple[str, ...]:
    return (route.source, route.target) + (
        () if route.auto else (route.method if len(route.voters) > 1 else "", *sorted(route.voters))
    )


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


def _tune_route(draft: Draft, workers: Workers, manifest: Manifest, job: RouteJob) -> RouteEntry | None:
    if not (lines := _dev_lines(draft, manifest, [job.source], job.target)):
        return None
    inputs = as_json([*manifest.pairs, *manifest.bridges]), manifest.languages[job.target], lines, job
    file, tuning = draft.stage(
        f"Route {job.source}-{job.target}", inputs, route, _library(draft, manifest), job, lines, workers
    )
    return RouteEntry(
        job.source,
        job.target,
        tuning.voters,
        tuning.method,
        file,
        tuning.dev_scores,
        tuning.dev_bleu,
        job.auto,
    )


def _tune_sources(
    draft: Draft, workers: Workers, manifest: Manifest, sources: Sequence[str], target: str
) -> MultiSourceEntry | None:
    library = _library(draft, manifest)
    pairs = sorted(
        (library.pairs[source, target] for source in sources),
        key=lambda pair: -pair.dev_scores.get("bleu", 0),
    )
    sources = [pair.source for pair in pairs]
    if not (lines := _dev_lines(draft, manifest, sources, target)):
        return None
    inputs, title = (
        (as_json(pairs), manifest.languages[target], lines),
        f"Sources {'+'.join(sources)}-{target}",
    )
    file, (_, _, scores) = draft.stage(title, inputs, multi_source, library, lines, workers)
    return MultiSourceEntry(target, sources, max(scores, key=scores.__getitem__), file, scores)


def _dev_lines(draft: Draft, manifest: Manifest, sources: Sequence[str], target: str) -> dict[str, list[str]]:
    lines = draft.read(manifest.dev, HeldOut).lines(sources, target)
    return lines if len(lines[target]) >= FEWEST_SENTENCES else {}


def _library(draft: Draft, manifest: Manifest) -> Library:
    return Library(draft.folder, Generation.of(draft.folder, manifest))
