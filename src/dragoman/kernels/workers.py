"""Threads that work on fixed chunks, so that results do not depend on how many there are."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import pairwise
from typing import TypeVar

import numpy as np

from dragoman.errors import DragomanError
from dragoman.kernels.ragged import Array
from dragoman.progress import Progress

Item = TypeVar("Item")
Result = TypeVar("Result")


class Workers:
    """How many threads a job may use, and whom it tells of its progress."""

    def __init__(self, threads: int | None = None, progress: Progress | None = None) -> None:
        if threads is not None and threads < 1:
            raise DragomanError(f"the number of threads must be 1 or more, not {threads}")
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        self.threads = threads or cores or 1
        self.progress = progress or Progress()

    def map(self, function: Callable[[Item], Result], items: Sequence[Item]) -> Iterator[Result]:
        """The results in order. Together they are one step of progress."""
        alone = self.threads == 1 or len(items) < 2
        for result in map(function, items) if alone else self._map_threaded(function, items):
            self.progress.advance(1 / len(items))
            yield result

    def run(self, function: Callable[[Item], object], items: Sequence[Item]) -> None:
        """As `map`, for functions that write to their own part of an array."""
        deque(self.map(function, items), maxlen=0)

    def stream(self, function: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
        """As `map`, for items that are made as they are needed. It reports no progress."""
        return map(function, items) if self.threads == 1 else self._map_threaded(function, items)

    def _map_threaded(self, function: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
        pool = ThreadPoolExecutor(self.threads)
        pending: deque[Future[Result]] = deque()
        try:
            for item in items:
                pending.append(pool.submit(function, item))
                if len(pending) > 3 * self.threads:  # bounds the results that wait in memory
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()
        finally:
            pool.shutdown(cancel_futures=True)


def chunks(costs: Array, budget: int) -> list[slice]:
    """Consecutive runs of items that each cost about `budget`."""
    bins = (np.cumsum(costs) - costs) // budget
    edges = [0, *(np.flatnonzero(bins[1:] != bins[:-1]) + 1).tolist(), len(costs)]
    return [slice(start, end) for start, end in pairwise(edges) if start < end]
