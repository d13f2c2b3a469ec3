"""Tunes more of a trained model's routes, on request."""

from collections.abc import Sequence
from pathlib import Path

from dragoman.errors import DragomanError
from dragoman.formats.files import AnyPath
from dragoman.memory.store import Memory
from dragoman.model.folder import Draft, open_generation
from dragoman.model.held_out import Columns, HeldOut, held_out
from dragoman.model.joining import RouteJob, auto_job, tune_joins
from dragoman.model.manifest import Manifest
from dragoman.model.model import Model
from dragoman.model.routes import AUTO, DIRECT, Matrix
from dragoman.model.routing import require_method
from dragoman.model.sources import Inputs, Pair, columns_of, open_source
from dragoman.model.tasks import working_on
from dragoman.model.trainer import Corpus
from dragoman.progress import Progress
from dragoman.text.languages import items, parse_pair, resolve
from dragoman.tune.tuner import FEWEST_SENTENCES


def tune_routes(
    model: AnyPath | Model,
    *,
    pairs: str | Sequence[str | Pair] | None = None,
    route: str = AUTO,
    method: str | None = None,
    avoid: str | Sequence[str] | None = None,
    also: str | Sequence[str] | None = None,
    dev: Inputs | None = None,
    threads: int | None = None,
    cluster: str | None = None,
    progress: Progress | None = None,
) -> Model:
    """Chooses and tunes the route of these pairs, by default of all; or tunes the weights of a given `route`.

    `avoid` bars pivots from `auto`, in the whole model. With `also`, each pair is tuned for reading those
    other sources too. `dev` takes the place of the dev set that the model was trained with.
    """
    folder, heard = model.path if isinstance(model, Model) else Path(model), progress or Progress()
    open_generation(folder)  # so that no folder is made where there is no model
    with working_on(folder, threads, progress, cluster) as tasks:
        before = open_generation(folder).manifest
        tasks.draft.spare_all_but(
            {entry.file for entries in (before.routes, before.multi_source) for entry in entries}
        )
        manifest = before._replace(dev=_keep(tasks.draft, before, dev, heard)) if dev else before
        if not manifest.dev:
            raise DragomanError("this model keeps no dev set; give one with --dev", folder)
        barred = {*manifest.barred, *(resolve(tag, manifest.languages) for tag in items(avoid))}
        matrix = Matrix(manifest := manifest._replace(barred=sorted(barred)))
        chosen = [matrix.pair(*parse_pair(pair, manifest.languages)) for pair in items(pairs)]
        chosen = chosen or [pair for pair in matrix.pairs if matrix.allowed(*pair) not in ([], [DIRECT])]
        chosen = _tunable(chosen, tasks.draft.read(manifest.dev, HeldOut), heard)
        if also:
            if not pairs or route != AUTO or method or avoid:
                raise DragomanError("--also goes with --pairs alone, as in --pairs fr-en --also de,cs")
            manifest = tune_joins(
                tasks, manifest, [], [_sources(matrix, pair, items(also)) for pair in chosen]
            )
        else:
            jobs = [_job(matrix, pair, route, method or "network") for pair in chosen]
            manifest = tune_joins(tasks, manifest, jobs, [])
        tasks.draft.publish(manifest._replace(dev=before.dev))
    return Model(folder)


def _tunable(pairs: Sequence[Pair], dev: HeldOut, progress: Progress) -> list[Pair]:
    if not pairs:
        raise DragomanError("no pair has a pivot, so there is no route to tune; train with --pivots")
    lacking = [pair for pair in pairs if len(dev.lines(pair[:1], pair[1])[pair[1]]) < FEWEST_SENTENCES]
    cause = f"the dev set has under {FEWEST_SENTENCES} new segments for {', '.join(map('-'.join, lacking))}"
    if len(lacking) == len(pairs):
        raise DragomanError(f"{cause}; give more with --dev")
    if lacking:
        progress.note(f"{cause}, so those are not tuned")
    return [pair for pair in pairs if pair not in lacking]


def _job(matrix: Matrix, pair: Pair, route: str, method: str) -> RouteJob:
    voters = matrix.route(*pair, route).voters
    require_method(method, voters)
    if route.strip().lower() == AUTO:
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
