"""The units of training, which run here one after another, or side by side on a cluster."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any, TypeVar

from dragoman.errors import DragomanError
from dragoman.kernels.workers import Workers
from dragoman.model.cluster import Cluster, connected
from dragoman.model.folder import Draft, drafting, is_model
from dragoman.progress import Progress

Result = TypeVar("Result")


class Tasks:
    """A task is a function of a draft, workers and plain values. It reads and writes only stages."""

    def __init__(self, draft: Draft, workers: Workers, threads: int | None, cluster: Cluster | None) -> None:
        self.draft, self.workers, self._threads, self._cluster = draft, workers, threads, cluster

    def map(
        self, title: str, function: Callable[..., Result], tasks: Sequence[tuple[Any, ...]]
    ) -> list[Result]:
        if not self._cluster or not tasks:
            return [function(self.draft, self.workers, *task) for task in tasks]
        results, progress = [], self.workers.progress
        with progress.stage(title):
            progress.expect(1)
            sent = [(self.draft.folder.resolve(), self._threads, function, task) for task in tasks]
            for result, made, found in self._cluster.map(_on_worker, sent, function.__module__):
                self.draft.adopt(made, found)
                results.append(result)
        return results


@contextmanager
def working_on(
    folder: Path, threads: int | None, progress: Progress | None, cluster: str | None
) -> Iterator[Tasks]:
    workers = Workers(threads, progress)
    with (
        connected(cluster, workers.progress) if cluster else nullcontext() as connection,
        drafting(folder, workers.progress) as draft,
    ):
        yield Tasks(draft, workers, threads, connection)


def _on_worker(
    folder: Path,
    threads: int | None,
    function: Callable[..., Result],
    task: tuple[Any, ...],
    progress: Progress,
) -> tuple[Result, set[str], set[str]]:
    if not is_model(folder):
        raise DragomanError(
            "a worker cannot see this folder; put the model on storage that all share", folder
        )
    draft = Draft(folder, progress)
    return function(draft, Workers(threads, progress), *task), draft.made, draft.found
