"""Large text files as arrays: lines split into fields, which are words or numbers, and the way back."""

import codecs
import os
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from dragoman.errors import DragomanError
from dragoman.formats.files import AnyPath, display_name, open_binary
from dragoman.kernels.hashing import Numbering, hash_items
from dragoman.kernels.jit import inline, kernel
from dragoman.kernels.ragged import Array, Ragged
from dragoman.kernels.workers import Workers
from dragoman.progress import Progress
from dragoman.text.vocabulary import SPECIAL_WORDS

Text = AnyPath | Iterable[str]  # a file, or its lines
CHUNK_BYTES = 1 << 20  # small enough for a chunk's arrays to stay in the cache
_CHUNK_LINES = 1 << 13
_LF, _CR, _SPACE, _TAB, _PLUS, _MINUS, _POINT, _ZERO, _NINE, _E, _CAPITAL_E = b"\n\r \t+-.09eE"
_POWERS = 10.0 ** np.arange(309)
_LONGEST_NUMBER = 32


class Fields(NamedTuple):
    """Some whole lines of a file. Lines and fields are counted from the first of these."""

    data: Array
    starts: Array  # by field
    lengths: Array
    offsets: Array  # by line: its first field. One more ends the last line.
    file: str
    first_line: int

    @property
    def counts(self) -> Array:
        """How many fields each line has."""
        return np.diff(self.offsets)

    def text(self, chosen: Array) -> Ragged:
        return Ragged.gather(self.data, self.starts[chosen], self.lengths[chosen])

    def hashes(self, chosen: Array | slice = slice(None)) -> Array:
        """As `hash_rows` of their text."""
        starts = self.starts[chosen]
        hashes = np.empty(len(starts), np.uint64)
        _hash_fields(self.data, starts, self.lengths[chosen], hashes)
        return hashes

    def line(self, number: int) -> list[str]:
        return self.text(np.arange(*self.offsets[number : number + 2])).strings()

    def find(self, text: bytes) -> Array:
        """The fields that are this text."""
        found = np.flatnonzero(self.lengths == len(text))
        for place, byte in enumerate(text):
            found = found[self.data[self.starts[found] + place] == byte]
        return found

    def numbers(self, chosen: Array) -> Array:
        """The values of decimal numbers such as -1.5e-07; NaN for any other text."""
        values = np.empty(chosen.size)
        _parse_numbers(self.data, self.starts[chosen.ravel()], self.lengths[chosen.ravel()], values)
        return values.reshape(chosen.shape)

    def error(self, message: str, line: int) -> DragomanError:
        return DragomanError(message, self.file, self.first_line + int(line))

    def require(self, sound: Array, chosen: Array, message: str) -> None:
        """Refuses the first chosen field that is not sound. Its text replaces {} in the message."""
        if not sound.all():
            field = chosen[~sound][:1]
            line = int(np.searchsorted(self.offsets, field[0], "right")) - 1
            raise self.error(message.format(repr(self.text(field).strings()[0][:40])), line)


class Chunk(NamedTuple):
    """Some whole lines that are not split yet, so that another thread can do that."""

    content: bytearray  # ends with a line feed
    lines: int
    file: str
    first_line: int

    def fields(self, tabs: bool = False) -> Fields:
        """Only LF or CRLF ends a line. Only ASCII spaces separate fields, and tabs if asked."""
        try:
            self.content.decode(errors="surrogatepass")
        except UnicodeDecodeError as error:
            line = self.first_line + self.content.count(b"\n", 0, error.start)
            raise DragomanError("this is not UTF-8 text; save it again as UTF-8", self.file, line) from None
        data = np.frombuffer(self.content, np.uint8)
        starts, lengths = np.empty((2, len(data) // 2 + 1), np.int64)
        offsets = np.zeros(self.lines + 1, np.int64)
        _split(data, _TAB if tabs else _SPACE, starts, lengths, offsets)
        return Fields(
            data, starts[: offsets[-1]], lengths[: offsets[-1]], offsets, self.file, self.first_line
        )


class KeptLines(list[str]):
    """A file that is wanted more than once, although it may be a pipe."""

    def __init__(self, path: AnyPath) -> None:
        self.name = display_name(path)
        for chunk in read_chunks(path, Progress()):
            chunk.fields()  # refuses a wrong encoding
            self.extend(chunk.content.decode(errors="surrogatepass").split("\n")[:-1])


class WordNumbers:
    """Numbers words in order of first appearance, after the known ones, as `Vocabulary.of` does.

    `respell` gives the word that a field stands for, and is called once for each distinct field.
    """

    def __init__(self, known: Iterable[str] = SPECIAL_WORDS, respell: Callable[[str], str] = str) -> None:
        self._numbers = {word: number for number, word in enumerate(known)}
        self._respell, self._spellings = respell, Numbering()
        self._by_spelling = np.zeros(0, np.int32)

    def __len__(self) -> int:
        return len(self._numbers)

    @property
    def words(self) -> list[str]:
        return list(self._numbers)

    def add(self, fields: Fields, chosen: Array) -> Array:
        """The numbers of the chosen fields' words."""
        seen = self._spellings.size
        spellings = self._spellings.add(fields.hashes(chosen.ravel()))
        if self._spellings.size > seen:
            fresh = np.flatnonzero(spellings >= seen)
            examples = np.empty(self._spellings.size - seen, np.int64)
            examples[spellings[fresh] - seen] = fresh
            words = map(self._respell, fields.text(chosen.ravel()[examples]).strings())
            numbers = [self._numbers.setdefault(word, len(self._numbers)) for word in words]
            self._by_spelling = np.append(self._by_spelling, np.array(numbers, np.int32))
        return self._by_spelling[spellings].reshape(chosen.shape)


def read_words(
    text: Text, words: WordNumbers, progress: Progress, tabs: bool = False, threads: int | None = 1
) -> Ragged:
    """A tokenised text as a row of word numbers for each line. The rest is as in `read_fields`."""
    split = Workers(threads).stream(lambda chunk: chunk.fields(tabs), read_chunks(text, progress))
    rows = [Ragged(words.add(fields, np.arange(len(fields.starts))), fields.offsets) for fields in split]
    return Ragged.concatenate(rows or [Ragged.from_rows([])])


def read_fields(text: Text, progress: Progress, tabs: bool = False) -> Iterator[Fields]:
    """The chunks of `read_chunks`, split."""
    return (chunk.fields(tabs) for chunk in read_chunks(text, progress))


def read_chunks(text: Text, progress: Progress) -> Iterator[Chunk]:
    """A UTF-8 file or a list of lines, as one step of progress."""
    if isinstance(text, str | os.PathLike):
        contents = _file_contents(text, progress)
    else:
        contents = _joined_lines(text, progress)
    line = 1
    for content in contents:
        lines = int(np.count_nonzero(np.frombuffer(content, np.uint8) == _LF))
        yield Chunk(content, lines, name_of(text), line)
        line += lines


def name_of(text: Text) -> str:
    """What messages call it."""
    if isinstance(text, KeptLines):
        return text.name
    return display_name(text) if isinstance(text, str | os.PathLike) else "the text"


def spell_numbers(values: Array, digits: int) -> Ragged:
    """A row of text for each finite value, rounded to that many significant digits."""
    numbers = values.astype(np.float64).ravel()
    magnitudes = np.floor(np.log10(np.abs(numbers), out=np.zeros(len(numbers)), where=numbers != 0))
    text, lengths = np.empty(len(numbers) * _LONGEST_NUMBER, np.uint8), np.empty(len(numbers), np.int64)
    _print_numbers(numbers, magnitudes.astype(np.int64), digits, text, lengths)
    return Ragged.gather(text, np.arange(len(numbers)) * _LONGEST_NUMBER, lengths)


def paste(*columns: Ragged | bytes) -> Ragged:
    """Joins texts row by row. Bytes stand in every row."""
    rows = next(column.rows for column in columns if isinstance(column, Ragged))
    starts, lengths = np.empty((2, rows, len(columns)), np.int64)
    texts, size = [], 0
    for place, column in enumerate(columns):
        if isinstance(column, bytes):
            texts.append(np.frombuffer(column, np.uint8))
            starts[:, place], lengths[:, place] = size, len(column)
        else:
            texts.append(column.values)
            starts[:, place], lengths[:, place] = size + column.offsets[:-1], column.lengths
        size += len(texts[-1])
    pieces = Ragged.gather(np.concatenate(texts), starts.ravel(), lengths.ravel())
    return Ragged(pieces.values, pieces.offsets[:: len(columns)].copy())


def _file_contents(path: AnyPath, progress: Progress) -> Iterator[bytearray]:
    """Each ends with a line feed."""
    with open_binary(path) as stream:
        size, done = Path(path).stat().st_size if Path(path).is_file() else 0, 0.0
        start = stream.read(len(codecs.BOM_UTF8)).removeprefix(codecs.BOM_UTF8)
        while chunk := bytearray().join([start, stream.read(CHUNK_BYTES), stream.readline()]):
            yield chunk if chunk.endswith(b"\n") else chunk + b"\n"
            # The stream's own position would count decompressed bytes.
            share = os.lseek(stream.fileno(), 0, os.SEEK_CUR) / size if size else 0
            progress.advance(share - done)
            start, done = b"", share
        progress.advance(1 - done)


def _joined_lines(lines: Iterable[str], progress: Progress) -> Iterator[bytearray]:
    """A line may keep its line feed, as those of an open file do."""
    numbered = enumerate(lines, 1)
    while batch := list(islice(numbered, _CHUNK_LINES)):
        for number, line in batch:
            if not isinstance(line, str):
                cause = f"it is of type {type(line).__name__}"
                raise DragomanError(
                    f"{cause}; give one string for each line, with spaces between tokens",
                    name_of(lines),
                    number,
                )
            if "\n" in line[:-1]:
                raise DragomanError(
                    "it holds a line break; give one string for each line", name_of(lines), number
                )
        ended = (line if line.endswith("\n") else line + "\n" for _, line in batch)
        yield bytearray("".join(ended), "utf-8", "surrogatepass")
    progress.advance()


@kernel
def _hash_fields(data: Array, starts: Array, lengths: Array, hashes: Array) -> None:
    for field in range(len(starts)):
        hashes[field] = hash_items(data[starts[field] : starts[field] + lengths[field]])


@kernel
def _split(data: Array, separator: int, starts: Array, lengths: Array, offsets: Array) -> None:
    fields = lines = start = 0
    for position in range(len(data)):
        byte = data[position]
        if byte > _SPACE:
            continue
        ends_line = byte == _LF or (byte == _CR and data[position + 1] == _LF)
        if ends_line or byte in (_SPACE, separator):
            starts[fields], lengths[fields] = start, position - start
            fields += position > start
            start = position + 1
            if byte == _LF:
                lines += 1
                offsets[lines] = fields


@inline
def _read_sign(data: Array, position: int) -> tuple[int, int]:
    negative = data[position] == _MINUS
    return -1 if negative else 1, position + (negative or data[position] == _PLUS)


@inline
def _read_digits(data: Array, position: int, value: float) -> tuple[float, int]:
    """Needs no bound, since a separator follows every field."""
    while _ZERO <= data[position] <= _NINE:
        value = value * 10 + (data[position] - _ZERO)
        position += 1
    return value, position


@inline
def _scale(value: float, exponent: float) -> float:
    power = _POWERS[int(min(abs(exponent), len(_POWERS) - 1))]
    return value / power if exponent < 0 else value * power


@kernel
def _parse_numbers(data: Array, starts: Array, lengths: Array, values: Array) -> None:
    for field in range(len(starts)):
        sign, first = _read_sign(data, starts[field])
        value, point = _read_digits(data, first, 0.0)
        fraction = point + (data[point] == _POINT)
        value, end = _read_digits(data, fraction, value)
        sound, exponent = point > first or end > fraction, float(fraction - end)
        if data[end] in (_E, _CAPITAL_E):
            direction, first = _read_sign(data, end + 1)
            shift, end = _read_digits(data, first, 0.0)
            sound, exponent = sound and end > first, exponent + direction * shift
        sound = sound and end == starts[field] + lengths[field]
        values[field] = sign * _scale(value, exponent) if sound else np.nan


@inline
def print_decimal(text: Array, position: int, whole: int, places: int) -> int:
    """Writes `whole` with a point before its last `places` digits. Returns where the text ends."""
    text[position] = _MINUS
    position, whole = position + (whole < 0), abs(whole)
    while places and whole % 10 == 0:
        whole, places = whole // 10, places - 1
    digits = places + 1
    while whole >= _POWERS[digits]:
        digits += 1
    text[position + digits - places] = _POINT
    for digit in range(digits):
        text[position + digits - 1 - digit + (digit < places)] = _ZERO + whole % 10
        whole //= 10
    return position + digits + (places > 0)


@kernel
def _print_numbers(values: Array, magnitudes: Array, digits: int, text: Array, lengths: Array) -> None:
    for number in range(len(values)):
        magnitude, start = magnitudes[number], number * _LONGEST_NUMBER
        exponent = 0 if -5 < magnitude < digits else magnitude
        whole = int(np.rint(_scale(values[number], digits - 1 - magnitude)))
        end = print_decimal(text, start, whole, digits - 1 - magnitude + exponent)
        if exponent:
            text[end] = _E
            end = print_decimal(text, end + 1, exponent, 0)
        lengths[number] = end - start
