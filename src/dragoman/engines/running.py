"""Runs any engine on many requests."""

from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np

from dragoman.engines.base import Engine, Request, Translation
from dragoman.kernels.workers import Workers, chunks

_CHUNK_TOKENS = 1000


def translate_in_chunks(
    engine: Engine, requests: Sequence[Request], workers: Workers
) -> Iterator[list[Translation]]:
    """Each request's results, in order. Together they are one step of progress."""
    costs = np.array(
        [(len(request.segment.pieces) + 1) * (1 + request.n_best // 20) for request in requests], np.int64
    )
    return chain.from_iterable(
        workers.map(engine.translate, [requests[run] for run in chunks(costs, _CHUNK_TOKENS)])
    )
