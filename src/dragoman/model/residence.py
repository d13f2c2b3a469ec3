"""Keeps the memory that mapped engines take within a limit."""

from collections.abc import Sequence
from threading import Lock

from dragoman.engines.base import Engine, Request, Translation
from dragoman.errors import DragomanError
from dragoman.formats.arrays import ArrayFile

DEFAULT_MEMORY = 4.0  # gigabytes


class Residence:
    """Counts a file in full once it is used, and releases those used longest ago."""

    def __init__(self, gigabytes: float) -> None:
        if not gigabytes > 0:
            raise DragomanError(f"the memory limit is in gigabytes and must be above 0, not {gigabytes}")
        self._limit, self._lock = gigabytes * 1e9, Lock()
        self._sizes: dict[ArrayFile, int] = {}  # the latest last

    def admit(self, files: Sequence[ArrayFile]) -> None:
        with self._lock:
            for file in files:
                self._sizes[file] = self._sizes.pop(file, file.size)
            while sum(self._sizes.values()) > self._limit and len(self._sizes) > len(files):
                oldest = next(iter(self._sizes))
                del self._sizes[oldest]
                oldest.release()


class Resident:
    """An engine that makes room for its files whenever it is asked."""

    def __init__(self, engine: Engine, files: Sequence[ArrayFile], residence: Residence) -> None:
        self._engine, self._files, self._residence = engine, files, residence

    def translate(self, requests: Sequence[Request]) -> list[list[Translation]]:
        self._residence.admit(self._files)
        return self._engine.translate(requests)
