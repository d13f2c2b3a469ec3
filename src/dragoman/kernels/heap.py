"""A max-heap in the front of an array. An int64 `entry` packs a score and an index."""

import numpy as np

from dragoman.kernels.jit import inline
from dragoman.kernels.ragged import Array

_INDEX_MASK = (1 << 32) - 1


@inline
def entry(score: float, index: int) -> int:
    """Entries order by score, and the lower index wins a tie."""
    bits = np.int64(np.float32(score).view(np.int32))
    return int((bits ^ bits >> 31 & 0x7FFFFFFF) << 32 | _INDEX_MASK - index)


@inline
def push(heap: Array, size: int, packed: int) -> None:
    """Adds to a heap of `size` entries."""
    while size and heap[(size - 1) >> 1] < packed:
        heap[size] = heap[(size - 1) >> 1]
        size = (size - 1) >> 1
    heap[size] = packed


@inline
def replace_top(heap: Array, size: int, packed: float) -> None:
    parent = 0
    while 2 * parent + 1 < size:
        child = 2 * parent + 1
        child += child + 1 < size and heap[child + 1] > heap[child]
        if heap[child] <= packed:
            break
        heap[parent] = heap[child]
        parent = child
    heap[parent] = packed


@inline
def pop(heap: Array, size: int) -> int:
    """Takes the best of `size` entries out, and returns its index."""
    best = heap[0]
    replace_top(heap, size - 1, heap[size - 1])
    return _INDEX_MASK - (best & _INDEX_MASK)
