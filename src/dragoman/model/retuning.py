"""Tunes more of a trained model's routes, on request."""

from collections.abc import Sequence
from pathlib import Path

from dragoman.errors import DragomanError
from dragoman.formats.files import AnyPath
from dragoman.memory.store import Memory
from dragoman.model.folder import Draft, read_manifest
from dragoman.model.held_out import Columns, HeldOut, held_out
from dragoman.model.joining import auto_job, identity, outside_job, tune_joins
from dragoman.model.manifest import Manifest
from dragoman.model.model import Model
from dragoman.model.route_tuning import RouteJob
from dragoman.model.routes import AUTO, DEFAULT_METHOD, DIRECT, Matrix, Route, is_auto
from dragoman.model.sources import Inputs, Pair, columns_of, open_source
from dragoman.model.tasks import Tasks, working_on
from dragoman.model.trainer import Corpus
from dragoman.model.voters import outside_in
from dragoman.model.votes import require_method
from dragoman.model.wishes import ALL
from dragoman.progress import Progress
from dragoman.text.languages import items, parse_pair
from dragoman.tune.tuner import FEWEST_SENTENCES


def tune_routes(
    model: AnyPath | Model,
    *,
    pairs: str | Sequence[str | Pair] | None = None,
    route: str = AUTO,
    method: str | None = None,
    also: str | Sequence[str] | None = None,
    dev: Inputs | None = None,
    threads: int | None = None,
    cluster: str | None = None,
    progress: Progress | None = None,
) -> Model:
    """Chooses and tunes the route of these pairs, by default of all; or tunes the weights of a given `route`.

    With `also`, each pair is tuned for reading those other sources too. `dev` takes the place of the dev set
    that the model was trained with.
    """
    folder, heard = model.path if isinstance(model, Model) else Path(model), progress or Progress()
    read_manifest(folder)  # so that no folder is made where there is no model
    with working_on(folder, threads, progress, cluster) as tasks:
        before = read_manifest(folder)
        tasks.draft.spare_all_but(
            {entry.file for entries in (before.routes, before.multi_source) for entry in entries}
        )
        manifest = before._replace(dev=_keep(tasks.draft, before, dev, heard)) if dev else before
        if not manifest.dev:
            raise DragomanError("this model keeps no dev set; give one with --dev", folder)
        matrix = Matrix(manifest)
        chosen = [matrix.pair(*parse_pair(pair, matrix.languages)) for pair in items(pairs) if pair != ALL]
        chosen = chosen or [pair for pair in matrix.pairs if _has_choice(matrix, pair, route)]
        chosen = _tunable(chosen, tasks.draft.read(manifest.dev, HeldOut), heard)
        if also:
            if not pairs or not is_auto(route) or method:
                raise DragomanError("--also goes with --pairs alone, as in --pairs fr-en --also de,cs")
            manifest = tune_joins(
                tasks, manifest, [], [_sources(matrix, pair, items(also)) for pair in chosen]
            )
        else:
            manifest = _tune(tasks, manifest, chosen, route, method or DEFAULT_METHOD, flattered=not dev)
        tasks.draft.publish(manifest._replace(dev=before.dev))
    return Model(folder)


def _has_choice(matrix: Matrix, pair: Pair, route: str) -> bool:
    if not is_auto(route) and any(map(outside_in, voters := matrix.parse(route))):
        return all(matrix.has(*pair, voter) for voter in voters)
    own = matrix.allowed(*pair)
    return bool(own) and [*own, *matrix.allowed_outside(*pair)] != [DIRECT]


def _tune(
    tasks: Tasks, manifest: Manifest, pairs: Sequence[Pair], route: str, method: str, flattered: bool
) -> Manifest:
    """Outside engines are tried last, beside the voters that are chosen from the model's own."""
    matrix = Matrix(manifest)
    jobs = [_job(matrix, pair, route, method)._replace(flattered=flattered) for pair in pairs]
    manifest = tune_joins(tasks, manifest, jobs, [])
    matrix = Matrix(manifest)
    if is_auto(route):
        jobs = [
            outside_job(matrix, *pair)._replace(method=method)
            for pair in pairs
            if matrix.allowed_outside(*pair)
        ]
        manifest = tune_joins(tasks, manifest, jobs, [])
    done = set(map(identity, jobs))
    latest = {e[:2]: e for e in manifest.routes if identity(e) in done or (e.auto and is_auto(route))}
    for entry in (latest[pair] for pair in sorted(pairs) if pair in latest):
        tasks.workers.progress.note(
            f"{entry.source}-{entry.target}: {Route(entry.voters)}, dev BLEU {entry.dev_bleu:.1f}"
        )
    return manifest


def _tunable(pairs: Sequence[Pair], dev: HeldOut, progress: Progress) -> list[Pair]:
    if not pairs:
        raise DragomanError("no pair has a pivot, so there is no route to tune; train with --pivots")
    lacking = [pair for pair in pairs if not (set(pair) <= dev.columns.keys() and dev.suffices(*pair))]
    cause = f"the dev set has under {FEWEST_SENTENCES} new segments for {', '.join(map('-'.join, lacking))}"
    if len(lacking) == len(pairs):
        raise DragomanError(f"{cause}; give more with --dev")
    if lacking:
        progress.note(f"{cause}, so those are not tuned")
    return [pair for pair in pairs if pair not in lacking]


def _job(matrix: Matrix, pair: Pair, route: str, method: str) -> RouteJob:
    if not matrix.voters(*pair):
        raise DragomanError(
            f"the model has no engines of its own for {'-'.join(pair)}, so cannot tune its vote"
        )
    voters = (matrix.own_route(*pair) if is_auto(route) else matrix.route(*pair, route)).voters
    require_method(method, voters)
    if is_auto(route):
        return auto_job(matrix, *pair)._replace(method=method)
    return RouteJob(*pair, voters, False, method)


def _sources(matrix: Matrix, pair: Pair, others: Sequence[str]) -> tuple[list[str], str]:
    sources = list(dict.fromkeys([pair[0], *(matrix.pair(tag, pair[1])[0] for tag in others)]))
    for source in sources:
        matrix.route(source, pair[1], DIRECT)
    return sources, pair[1]


def _keep(draft: Draft, manifest: Manifest, dev: Inputs, progress: Progress) -> str:
    tags = list(manifest.languages)
    given = columns_of(Memory.of(open_source(dev, [], progress).units), tags)
    corpus = Corpus(manifest.memory, tags, cut=manifest.cut)
    columns = ((tag, Columns(corpus.columns(draft, tag).training, given[tag])) for tag in tags)
    return draft.keep("held-out", held_out(columns))
