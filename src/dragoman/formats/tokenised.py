"""Tokenised sentence pairs as word numbers: two line-parallel texts, or one of `source ||| target` lines."""

import unicodedata
import weakref
from collections.abc import Iterator
from functools import partial
from tempfile import SpooledTemporaryFile

import numpy as np

from dragoman.errors import DragomanError
from dragoman.formats.bitext import SEPARATOR
from dragoman.formats.fields import Chunk, Text, WordNumbers, name_of, read_chunks
from dragoman.kernels.ragged import Array, Ragged
from dragoman.progress import Progress

_BARS = SEPARATOR.encode()
_BYTES_IN_MEMORY = 1 << 25
_TELLING_LINES = 100
_WINDOW_BITS = 15  # rows are read back in windows of two to this power


class Sentences:
    """One language's lines. Many of them wait in a temporary file, so memory does not grow with the text."""

    def __init__(self) -> None:
        self.words: list[str] = []  # by number
        self.offsets = np.zeros(1, np.int64)
        self._numbers = WordNumbers(known=(), respell=partial(unicodedata.normalize, "NFC"))
        self._ends = [self.offsets]
        self._file = SpooledTemporaryFile(_BYTES_IN_MEMORY)  # noqa: SIM115 (it lives as long as we do)
        weakref.finalize(self, self._file.close)

    def add(self, chunk: Chunk) -> None:
        if (zero := chunk.content.find(0)) >= 0:  # UTF-16 can pass for UTF-8 but for these
            line = chunk.first_line + chunk.content.count(b"\n", 0, zero)
            raise DragomanError("this is not UTF-8 text; save it again as UTF-8", chunk.file, line)
        fields = chunk.fields()
        self._ends.append(self._ends[-1][-1] + fields.offsets[1:])
        try:
            self._file.write(self._numbers.add(fields, np.arange(len(fields.starts))).data)
        except OSError as error:
            raise DragomanError(f"cannot write a temporary file ({error.strerror}); set TMPDIR") from None

    def finish(self) -> int:
        """Makes all that was added readable. Returns how many lines that is."""
        self.words, self.offsets = self._numbers.words, np.concatenate(self._ends)
        self._ends = [self.offsets]
        return len(self.offsets) - 1

    def take(self, rows: Array) -> Ragged:
        """At least one row. It is quickest if they ascend."""
        windows = rows >> _WINDOW_BITS
        parts = np.split(rows, np.flatnonzero(windows[1:] != windows[:-1]) + 1)
        return Ragged.concatenate([self._take_nearby(part) for part in parts])

    def _take_nearby(self, rows: Array) -> Ragged:
        starts, ends = self.offsets[rows], self.offsets[rows + 1]
        first = starts.min()
        values = np.empty(ends.max() - first, np.int32)
        self._file.seek(first * values.itemsize)
        self._file.readinto(values.data)
        return Ragged.gather(values, starts - first, ends - starts)


class Pairs:
    """The sentence pairs of some texts, one text after another. Read them all before taking any."""

    def __init__(self) -> None:
        self.sides = Sentences(), Sentences()
        self.rows = 0

    def read(self, source: Text, target: Text | None, progress: Progress) -> slice:
        """Without a target, `source` holds both sides. Returns the rows that were added."""
        progress.expect(1 if target is None else 2)
        for side, chunk in _chunks(source, target, progress):
            self.sides[side].add(chunk)
        first, (self.rows, target_rows) = self.rows, [side.finish() for side in self.sides]
        if target is not None:
            require_as_many(source, self.rows - first, target, target_rows - first)
        return slice(first, self.rows)

    def lengths(self, rows: slice) -> Array:
        """By side, and then by row."""
        return np.diff([side.offsets[rows.start : rows.stop + 1] for side in self.sides])


def require_as_many(one: Text, lines: int, other: Text, other_lines: int) -> None:
    if lines != other_lines:
        raise DragomanError(
            f"{name_of(one)} has {lines} lines but {name_of(other)} has {other_lines}; "
            "both need one line for each sentence pair, in the same order"
        )


def _chunks(source: Text, target: Text | None, progress: Progress) -> Iterator[tuple[int, Chunk]]:
    """Each with the side that it belongs to."""
    if target is None:
        for chunk in read_chunks(source, progress):
            yield from enumerate(_halves(chunk))
        return
    bitexts = 0
    for side, text in enumerate((source, target)):
        for chunk in read_chunks(text, progress):
            bitexts += chunk.first_line == 1 and _is_bitext(chunk)
            if bitexts == 2:
                cause = f"{name_of(source)} and {name_of(text)} each hold both sides of their pairs"
                raise DragomanError(f"{cause}; give one such file alone, or one file for each language")
            yield side, chunk


def _is_bitext(chunk: Chunk) -> bool:
    """Going by its first lines."""
    lines = [line for line in bytes(chunk.content).split(b"\n", _TELLING_LINES)[:-1] if line.strip()]
    return bool(lines) and all(len(_sides(line.strip())) == 2 for line in lines)


def _halves(chunk: Chunk) -> Iterator[Chunk]:
    lines = bytes(chunk.content).split(b"\n")[:-1]
    split = list(map(_sides, lines))
    for number, sides in enumerate(split):
        if len(sides) != 2 or (sides[1].startswith(b"|") and _BARS in lines[number]):
            chunk.fields()  # a wrong encoding is the likelier cause
            raise DragomanError(_complaint(sides), chunk.file, chunk.first_line + number)
    for side in (0, 1):
        stripped = [sides[side].strip(b" \t\r") for sides in split]
        yield chunk._replace(content=bytearray(b"\n").join([*stripped, b""]))


def _sides(line: bytes) -> list[bytes]:
    if _BARS in line:
        return line.split(_BARS)
    cells = line.split(b"\t") if line.strip() else [b"", b""]
    return cells if b"".join(cells[2:]).strip() else cells[:2]  # spreadsheets write empty columns too


def _complaint(sides: list[bytes]) -> str:
    if len(sides) == 1:
        return f"no {SEPARATOR} or tab in this line; write it as `source {SEPARATOR} target`, in UTF-8"
    return f"more than one {SEPARATOR} or tab makes this line ambiguous; keep one, between source and target"
