"""The ARPA text format of back-off language models."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import compress, islice
from typing import NamedTuple

import numpy as np

from dragoman.errors import DragomanError
from dragoman.formats.arrays import MAGIC
from dragoman.formats.fields import Chunk, Fields, WordNumbers, paste, read_chunks, spell_numbers
from dragoman.formats.files import AnyPath, display_name, write_atomically
from dragoman.kernels.ragged import Array, Ragged
from dragoman.progress import Progress
from dragoman.text.vocabulary import BEGIN, END, SPECIAL_WORDS, UNKNOWN

MARKERS = {word.strip(): word for word in SPECIAL_WORDS} | {"<UNK>": SPECIAL_WORDS[UNKNOWN]}
_BINARY_STARTS = (b"mmap lm ", b"blmt", b"Qblmt", b"SRILM_BINARY", MAGIC)
_IMPOSSIBLE = -99  # the format's usual spelling of log 0
LN_10 = np.log(10)
_DIGITS = 8
_REMEDY = "mend the file, or build the model again"


class Ngrams(NamedTuple):
    """Some n-grams of one length."""

    words: Array  # [n-gram, position]
    scores: Array  # natural logs
    backoffs: Array


def read_ngrams(
    path: AnyPath, known: Sequence[str], respell: Callable[[str], str], progress: Progress
) -> tuple[list[Ngrams], list[str]]:
    """The n-grams of each length, and the words by number. The file is one step of progress."""
    words = WordNumbers(known, lambda word: MARKERS.get(word) or respell(word))
    reader, lines = _Reader(words), 0
    for chunk in read_chunks(path, progress):
        _refuse_binary(chunk)
        reader.read(chunk.fields(tabs=True))
        lines += chunk.lines
    if not reader.ended:
        cause = "the file ends before \\end\\" if reader.started else "there is no \\data\\ line"
        raise DragomanError(f"{cause}; give a whole ARPA file", display_name(path), lines)
    return reader.sections, words.words


def write_sections(path: AnyPath, counts: Sequence[int], sections: Iterable[Iterable[Ragged]]) -> None:
    """Each section comes in chunks from `spell_rows`."""
    with write_atomically(path) as file:
        sizes = "".join(f"ngram {length}={count}\n" for length, count in enumerate(counts, 1))
        file.write(f"\\data\\\n{sizes}".encode())
        for length, section in enumerate(sections, 1):
            file.write(f"\n\\{length}-grams:\n".encode())
            for rows in section:
                file.write(rows.values.data)
        file.write(b"\n\\end\\\n")


def spellings_of(words: Sequence[str], used: Array, path: AnyPath) -> Ragged:
    """The special words come first."""
    require_spellable(islice(compress(words, used), len(SPECIAL_WORDS), None), path)
    return Ragged.from_strings(word.lstrip(" ") for word in words)


def require_spellable(words: Iterable[str], path: AnyPath | None = None) -> None:
    """Refuses a word that a reader would take for something else."""
    for word in words:
        if word in MARKERS or re.search("[ \t\r\n]", word):
            remedy = "train with --symbols unk or skip" if word in MARKERS else "replace it in the text"
            raise DragomanError(
                f"ARPA cannot hold the word {word!r}; {remedy}, or write a binary model", path
            )


def spell_rows(ngrams: Ngrams, spellings: Ragged, with_backoffs: bool) -> Ragged:
    # Readers refuse the positive scores that rounding can give.
    columns: list[Ragged | bytes] = [spell_numbers(np.minimum(ngrams.scores, 0) / LN_10, _DIGITS)]
    for position, words in enumerate(ngrams.words.T):
        columns += [b" " if position else b"\t", spellings.take(words)]
    if with_backoffs:
        columns += [b"\t", spell_numbers(ngrams.backoffs / LN_10, _DIGITS)]
    return paste(*columns, b"\n")


def _refuse_binary(chunk: Chunk) -> None:
    if chunk.first_line == 1 and chunk.content.startswith(_BINARY_STARTS):
        remedy = "give the ARPA file it was built from"
        if chunk.content.startswith(MAGIC):
            remedy = "it cannot be piped in or stand for ARPA, so name its file, or use `dragoman lm convert`"
        raise DragomanError(f"this language model is binary; {remedy}", chunk.file)


class _Reader:
    def __init__(self, words: WordNumbers) -> None:
        self.started = self.ended = False
        self.sections: list[Ngrams] = []
        self._words = words
        self._counts: list[int] = []
        self._length = 0  # of the section that is being read
        self._parts: list[Ngrams] = []
        self._listed = np.zeros(0, np.bool_)  # by word: whether it is a unigram

    def read(self, fields: Fields) -> None:
        for lines in _runs(fields):
            if self._length and not self.ended and not fields.line(lines[0])[0].startswith("\\"):
                self._parts.append(self._rows(fields, lines))
            else:
                for line in lines:
                    self._heading(fields, line)

    def _heading(self, fields: Fields, line: int) -> None:
        text = " ".join(fields.line(line))
        expected = f"\\{self._length + 1}-grams:" if self._length < len(self._counts) else "\\end\\"
        size = re.fullmatch(rf"ngram {len(self._counts) + 1} ?= ?([0-9]{{1,18}})", text)
        if self.ended:
            raise fields.error("there is text after \\end\\; remove it", line)
        if not self.started:
            self.started = text == "\\data\\"  # anything before it is a comment
        elif size:
            self._counts.append(int(size[1]))
        elif text == expected and self._counts:
            if self._length:
                self._close_section(fields, line)
            self.ended, self._length = self._length == len(self._counts), self._length + 1
        else:
            wanted = expected if self._counts else "ngram 1=COUNT"
            raise fields.error(f"expected {wanted}, not {text[:40]}; {_REMEDY}", line)

    def _close_section(self, fields: Fields, line: int) -> None:
        nothing = Ngrams(np.zeros((0, self._length), np.int32), *np.zeros((2, 0), np.float32))
        section = Ngrams(*map(np.concatenate, zip(nothing, *self._parts, strict=True)))
        if (found := len(section.scores)) != (promised := self._counts[self._length - 1]):
            cause = f"the header promises {promised:,} {self._length}-grams, but {found:,} end here"
            raise fields.error(f"{cause}; {_REMEDY}", line)
        if self._length == 1:
            self._listed = np.bincount(section.words.ravel(), minlength=len(self._words) + 1) > 0
            self._listed[UNKNOWN] = True
            if not self._listed[[BEGIN, END]].all():
                raise fields.error(f"the 1-grams that end here lack <s> or </s>; {_REMEDY}", line)
        self.sections.append(section)
        self._parts = []

    def _rows(self, fields: Fields, lines: Array) -> Ngrams:
        firsts, length = fields.offsets[lines], self._length
        extra = fields.counts[lines] - 1 - length
        shape = f"a score, {length} word{'s' * (length > 1)} and at most a back-off weight"
        fields.require((extra == 0) | (extra == 1), firsts, f"expected {shape}; {_REMEDY}")
        scores, backoffs = fields.numbers(firsts), np.zeros(len(lines))
        scores[np.isin(firsts, fields.find(b"-inf"))] = _IMPOSSIBLE
        sound = (scores <= 0) & (scores > -1e30)
        fields.require(sound, firsts, f"{{}} is not a log-probability, which is 0 or less; {_REMEDY}")
        lasts = firsts[extra == 1] + length + 1
        backoffs[extra == 1] = given = fields.numbers(lasts)
        fields.require(np.abs(given) < 1e30, lasts, f"{{}} is not a back-off weight; {_REMEDY}")
        places = firsts[:, None] + np.arange(1, length + 1)
        words = self._words.add(fields, places)
        if length > 1:
            listed = self._listed.take(words, mode="clip")
            fields.require(listed, places, f"the word {{}} is not among the 1-grams; {_REMEDY}")
        return Ngrams(words, (scores * LN_10).astype(np.float32), (backoffs * LN_10).astype(np.float32))


def _runs(fields: Fields) -> Iterator[Array]:
    """The lines that are not blank. One that starts with a backslash is a run of its own."""
    lines = np.flatnonzero(fields.counts)
    headings = np.flatnonzero(fields.data[fields.starts[fields.offsets[lines]]] == ord("\\"))
    return (run for run in np.split(lines, np.union1d(headings, headings + 1)) if len(run))
