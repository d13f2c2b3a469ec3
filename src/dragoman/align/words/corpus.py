"""Tokenised sentence pairs as the aligner takes them: those that it can align, and those to learn from."""

from collections.abc import Iterator, Sequence

import numpy as np

from dragoman.align.words.fertility.limits import within_limits
from dragoman.align.words.grid import Side
from dragoman.errors import DragomanError
from dragoman.formats.fields import Text, name_of
from dragoman.formats.tokenised import Pairs
from dragoman.kernels.ragged import Array
from dragoman.kernels.workers import chunks
from dragoman.progress import Progress

LONGEST_SENTENCE = 4000  # tokens: time and memory grow with the product of a pair's lengths
_LONGEST_ENTRY = 3  # a pair in a prior with no more tokens than this on either side is a dictionary entry
_ENTRY_WEIGHT = 5  # one occurrence is no evidence to the default method; many drown the corpus
_BLOCK_CELLS = 1 << 23


class Corpus:
    """The pairs to align, and then those of the priors."""

    def __init__(self, source: Text, target: Text | None, priors: Sequence[Text], progress: Progress) -> None:
        self._pairs, self._progress, self._name = Pairs(), progress, name_of(source)
        self.usable = self._read(source, target)  # by line of the input
        self._priors = np.concatenate([np.zeros(0, np.bool_), *(self._read_prior(text) for text in priors)])

    def sides(self, rows: Array) -> tuple[Side, Side]:
        source, target = (Side(side.take(rows), side.words) for side in self._pairs.sides)
        return source, target

    def training_rows(self, sample: int | None) -> tuple[Array, Array]:
        """Those of sentences, the input's first; and those of dictionary entries, repeated for weight."""
        own = np.flatnonzero(_some(self.usable, self._name))
        if sample and sample < len(own):
            own = own[np.arange(sample) * len(own) // sample]
        first = len(self.usable)
        short = self._pairs.lengths(slice(first, self._pairs.rows)).max(axis=0) <= _LONGEST_ENTRY
        sentences, entries = (first + np.flatnonzero(self._priors & kind) for kind in (~short, short))
        return np.concatenate([own, sentences]), np.repeat(entries, _ENTRY_WEIGHT)

    def blocks(self) -> Iterator[tuple[Array, Array]]:
        """The input in parts of bounded size: each one's usable rows, and which of its lines those are."""
        sizes = self._pairs.lengths(slice(0, len(self.usable))).prod(axis=0) * self.usable
        blocks = chunks(sizes, _BLOCK_CELLS)
        self._progress.expect(len(blocks))
        for block in blocks:
            yield block.start + np.flatnonzero(self.usable[block]), self.usable[block]
            self._progress.advance()

    def note_unlinked(self, linked: Array) -> None:
        """So that no empty line goes unexplained."""
        self._note("found too little evidence for any link in {}", self.usable & ~linked, self._name)

    def note_beyond_fertility(self, directions: Sequence[int]) -> None:
        lengths = self._pairs.lengths(slice(0, len(self.usable)))
        within = np.all([within_limits(lengths[side], lengths[1 - side]) for side in directions], axis=0)
        message = "kept the HMM's links for {} too long or uneven for Models 3 to 5"
        self._note(message, self.usable & ~within, self._name)

    def _read_prior(self, text: Text) -> Array:
        return _some(self._read(text, None), name_of(text))

    def _read(self, source: Text, target: Text | None) -> Array:
        """Which of the new pairs can be aligned."""
        lengths = self._pairs.lengths(self._pairs.read(source, target, self._progress))
        empty = lengths.min(axis=0) == 0
        long = (lengths.max(axis=0) > LONGEST_SENTENCE) & ~empty
        self._note("skipped {} with an empty side", empty, name_of(source))
        self._note(f"skipped {{}} with more than {LONGEST_SENTENCE:,} tokens", long, name_of(source))
        return ~(empty | long)

    def _note(self, message: str, found: Array, name: str) -> None:
        if count := np.count_nonzero(found):
            counted = message.format("1 pair" if count == 1 else f"{count:,} pairs")
            self._progress.note(f"{counted} (first at {name}, line {found.argmax() + 1})")


def _some(usable: Array, name: str) -> Array:
    if not usable.any():
        raise DragomanError("no pair can be learnt from; give tokenised sentences in both languages", name)
    return usable
