"""Moses's phrase and reordering tables, and its escapes."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from dragoman.formats.fields import Fields, WordNumbers, paste, read_fields, spell_numbers
from dragoman.formats.files import AnyPath
from dragoman.kernels.ragged import Array, Ragged, places_in_rows
from dragoman.progress import Progress

LOWEST_SCORE = -100
_ESCAPES = {
    "&": "&amp;",
    "|": "&#124;",
    "<": "&lt;",
    ">": "&gt;",
    "'": "&apos;",
    '"': "&quot;",
    "[": "&#91;",
    "]": "&#93;",
}
_ESCAPING = str.maketrans(_ESCAPES)
_CHARACTERS = {escaped: character for character, escaped in _ESCAPES.items()}
_ESCAPED = re.compile("|".join(_CHARACTERS))
_LINK = re.compile("([0-9]{1,9})-([0-9]{1,9})")
_SEPARATOR = b"|||"
_SOURCE, _TARGET, _SCORES, _LINKS, _COUNTS = range(5)
_MOST_COUNTS = 3
_DIGITS = 7
_REMEDY = "mend or remove the row"


class Rows(NamedTuple):
    """Some rows of a table. A reordering table has no links or counts."""

    sources: Ragged  # of word numbers
    targets: Ragged
    scores: Array  # [row, score]: natural logs
    links: Ragged  # each value is a source position and a target position
    counts: Array  # [row, 3]: of the target phrase, the source phrase and the pair; 0 where unknown


def escape(word: str) -> str:
    return word.translate(_ESCAPING)


def unescape(word: str) -> str:
    return _ESCAPED.sub(lambda match: _CHARACTERS[match[0]], word) if "&" in word else word


def read_table(
    path: AnyPath, scores: int, source: WordNumbers, target: WordNumbers, progress: Progress
) -> Iterator[Rows]:
    """In chunks, which together are one step of progress. Every row must have that many scores."""
    links = _LinkReader()
    for fields in read_fields(path, progress, tabs=True):
        columns = _columns(fields, scores)
        sources, targets = (
            column.with_values(words.add(fields, column.values))
            for column, words in ((columns[_SOURCE], source), (columns[_TARGET], target))
        )
        yield Rows(
            sources,
            targets,
            _scores(fields, columns[_SCORES].values).reshape(-1, scores),
            links.read(fields, columns[_LINKS], sources, targets),
            _counts(fields, columns[_COUNTS]),
        )


def spell_words(words: list[str]) -> Ragged:
    """The words as a table has them, each with the space that follows it."""
    return Ragged.from_strings(f"{escape(word)} " for word in words)


def spell_rows(rows: Rows, reordering: Array, source: Ragged, target: Ragged) -> tuple[Array, Array]:
    """The bytes of the rows in a phrase table and in a reordering table, given each side's `spell_words`."""
    sources = _joined(source.take(rows.sources.values), rows.sources.offsets)
    targets = _joined(target.take(rows.targets.values), rows.targets.offsets)
    pairs = paste(sources, b"||| ", targets, _SEPARATOR)
    starts, ends = (spell_numbers(side, _DIGITS) for side in rows.links.values.T)
    links = _joined(paste(b" ", starts, b"-", ends), rows.links.offsets)
    scores, orientations = (
        _spell_matrix(np.exp(np.maximum(logs, LOWEST_SCORE), dtype=np.float64), _DIGITS)
        for logs in (rows.scores, reordering)
    )
    phrases = paste(pairs, scores, b" |||", links, b" |||", _spell_matrix(rows.counts, 10), b"\n")
    return phrases.values, paste(pairs, orientations, b"\n").values


def sort_keys(phrases: Ragged, ranks: Array) -> Array:
    """Values that sort as the phrases' rows do under `LC_ALL=C sort`, given `word_ranks`."""
    keys = np.full((phrases.rows, phrases.lengths.max(initial=0) + 1), ranks[-1], ">u4")
    keys[phrases.row_numbers(), places_in_rows(phrases.lengths)] = ranks[phrases.values]
    return keys.view(f"S{keys.itemsize * keys.shape[1]}").ravel()


def word_ranks(spellings: Ragged) -> Array:
    """The place in byte order of each of `spell_words`, and last that of the separator that ends a phrase."""
    return np.argsort(np.argsort(np.array([*spellings.strings(), "||| "], object)))


def _joined(texts: Ragged, offsets: Array) -> Ragged:
    return Ragged(texts.values, texts.offsets[offsets])


def _spell_matrix(numbers: Array, digits: int) -> Ragged:
    offsets = np.arange(len(numbers) + 1) * numbers.shape[1]
    return _joined(paste(b" ", spell_numbers(numbers, digits)), offsets)


def _columns(fields: Fields, scores: int) -> list[Ragged]:
    """For each column, the fields that each row has in it."""
    lines = np.flatnonzero(fields.counts)
    firsts, lasts = fields.offsets[lines], fields.offsets[lines + 1]
    separators = np.append(fields.find(_SEPARATOR), len(fields.starts))
    own = np.searchsorted(separators, firsts)
    columns, starts = [], firsts
    for column in range(_COUNTS + 1):
        ends = np.minimum(separators.take(own + column, mode="clip"), lasts)
        columns.append(Ragged.gather(np.arange(len(fields.starts)), starts, ends - starts))
        starts = np.minimum(ends + 1, lasts)
    sound = (columns[_SOURCE].lengths > 0) & (columns[_SCORES].lengths > 0)
    fields.require(sound, firsts, f"expected source ||| target ||| scores; {_REMEDY}")
    if len(wrong := np.flatnonzero(columns[_SCORES].lengths != scores)):
        cause = f"expected {scores} scores, not {columns[_SCORES].lengths[wrong[0]]}"
        raise fields.error(f"{cause}; {_REMEDY}, or correct num-features", lines[wrong[0]])
    return columns


def _scores(fields: Fields, chosen: Array) -> Array:
    values = fields.numbers(chosen)
    sound = np.isfinite(values) & (values >= 0)
    fields.require(sound, chosen, f"{{}} is not a score, which is a number from 0 up; {_REMEDY}")
    return np.log(np.maximum(values, np.exp(LOWEST_SCORE))).astype(np.float32)


def _counts(fields: Fields, column: Ragged) -> Array:
    values, places = fields.numbers(column.values), places_in_rows(column.lengths)
    fields.require(values >= 0, column.values, f"{{}} is not a count; {_REMEDY}")
    counts = np.zeros((column.rows, column.lengths.max(initial=_MOST_COUNTS)), np.uint32)
    counts[column.row_numbers(), places] = np.minimum(np.rint(values), np.iinfo(np.uint32).max)
    return counts[:, :_MOST_COUNTS]


class _LinkReader:
    """A table has few distinct links, so they are numbered like words and each is parsed once."""

    def __init__(self) -> None:
        self._spellings = WordNumbers(known=())
        self._positions = np.zeros((0, 2), np.int64)

    def read(self, fields: Fields, column: Ragged, sources: Ragged, targets: Ragged) -> Ragged:
        numbers = self._spellings.add(fields, column.values)
        if fresh := self._spellings.words[len(self._positions) :]:
            matches = map(_LINK.fullmatch, fresh)
            positions = [(int(match[1]), int(match[2])) if match else (-1, -1) for match in matches]
            self._positions = np.concatenate([self._positions, positions])
        links, rows = self._positions.take(numbers, axis=0), column.row_numbers()
        starts, ends = links.T
        sound = (starts >= 0) & (starts < sources.lengths[rows]) & (ends < targets.lengths[rows])
        fields.require(sound, column.values, f"{{}} is not a link between words of this row; {_REMEDY}")
        return column.with_values(links)
