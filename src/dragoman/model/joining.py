"""Which routes and sets of sources to tune, and the tasks that tune them."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

from dragoman.formats.arrays import as_json
from dragoman.kernels.workers import Workers
from dragoman.model.folder import Draft, Generation
from dragoman.model.held_out import HeldOut
from dragoman.model.hubs import Pair
from dragoman.model.library import Library
from dragoman.model.manifest import Manifest, MultiSourceEntry, PairEntry, RouteEntry
from dragoman.model.multi_source import multi_source
from dragoman.model.route_tuning import route
from dragoman.model.routes import DIRECT, Matrix
from dragoman.model.tasks import Tasks
from dragoman.tune.tuner import FEWEST_SENTENCES

_MOST_SOURCES, _MOST_VOTERS = 4, 9
# The work of a dev line, in training segments: for tuning an engine, and for each voter of a route.
_ENGINE_LINE, _VOTER_LINE = 25, 15
_SAMPLE_SHARE = 1 / 3  # of the engines' work
_MEMORY = 1.5  # gigabytes


class RouteJob(NamedTuple):
    source: str
    target: str
    voters: Sequence[str]
    auto: bool = True
    method: str = "network"


def tune_what_is_cheap(
    tasks: Tasks, manifest: Manifest, pairs: Sequence[Pair], earlier: Manifest
) -> Manifest:
    """The pairs' routes or a sample, the sources of one target, and whatever was tuned before."""
    matrix, dev = Matrix(manifest), tasks.draft.read(manifest.dev, HeldOut)
    lines = {pair: len(dev.lines(pair[:1], pair[1])[pair[1]]) for pair in pairs if pair in matrix.pairs}
    jobs = [auto_job(matrix, *pair) for pair, count in lines.items() if count >= FEWEST_SENTENCES]
    jobs = _affordable([job for job in jobs if job.voters and job.voters != [DIRECT]], lines, manifest.pairs)
    again = [
        auto_job(matrix, entry.source, entry.target)
        if entry.auto
        else RouteJob(entry.source, entry.target, entry.voters, False, entry.method)
        for entry in earlier.routes
        if all(matrix.legs(entry.source, entry.target, voter) for voter in entry.voters)
    ]
    sets = [_richest_sources(manifest.pairs)] * bool(pairs) + [
        (entry.sources, entry.target)
        for entry in earlier.multi_source
        if all(matrix.legs(source, entry.target, DIRECT) for source in entry.sources)
    ]
    return tune_joins(tasks, manifest, [*jobs, *(job for job in again if job.voters)], sets)


def auto_job(matrix: Matrix, source: str, target: str) -> RouteJob:
    return RouteJob(source, target, matrix.allowed(source, target)[:_MOST_VOTERS])


def tune_joins(
    tasks: Tasks, manifest: Manifest, routes: Sequence[RouteJob], sets: Sequence[tuple[Sequence[str], str]]
) -> Manifest:
    """The manifest with these tuned too, where the dev set has enough for them."""
    jobs = {_identity(job): job for job in routes}
    tuned = tasks.map("Routes", _tune_route, [(manifest, job) for job in jobs.values()])
    entries = {_identity(entry): entry for entry in (*manifest.routes, *filter(None, tuned))}
    distinct = {
        (target, *sorted(sources)): (manifest, sources, target)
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
    return (route.source, route.target) + (() if route.auto else (route.method, *sorted(route.voters)))


def _affordable(
    jobs: Sequence[RouteJob], lines: dict[Pair, int], engines: Sequence[PairEntry]
) -> list[RouteJob]:
    """All, if they are less work than the engines. Else the targets take turns, for a share of that."""
    costs = {job[:2]: _VOTER_LINE * lines[job.source, job.target] * len(job.voters) for job in jobs}
    budget = float(sum(engine.segments + _ENGINE_LINE * engine.dev_segments for engine in engines))
    if sum(costs.values()) <= budget:
        return list(jobs)
    turns: dict[tuple[str, bool], list[RouteJob]] = {}
    for job in sorted(jobs, key=lambda job: (DIRECT in job.voters, len(job.voters))):
        turns.setdefault((job.target, DIRECT in job.voters), []).append(job)
    sample: list[RouteJob] = []
    for job in (job for turn in zip_longest(*turns.values()) for job in turn if job):
        spent = sum(costs[taken[:2]] for taken in (*sample, job))
        if spent <= _SAMPLE_SHARE * budget or all(taken.target != job.target for taken in sample):
            sample.append(job)
    return sample


def _richest_sources(pairs: Sequence[PairEntry]) -> tuple[list[str], str]:
    """The best sources of the target that has the most, or of those English."""
    sources: dict[str, list[str]] = {}
    for pair in sorted(pairs, key=lambda pair: -pair.dev_scores.get("bleu", 0)):
        sources.setdefault(pair.target, []).append(pair.source)
    target = max(sorted(sources), key=lambda tag: (len(sources[tag]), tag == "en"))
    return sources[target][:_MOST_SOURCES], target


def _tune_route(draft: Draft, workers: Workers, manifest: Manifest, job: RouteJob) -> RouteEntry | None:
    source, target, voters, auto, method = job
    if not (lines := _dev_lines(draft, manifest, [source], target)):
        return None
    library = _library(draft, manifest)
    legs = [leg for voter in voters for leg in library.matrix.legs(source, target, voter)]
    inputs, title = (as_json(legs), manifest.languages[target], lines, job), f"Route {source}-{target}"
    file, tuning = draft.stage(title, inputs, route, library, lines, voters, auto, method, workers)
    return RouteEntry(
        source, target, tuning.voters, tuning.method, file, tuning.dev_scores, tuning.dev_bleu, auto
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
    return Library(draft.folder, Generation.of(draft.folder, manifest), _MEMORY)
