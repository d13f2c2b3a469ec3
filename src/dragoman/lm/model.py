"""A language model with its words, to score text with, save and load."""

from collections.abc import Callable, Collection, Iterator
from functools import reduce
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np

from dragoman.errors import DragomanError, require_choice
from dragoman.formats import arrays
from dragoman.formats.arpa import LN_10
from dragoman.formats.fields import Chunk, Fields, Text, read_chunks
from dragoman.formats.files import AnyPath, open_binary, plain_name
from dragoman.formats.versioned import read_versioned
from dragoman.kernels.hashing import look_up
from dragoman.kernels.ragged import Array, Ragged
from dragoman.kernels.workers import Workers
from dragoman.lm import reports
from dragoman.lm.arpa import read_arpa, write_arpa
from dragoman.lm.automaton import NO_CONTEXT, LanguageModel, start_state
from dragoman.lm.batch import matched_lengths, score_rows
from dragoman.lm.ngrams import Level
from dragoman.lm.scores import Scored, SentenceScore, Summary, WordScore
from dragoman.progress import Progress
from dragoman.text.vocabulary import BEGIN, END, UNKNOWN, Vocabulary

Result = TypeVar("Result")
_VERSION = 1  # raise it when the automaton, the vocabulary or their hashes change


class _Saved(NamedTuple):
    language_model_version: int
    automaton: LanguageModel
    vocabulary: Vocabulary


class NgramModel:
    """Scores are base-10 logs. A text is tokenised, and is a path or a list of lines.

    With `markers`, each sentence follows <s> and ends with a scored </s>. Without, a text may hold its own.
    """

    def __init__(self, ngrams: LanguageModel | list[Level], vocabulary: Vocabulary) -> None:
        self._ngrams, self.vocabulary = ngrams, vocabulary

    @property
    def automaton(self) -> LanguageModel:
        """Compiled on first use, since writing ARPA does not need it."""
        if isinstance(self._ngrams, list):
            self._ngrams = LanguageModel.compile(self._ngrams)
        return self._ngrams

    @property
    def order(self) -> int:
        return self.automaton.order

    def __contains__(self, word: str) -> bool:
        return bool(self.automaton.tokens[self.vocabulary.ids([word])[0]] != UNKNOWN)

    def score(self, sentence: str, *, markers: bool = True) -> float:
        return self.summary([sentence], markers=markers, threads=1).log10

    def word_scores(self, sentence: str, *, markers: bool = True) -> list[WordScore]:
        return next(self._scan([sentence], lambda scored: scored.words(0), markers, Workers(1)))

    def sentence_scores(
        self, text: Text, *, markers: bool = True, threads: int | None = None
    ) -> list[SentenceScore]:
        parts = self._scan(text, Scored.sentences, markers, Workers(threads))
        return [sentence for part in parts for sentence in part]

    def summary(self, text: Text, *, markers: bool = True, threads: int | None = None) -> Summary:
        """The perplexity of a text, and its counts."""
        return reduce(Summary.plus, self._scan(text, Scored.summary, markers, Workers(threads)), Summary())

    def report(
        self,
        text: Text,
        levels: Collection[str] = (),
        *,
        as_json: bool = False,
        markers: bool = True,
        threads: int | None = None,
        progress: Progress | None = None,
    ) -> Iterator[bytes]:
        """What `dragoman lm score` prints, piece by piece. By default it has all the levels."""
        levels = levels or reports.LEVELS
        for level in levels:
            require_choice("level", level, reports.LEVELS)
        lines = reports.json_lines if as_json else reports.query_lines

        def spell(scored: Scored) -> tuple[bytes, Summary]:
            return lines(scored, levels) if set(levels) - {"summary"} else b"", scored.summary()

        total = Summary()
        for piece, summary in self._scan(text, spell, markers, Workers(threads, progress)):
            yield piece
            total = total.plus(summary)
        if "summary" in levels:
            yield reports.json_summary(total) if as_json else reports.query_summary(total)

    def save(
        self,
        path: AnyPath,
        format: str | None = None,
        *,
        threads: int | None = None,
        progress: Progress | None = None,
    ) -> None:
        """The format is "arpa" or "binary", and by default goes by the name."""
        progress = progress or Progress()
        with progress.stage("Writing"):
            if format_for(path, format) == "arpa":
                progress.expect(1)
                write_arpa(path, self._ngrams, self.vocabulary.words(), progress, threads)
            else:
                arrays.save(Path(path), _Saved(_VERSION, self.automaton, self.vocabulary))

    def score_chunk(self, chunk: Chunk, markers: bool = True) -> Scored:
        lm, fields = self.automaton, chunk.fields(tabs=True)
        words = look_up(self.vocabulary.slots, fields.hashes())
        tokens = lm.tokens.take(words, mode="clip")  # an absent word's -1 becomes UNKNOWN
        rows = _ended(tokens, fields) if markers else _with_own_markers(tokens, fields)
        start = start_state(lm) if markers else NO_CONTEXT
        scores, matches = score_rows(lm, rows, np.full(rows.rows, start, np.uint32))
        return Scored(fields, rows.offsets, rows.values, scores / LN_10, matched_lengths(lm, matches))

    def _scan(
        self, text: Text, use: Callable[[Scored], Result], markers: bool, workers: Workers
    ) -> Iterator[Result]:
        """Scores the text in chunks, and has the thread that scored each one `use` it."""
        _ = self.automaton  # compiled once, not by each thread
        workers.progress.expect(1)
        chunks = read_chunks(text, workers.progress)
        return workers.stream(lambda chunk: use(self.score_chunk(chunk, markers)), chunks)


def load_lm(path: AnyPath, *, progress: Progress | None = None) -> NgramModel:
    """Maps a binary model, or reads an ARPA file."""
    if _is_binary(path):
        return _mapped(Path(path))
    progress = progress or Progress()
    with progress.stage(f"Reading {Path(path).name}"):
        progress.expect(1)
        levels, words = read_arpa(path, progress)
    return NgramModel(levels, Vocabulary.of(words))


def format_for(path: AnyPath, format: str | None) -> str:
    """The format in which a model would be saved under this name."""
    name = plain_name(path)
    format = format or ("arpa" if name.lower().endswith(".arpa") or str(path) == "-" else "binary")
    require_choice("format", format, ("arpa", "binary"))
    if format == "binary" and name != Path(path).name:
        raise DragomanError("a binary model cannot be compressed; drop the suffix, or use .arpa.gz", path)
    return format


def _ended(tokens: Array, fields: Fields) -> Ragged:
    return Ragged.from_lengths(np.insert(tokens, fields.offsets[1:], END), fields.counts + 1)


def _with_own_markers(tokens: Array, fields: Fields) -> Ragged:
    tokens[fields.find(b"<s>")], tokens[fields.find(b"</s>")] = BEGIN, END
    return Ragged(tokens, fields.offsets)


def _is_binary(path: AnyPath) -> bool:
    if str(path) == "-" or not Path(path).is_file():  # a pipe can be read only once
        return False
    with open_binary(path) as stream:
        return stream.read(len(arrays.MAGIC)) == arrays.MAGIC


def _mapped(path: Path) -> NgramModel:
    remedy = "train it again, or convert it to ARPA with the release that wrote it"
    saved = read_versioned(path, _Saved, "language_model_version", _VERSION, "a language model", remedy)
    return NgramModel(saved.automaton, saved.vocabulary)
