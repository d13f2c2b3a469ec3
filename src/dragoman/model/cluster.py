"""Runs tasks on a Dask cluster whose workers see the model's folder under the same path."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any, TypeVar

from dragoman.errors import DragomanError
from dragoman.kernels.fingerprint import fingerprint
from dragoman.progress import Progress

Result = TypeVar("Result")
_CONNECT_SECONDS = 10
_WAIT_SECONDS = 120  # for a worker


class Cluster:
    def __init__(self, client: Any, progress: Progress) -> None:
        self._client, self._progress = client, progress

    def map(
        self, function: Callable[..., Result], tasks: Sequence[tuple[Any, ...]], module: str
    ) -> Iterator[Result]:
        """The results in order; together they are one step of progress.

        `function` takes a task's items and then a `Progress`, whose notes are passed on. Workers must have
        the same code as here in `module` and all that it imports.
        """
        code = module, fingerprint(module)
        futures = [self._client.submit(_run, function, code, _Sealed(task), pure=False) for task in tasks]
        while futures:
            result, notes = self._result(futures.pop(0))
            for note in notes:
                self._progress.note(note)
            self._progress.advance(1 / len(tasks))
            yield result

    def _result(self, future: Any) -> Any:
        from distributed import CancelledError, KilledWorker

        try:
            while not future.done():
                with suppress(TimeoutError):
                    future.result(timeout=_CONNECT_SECONDS)
                if not future.done():
                    self._require_a_worker()
            return future.result()
        except KilledWorker:
            raise DragomanError("one task ended several workers in turn; give them more memory") from None
        except (CancelledError, OSError):
            if self._client.status == "running" and future.status == "error":
                raise  # the task's own
            raise DragomanError(
                "the Dask scheduler has gone; start it, and run this again to resume"
            ) from None

    def _require_a_worker(self) -> None:
        if not self._client.nthreads():
            self._progress.note("waiting for a worker to join")
            try:
                self._client.wait_for_workers(1, timeout=_WAIT_SECONDS)
            except TimeoutError:
                raise DragomanError("the cluster has no worker; start one with `dask worker`") from None


@contextmanager
def connected(address: str, progress: Progress) -> Iterator[Cluster]:
    try:
        from distributed import Client
    except ImportError:
        raise DragomanError('a cluster needs Dask; run: pip install ".[cluster]"') from None
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError):
        raise DragomanError(
            f"no Dask scheduler answers at {address}; start one, or check the address"
        ) from None
    with client:
        yield Cluster(client, progress)


class _Sealed:
    """Dask would search tuples and lists for tasks of its own, and rebuild them."""

    def __init__(self, task: tuple[Any, ...]) -> None:
        self.task = task


class _Notebook(Progress):
    def __init__(self) -> None:
        self.notes: list[str] = []

    def note(self, message: str) -> None:
        self.notes.append(message)


def _run(function: Callable[..., Result], code: tuple[str, str], sealed: _Sealed) -> tuple[Result, list[str]]:
    if fingerprint(code[0]) != code[1]:
        raise DragomanError("a worker has another version of Dragoman; install the same on all machines")
    notebook = _Notebook()
    return function(*sealed.task, notebook), notebook.notes
