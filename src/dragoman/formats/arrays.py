"""Our own file of mapped arrays: a line of JSON that describes nested named tuples, then their arrays."""

import json
import mmap
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar, get_args, get_origin, get_type_hints

import numpy as np
from numpy.lib.format import descr_to_dtype, dtype_to_descr

from dragoman.errors import DragomanError
from dragoman.formats.files import write_atomically
from dragoman.kernels.ragged import Array

Value = TypeVar("Value")
MAGIC = b"dragoman arrays 1\n"
_ALIGNMENT = 64


def save(path: Path, value: object) -> None:
    """Writes arrays and JSON values, nested in named tuples, lists and dictionaries."""
    arrays: list[Array] = []
    tree = as_json(value, arrays)
    places, size = [], 0
    for array in arrays:
        places.append({"dtype": dtype_to_descr(array.dtype), "shape": array.shape, "offset": size})
        size += _padded(array.nbytes)
    header = MAGIC + json.dumps({"bytes": size, "arrays": places, "value": tree}).encode()
    with write_atomically(path) as file:
        file.write(header.ljust(_padded(len(header) + 1) - 1) + b"\n")
        for array in arrays:
            file.write(np.ascontiguousarray(array).reshape(-1).view(np.uint8).data)
            file.write(bytes(_padded(array.nbytes) - array.nbytes))


class ArrayFile:
    """An open, checked file. Its arrays stay readable if the file is then deleted."""

    def __init__(self, path: Path) -> None:
        try:
            with path.open("rb") as file:
                # A private mapping is writable, so Numba needs no second, read-only variant of each kernel.
                self._map = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY)
            self._header = json.loads(self._map.readline()) if self._map.read(len(MAGIC)) == MAGIC else {}
            self._start = self._map.tell()
            whole = len(self._map) == self._start + self._header["bytes"]
        except OSError as error:
            raise DragomanError(f"{error.strerror}; copy the model again, or retrain it", path) from None
        except (ValueError, KeyError):
            whole = False
        if not whole:
            raise DragomanError("the file is cut short or damaged; copy the model again, or retrain it", path)

    @property
    def size(self) -> int:
        return len(self._map)

    def release(self) -> None:
        """Gives back the memory that reading took. The arrays stay valid, and are read again as needed."""
        if hasattr(mmap, "MADV_DONTNEED"):  # Windows trims mapped pages by itself
            self._map.madvise(mmap.MADV_DONTNEED)

    def read(self, kind: type[Value], field: str | None = None) -> Value:
        """The saved value, or one field of it, given its type."""
        tree = self._header["value"]
        return from_json(tree[field] if field else tree, kind, self._array)

    def _array(self, number: int) -> Array:
        place = self._header["arrays"][number]
        return np.ndarray(
            place["shape"], descr_to_dtype(place["dtype"]), self._map, self._start + place["offset"]
        )


def as_json(value: Any, arrays: list[Array] | None = None) -> Any:
    """Named tuples become objects. Arrays are added to `arrays`, and become their numbers there."""
    if arrays is not None and isinstance(value, np.ndarray):
        arrays.append(value)
        return len(arrays) - 1
    if hasattr(value, "_asdict"):
        value = value._asdict()
    if isinstance(value, dict):
        return {name: as_json(item, arrays) for name, item in value.items()}
    if isinstance(value, list):
        return [as_json(item, arrays) for item in value]
    return value


def from_json(tree: Any, kind: Any, array: Callable[[int], Array] | None = None) -> Any:
    """Undoes `as_json`, led by the type annotations."""
    if array and kind == Array:
        return array(tree)
    if hasattr(kind, "_fields"):
        hints = get_type_hints(kind)  # a field that an older file lacks takes its default
        return kind(**{name: from_json(tree[name], hints[name], array) for name in hints if name in tree})
    if get_origin(kind) in (list, Sequence):
        return [from_json(item, get_args(kind)[0], array) for item in tree]
    if get_origin(kind) is dict:
        return {name: from_json(item, get_args(kind)[1], array) for name, item in tree.items()}
    return tree


def _padded(size: int) -> int:
    return -(-size // _ALIGNMENT) * _ALIGNMENT
