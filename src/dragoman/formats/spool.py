"""Units kept on disk, so that a stream can be gone through again."""

import pickle
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from tempfile import TemporaryFile
from typing import IO

from dragoman.errors import DragomanError
from dragoman.formats.units import Unit

_BATCH = 1000


class Spool:
    def __init__(self, file: IO[bytes], units: Iterator[Unit]) -> None:
        self._file, self.size = file, 0
        self._starts: list[int] = []
        while batch := list(islice(units, _BATCH)):
            self._starts.append(file.tell())
            pickle.dump(batch, file)
            self.size += len(batch)

    def __iter__(self) -> Iterator[Unit]:
        for start in self._starts:
            self._file.seek(start)
            yield from pickle.load(self._file)


@contextmanager
def spooled(units: Iterable[Unit]) -> Iterator[Spool]:
    """The file has no name, so nothing else can write what is unpickled."""
    with TemporaryFile() as file:
        try:
            spool = Spool(file, iter(units))
        except OSError as error:
            raise DragomanError(
                f"cannot write a temporary file ({error.strerror}); free some space"
            ) from None
        yield spool
