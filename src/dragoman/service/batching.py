"""Translates short requests together. None waits for company: they gather only while the engines are busy."""

import asyncio
from collections import Counter, deque
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any, NamedTuple

from dragoman.engines.base import Translation
from dragoman.kernels.workers import Workers
from dragoman.model.model import Model
from dragoman.service.answers import RefusalError
from dragoman.service.settings import Settings

_SHORT = 3000  # characters of a request that may share a batch, and about those of a batch
_THREADS = 16  # for all orders together, some of which may wait for a remote engine

Results = list[list[Translation]]


class Order(NamedTuple):
    """What requests must have in common to share a batch."""

    model: Model
    source: str
    target: str
    options: tuple[tuple[str, Any], ...] = ()  # of `Model.alternatives`

    def translate(self, texts: Sequence[str], threads: int) -> Results:
        return list(
            self.model.alternatives(texts, self.source, self.target, threads=threads, **dict(self.options))
        )


class _Waiting(NamedTuple):
    texts: Sequence[str]
    future: asyncio.Future[Results]


class Batcher:
    """Long requests take turns in a lane of their own, so they hold up no short one."""

    def __init__(self, settings: Settings) -> None:
        self._cores, self._most_waiting = (
            Workers(settings.threads).threads,
            settings.limits.waiting_characters,
        )
        self._short, self._long = ThreadPoolExecutor(_THREADS), ThreadPoolExecutor(2)
        self._queues: dict[Order, deque[_Waiting]] = {}
        self._running: Counter[Order] = Counter()
        self._characters = 0

    async def translate(self, order: Order, texts: Sequence[str]) -> Results:
        size, loop = sum(map(len, texts)) + len(texts), asyncio.get_running_loop()
        if self._characters + size > self._most_waiting:
            raise RefusalError(429, "the server is busy; try again shortly", {"Retry-After": "2"})
        self._characters += size
        try:
            if size > _SHORT:
                return await loop.run_in_executor(self._long, order.translate, texts, self._cores)
            waiting = _Waiting(texts, loop.create_future())
            self._queues.setdefault(order, deque()).append(waiting)
            self._start(order)
            return await waiting.future
        finally:
            self._characters -= size

    def close(self) -> None:
        for pool in (self._short, self._long):
            pool.shutdown(cancel_futures=True)

    def _start(self, order: Order) -> None:
        if self._running[order] >= self._cores or not (queue := self._queues.get(order)):
            return
        batch, size = [], 0
        while queue and size < _SHORT:
            batch.append(queue.popleft())
            size += sum(map(len, batch[-1].texts))
        if not queue:
            del self._queues[order]
        self._running[order] += 1
        running = asyncio.get_running_loop().run_in_executor(
            self._short, _translate_all, order, [own.texts for own in batch]
        )
        running.add_done_callback(partial(self._finish, order, batch))

    def _finish(
        self, order: Order, batch: list[_Waiting], running: asyncio.Future[list[Results | Exception]]
    ) -> None:
        self._running -= Counter([order])
        for (_, future), outcome in zip(batch, () if running.cancelled() else running.result(), strict=False):
            if isinstance(outcome, Exception) and not future.done():
                future.set_exception(outcome)
            elif not isinstance(outcome, Exception) and not future.done():
                future.set_result(outcome)
        self._start(order)


def _translate_all(order: Order, batch: Sequence[Sequence[str]]) -> list[Results | Exception]:
    try:
        results = iter(order.translate([text for texts in batch for text in texts], 1))
    except Exception as error:
        # One by one, so that no request fails for another's fault.
        return [error] if len(batch) == 1 else [_translate_all(order, [texts])[0] for texts in batch]
    return [[next(results) for _ in texts] for texts in batch]
