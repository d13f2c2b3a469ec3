"""The compiler policy, and the only use of Numba's private parts.

Compiled code never allocates: NumPy makes the arrays and kernels fill them. That lets us switch off
reference counting, which otherwise costs more than the work in functions that take tuples of arrays.
"""

from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numba.core.caching import FunctionCache

from dragoman.kernels.fingerprint import fingerprint

Function = TypeVar("Function", bound=Callable[..., Any])

Record = Any  # one element of an array that has fields
Scalar = Any  # a NumPy number whose width matters in compiled code

_POLICY: dict[str, Any] = {
    "_nrt": False,
    "error_model": "numpy",
    "no_cfunc_wrapper": True,
    # Sums may be vectorised, but infinities keep their meaning, which log-probabilities need.
    "fastmath": {"reassoc", "contract", "nsz"},
}


class _Cache(FunctionCache):
    """Numba's own cache misses edits to other files, and loads the whole compiler before a hit."""

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)  # type: ignore[no-untyped-call]
        # The version is compared before the index is read, which may name types that have since moved.
        stamp = numba.__version__, fingerprint(function.__module__), numba.config.BOUNDSCHECK  # type: ignore[attr-defined]
        self._cache_file._version = self._cache_file._source_stamp = stamp

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        with self._guard_against_spurious_io_errors():
            return self._load_overload(sig, target_context)  # type: ignore[no-untyped-call]


class _FirstCompile(event.Listener):
    def __init__(self, announce: Callable[[], None]) -> None:
        self._pending = [announce]

    def on_start(self, _: event.Event) -> None:
        while self._pending:
            self._pending.pop()()

    def on_end(self, _: event.Event) -> None:
        pass


def on_first_compile(announce: Callable[[], None]) -> AbstractContextManager[object]:
    """Within the block, calls `announce` once if a kernel is not in the cache."""
    return event.install_listener("numba:compile", _FirstCompile(announce))


def kernel(function: Function) -> Function:
    """Compiles a function that Python calls. It releases the GIL and is cached on disk."""
    compiled: Any = numba.njit(nogil=True, **_POLICY)(function)
    compiled._cache = _Cache(function)
    return cast(Function, compiled)


def inline(function: Function) -> Function:
    """Compiles a function into the kernels that call it."""
    options: dict[str, Any] = _POLICY | {"forceinline": True, "no_cpython_wrapper": True}
    return cast(Function, numba.njit(**options)(function))


def view(function: Function) -> Function:
    """As `inline`, for a function that returns part of an array, which Numba allows only by pasting it in."""
    return cast(Function, numba.njit(inline="always", **_POLICY)(function))
