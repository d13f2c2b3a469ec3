"""Hashes, and a table that numbers 64-bit keys in order of first appearance."""

from typing import Any

import numpy as np

from dragoman.kernels.jit import inline, kernel
from dragoman.kernels.machine import prefetch
from dragoman.kernels.ragged import Array, Ragged, row

Hash = Any  # uint64 in compiled code, where Python's int is int64
ABSENT = -1
EMPTY_HASH = np.uint64(0x243F6A8885A308D3)
_SLOT = np.dtype([("key", "u8"), ("ordinal", "i4")])  # the key's number plus one: zero marks a free slot
_LOOKAHEAD = 16


@inline
def mix(key: Hash) -> Hash:
    mixed = np.uint64(key) * np.uint64(0x9E3779B97F4A7C15)
    return (mixed ^ mixed >> np.uint64(32)) * np.uint64(0xD6E8FEB86659FD93)


@inline
def extend_hash(prefix: Hash, item: int) -> Hash:
    """The hash of a sequence, from the hash of all but its last item."""
    mixed = mix(np.uint64(prefix) + np.uint64(item))
    return mixed ^ mixed >> np.uint64(29)


@inline
def hash_items(items: Array) -> Hash:
    result = EMPTY_HASH
    for position in range(len(items)):
        result = extend_hash(result, items[position])
    return result


@inline
def pair_key(first: int, second: int) -> Hash:
    return np.uint64(first) << np.uint64(32) | np.uint64(second)


@inline
def home_slot(key: Hash, size: int) -> Any:
    return np.int64((mix(key) >> np.uint64(32)) * np.uint64(size) >> np.uint64(32))


@inline
def next_slot(slot: int, size: int) -> int:
    return slot + 1 if slot + 1 < size else 0


def pair_keys(first: Array, second: Array) -> Array:
    """One key for each pair of non-negative 32-bit numbers."""
    keys = first.astype(np.int64)
    keys <<= 32
    keys |= second
    return keys.view(np.uint64)


def hash_rows(rows: Ragged) -> Array:
    hashes = np.empty(rows.rows, np.uint64)
    _hash_rows(rows, hashes)
    return hashes


def hash_table_rows(table: Array) -> Array:
    """As `hash_rows`, for the rows of a matrix of 32-bit values."""
    return hash_rows(Ragged(table.ravel().view(np.int32), np.arange(len(table) + 1) * table.shape[1]))


class Numbering:
    """Gives each distinct key the next free number. `slots` is all that look-ups need."""

    def __init__(self, expected: int = 0) -> None:
        self.slots = np.zeros(2 * expected + 64, _SLOT)
        self.size = 0

    def add(self, keys: Array) -> Array:
        """The keys' numbers."""
        numbers = np.empty(len(keys), np.int32)
        done, self.size = _add(self.slots, self.size, keys, numbers, 0)
        while done < len(keys):
            crowded, self.slots = self.slots, np.zeros(2 * len(self.slots), _SLOT)
            _move(crowded, self.slots)
            done, self.size = _add(self.slots, self.size, keys, numbers, done)
        return numbers

    def keys(self) -> Array:
        """The keys, by number."""
        keys = np.empty(self.size + 1, np.uint64)
        _list_keys(self.slots, keys)
        return keys[1:]


def look_up(slots: Array, keys: Array) -> Array:
    """The keys' numbers, or `ABSENT`."""
    numbers = np.empty(len(keys), np.int32)
    _look_up(slots, keys, numbers)
    return numbers


def distinct(keys: Array) -> tuple[Array, Array]:
    """Each key's number, and the position where each number first appears."""
    numbering = Numbering(len(keys) * 3 // 4)
    numbers = numbering.add(keys)
    firsts = np.empty(numbering.size, np.int64)
    _first_positions(numbers, firsts)
    return numbers, firsts


@inline
def _find_slot(slots: Array, key: Hash) -> int:
    slot = home_slot(key, len(slots))
    while slots[slot].ordinal and slots[slot].key != key:
        slot = next_slot(slot, len(slots))
    return slot


@inline
def number_of(slots: Array, key: Hash) -> int:
    """As `look_up`, for kernels."""
    return slots[_find_slot(slots, key)].ordinal - 1


@inline
def _prefetch_ahead(slots: Array, keys: Array, position: int) -> None:
    prefetch(slots, home_slot(keys[min(position + _LOOKAHEAD, len(keys) - 1)], len(slots)))


@kernel
def _add(slots: Array, size: int, keys: Array, numbers: Array, start: int) -> tuple[int, int]:
    """Stops early when the table is crowded. Returns how far it came, and the new size."""
    for position in range(start, len(keys)):
        _prefetch_ahead(slots, keys, position)
        slot = slots[_find_slot(slots, keys[position])]
        if not slot.ordinal:
            if 3 * size >= 2 * len(slots):
                return position, size
            size += 1
            slot.key, slot.ordinal = keys[position], size
        numbers[position] = slot.ordinal - 1
    return len(keys), size


@kernel
def _move(crowded: Array, slots: Array) -> None:
    for old in range(len(crowded)):
        if crowded[old].ordinal:
            slots[_find_slot(slots, crowded[old].key)] = crowded[old]


@kernel
def _list_keys(slots: Array, keys: Array) -> None:
    for slot in range(len(slots)):
        keys[slots[slot].ordinal] = slots[slot].key


@kernel
def _look_up(slots: Array, keys: Array, numbers: Array) -> None:
    for position in range(len(keys)):
        _prefetch_ahead(slots, keys, position)
        numbers[position] = number_of(slots, keys[position])


@kernel
def _first_positions(numbers: Array, firsts: Array) -> None:
    seen = 0
    for position in range(len(numbers)):
        if numbers[position] == seen:
            firsts[seen] = position
            seen += 1


@kernel
def _hash_rows(rows: Ragged, hashes: Array) -> None:
    for number in range(len(hashes)):
        hashes[number] = hash_items(row(rows, number))
