"""The tasks that tune routes and sets of sources, and their place in the manifest."""

from collections.abc import Iterable, Sequence

from dragoman.formats.arrays import as_json
from dragoman.kernels.workers import Workers
from dragoman.model.folder import Draft, Generation
from dragoman.model.held_out import HeldOut
from dragoman.model.library import Library
from dragoman.model.manifest import Manifest, MultiSourceEntry, PairEntry, RouteEntry
from dragoman.model.multi_source import multi_source
from dragoman.model.route_tuning import RouteJob, route
from dragoman.model.routes import DIRECT, Matrix
from dragoman.model.tasks import Tasks
from dragoman.model.voters import outside_in
from dragoman.tune.tuner import FEWEST_SENTENCES

_MOST_VOTERS = 9


def auto_job(matrix: Matrix, source: str, target: str) -> RouteJob:
    return RouteJob(source, target, matrix.allowed(source, target)[:_MOST_VOTERS])


def outside_job(matrix: Matrix, source: str, target: str) -> RouteJob:
    """Tries the outside engines that `auto` may use beside the pair's own route."""
    own = matrix.own_route(source, target).voters
    return RouteJob(source, target, [*own, *matrix.allowed_outside(source, target)[:_MOST_VOTERS]])


def tune_joins(
    tasks: Tasks, manifest: Manifest, routes: Sequence[RouteJob], sets: Sequence[tuple[Sequence[str], str]]
) -> Manifest:
    """The manifest with these tuned too, where the dev set has enough for them."""
    matrix, jobs = Matrix(manifest), {identity(job): job for job in routes}.values()

    def needing(ways: Iterable[tuple[str, str, str]]) -> Manifest:
        return manifest.only([leg for way in ways for leg in _read_by(matrix, *way)])

    sent = [(needing((job.source, job.target, voter) for voter in job.voters), job) for job in jobs]
    tuned = tasks.map("Routes", _tune_route, sent)
    entries = {identity(entry): entry for entry in (*manifest.routes, *filter(None, tuned))}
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


def identity(route: RouteJob | RouteEntry) -> tuple[str, ...]:
    """A manifest has one entry for each. A pair's `auto` has one with outside engines, and one without."""
    if route.auto:
        tried = route.voters if isinstance(route, RouteJob) else route.dev_scores
        return (route.source, route.target) + ("@",) * any(map(outside_in, tried))
    return route.source, route.target, route.method if len(route.voters) > 1 else "", *sorted(route.voters)


def _read_by(matrix: Matrix, source: str, target: str, voter: str) -> list[PairEntry]:
    """An outside engine reads the word list of the model's own way."""
    return matrix.legs(source, target, voter) or [
        own
        for leg in matrix.outside.legs(source, target, voter)
        for own in matrix.nearest_legs(leg.source, leg.target, [])
    ]


def _tune_route(draft: Draft, workers: Workers, manifest: Manifest, job: RouteJob) -> RouteEntry | None:
    if not (lines := _dev_lines(draft, manifest, [job.source], job.target)):
        return None
    names = {name for voter in job.voters for name in outside_in(voter)}
    engines = [
        *manifest.pairs,
        *manifest.bridges,
        *(own.stamp for own in manifest.outside if own.name in names),
    ]
    inputs = as_json(engines), manifest.languages[job.target], lines, job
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
    inputs = as_json(pairs), manifest.languages[target], lines
    title = f"Sources {'+'.join(sources)}-{target}"
    file, (_, _, scores) = draft.stage(title, inputs, multi_source, library, lines, workers)
    return MultiSourceEntry(target, sources, max(scores, key=scores.__getitem__), file, scores)


def _dev_lines(draft: Draft, manifest: Manifest, sources: Sequence[str], target: str) -> dict[str, list[str]]:
    lines = draft.read(manifest.dev, HeldOut).lines(sources, target)
    return lines if len(lines[target]) >= FEWEST_SENTENCES else {}


def _library(draft: Draft, manifest: Manifest) -> Library:
    return Library(draft.folder, Generation.of(draft.folder, manifest))
