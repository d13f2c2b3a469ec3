"""The default lexical model: one set of counts for both directions, smoothed through stems and spelling.

A cell counts by the product of its two posteriors (Liang, Taskar and Klein 2006). A pair's count then
loses the share that one occurrence gave it, so that no link is evidence for itself. What is left backs
off from words to their stems, and from stems to how alike the two words are spelt.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from dragoman.align.words.components import LEAST_PROBABILITY, Lexical, Posteriors
from dragoman.align.words.grid import Bitext, Grids, add_counts, classify, word_keys, word_pair_keys
from dragoman.align.words.spelling import compare, spellings
from dragoman.kernels.hashing import distinct, pair_keys
from dragoman.kernels.jit import kernel
from dragoman.kernels.ragged import Array
from dragoman.kernels.workers import Workers

_STEM_LETTERS = 4
_WORD_PRIOR, _STEM_PRIOR = 10.0, 3.0  # how many counts the level below is worth
_SPELLING_BOOST = 100
_SHARPNESS = np.float32(1.15)  # makes up for the smoothing, which flattens emissions against positions
_FEW_WORDS = 1000  # a corpus this small gets half the caution, as it has no evidence to spare
_NEGLIGIBLE = 1e-4
_CHUNK_PAIRS = 1 << 18


class _Facing(NamedTuple):
    """One direction's numbers for each word."""

    word_scales: Array  # by given word: one over its count plus the prior
    stem_scales: Array  # the same, of its stem
    shares: Array  # by emitted word: its share of its stem
    base: float
    caution: float


class Agreement(Lexical):
    LEAST_SAVED = 0

    def __init__(self, bitext: Bitext, directions: Sequence[int]) -> None:
        self._bitext = bitext
        stemmed = [classify([word[:_STEM_LETTERS] for word in side.types]) for side in bitext.sides]
        self._stem_types, self._stems = zip(*stemmed, strict=True)
        self._stem_pairs, self._stem_examples = distinct(pair_keys(*self._pair_stems(slice(None))))
        self._likeness = np.zeros(len(self._stem_pairs), np.float32)
        compare(
            spellings(bitext.sides[0].types),
            spellings(bitext.sides[1].types),
            *bitext.pair_words,
            self._likeness,
        )
        self.values = {"sizes": np.array([len(side.types) for side in bitext.sides], np.float32)}
        size = len(bitext.sides[0].words.values)
        self.values["caution"] = np.array([size / (size + _FEW_WORDS)], np.float32)
        self.values["word pairs"] = np.zeros(len(self._stem_pairs), np.float32)
        self.values["stem pairs"] = np.zeros(len(self._stem_examples), np.float32)
        for side, (words, types) in enumerate(bitext.sides):
            self._set_by_word("occurrences", side, np.bincount(words.values, minlength=len(types)))
            self._set_by_word("links", side, np.zeros(len(types)))
            self.values[f"word nulls {side}"] = np.zeros(len(types), np.float32)
        self.values["null totals"] = np.zeros(2, np.float32)
        self._counts, self._squares = np.zeros((2, len(self._stem_pairs)), np.float32)
        self._nulls = [np.zeros(len(side.types)) for side in bitext.sides]

    def keys(self, name: str) -> Array:
        level, *rest = name.split()
        if level not in ("word", "stem"):
            return super().keys(name)
        types = [side.types for side in self._bitext.sides] if level == "word" else self._stem_types
        if rest != ["pairs"]:
            return word_keys(types[int(rest[-1])])
        source, target = self._bitext.pair_words if level == "word" else self._pair_stems(self._stem_examples)
        return word_pair_keys(word_keys(types[0])[source], word_keys(types[1])[target])

    def unseen(self, name: str) -> Array:
        return np.zeros_like(self.values[name])

    def emissions(self, workers: Workers) -> dict[int, tuple[Array, Array]]:
        values, words, facings = self.values, self._bitext.pair_words, [self._facing(side) for side in (0, 1)]
        tables = np.empty((2, len(self._likeness)), np.float32)

        def fill(start: int) -> None:
            run = slice(start, start + _CHUNK_PAIRS)
            counts = values["word pairs"][run], values["stem pairs"].take(self._stem_pairs[run])
            for side, table in enumerate(tables[:, run]):
                _smooth(
                    facings[side], words[side][run], words[1 - side][run], *counts, self._likeness[run], table
                )
                np.maximum(table**_SHARPNESS, LEAST_PROBABILITY, out=table)

        Workers(workers.threads).run(fill, range(0, len(self._likeness), _CHUNK_PAIRS))
        nulls = [
            (values[f"word nulls {s}"] + 1 / values["sizes"][s]) / (values["null totals"][s] + 1)
            for s in (0, 1)
        ]
        return {
            side: (tables[side], np.maximum(nulls[1 - side] ** _SHARPNESS, LEAST_PROBABILITY))
            for side in (0, 1)
        }

    def digest(self, cells: Array, posteriors: dict[int, Posteriors]) -> tuple[Array, Array]:
        agreed = posteriors[0].cells * posteriors[1].cells
        kept = np.flatnonzero(agreed > _NEGLIGIBLE)
        return cells.take(kept), agreed.take(kept)

    def collect(self, grids: Grids, digested: tuple[Array, Array], posteriors: dict[int, Posteriors]) -> None:
        pairs, agreed = digested
        add_counts(pairs, agreed, self._counts)
        add_counts(pairs, agreed * agreed, self._squares)
        for direction, beliefs in posteriors.items():
            add_counts(grids.facing(direction).emitted.values, beliefs.nulls, self._nulls[1 - direction])

    def maximise(self) -> None:
        of_stems = np.zeros((2, len(self._stem_examples)), np.float32)
        add_counts(self._stem_pairs, self._counts, of_stems[0])
        add_counts(self._stem_pairs, self._squares, of_stems[1])
        self.values["stem pairs"] = _from_others(of_stems[0], of_stems[1] * self.values["caution"])
        self.values["word pairs"] = _from_others(self._counts, self._squares * self.values["caution"])
        for side, nulls in enumerate(self._nulls):
            links = np.zeros(len(nulls))
            add_counts(self._bitext.pair_words[side], self._counts, links)
            self._set_by_word("links", side, links)
            self.values[f"word nulls {side}"], self.values["null totals"][side] = (
                nulls.astype(np.float32),
                nulls.sum(),
            )
            nulls[:] = 0
        self._counts[:] = self._squares[:] = 0

    def _pair_stems(self, pairs: slice | Array) -> tuple[Array, Array]:
        source, target = (
            stems[words[pairs]] for stems, words in zip(self._stems, self._bitext.pair_words, strict=True)
        )
        return source, target

    def _set_by_word(self, name: str, side: int, amounts: Array) -> None:
        self.values[f"word {name} {side}"] = amounts.astype(np.float32)
        self.values[f"stem {name} {side}"] = np.bincount(self._stems[side], amounts).astype(np.float32)

    def _facing(self, side: int) -> _Facing:
        caution = float(self.values["caution"][0])

        def occurrences(level: str, of_side: int) -> Array:
            return np.maximum(self.values[f"{level} occurrences {of_side}"], 1)

        def scales(level: str, prior: float) -> Array:
            return 1 / (
                self.values[f"{level} links {side}"] * (1 - caution / occurrences(level, side))
                + caution * prior
            )

        shares = occurrences("word", 1 - side) / occurrences("stem", 1 - side)[self._stems[1 - side]]
        base = 1 / float(self.values["sizes"][1 - side])
        return _Facing(
            scales("word", _WORD_PRIOR), scales("stem", _STEM_PRIOR)[self._stems[side]], shares, base, caution
        )


def _from_others(counts: Array, squares: Array) -> Array:
    """A count without the share of the occurrence that asks: on average, its squares over itself."""
    return np.maximum(counts - squares / (counts + np.float32(1e-9)), 0)


@kernel
def _smooth(
    facing: _Facing, given: Array, emitted: Array, words: Array, stems: Array, likeness: Array, table: Array
) -> None:
    word_prior, stem_prior = facing.caution * _WORD_PRIOR, facing.caution * _STEM_PRIOR
    for pair in range(len(table)):
        spelt = facing.base * (1 + _SPELLING_BOOST * likeness[pair] ** 4)
        stemmed = (stems[pair] * facing.shares[emitted[pair]] + stem_prior * spelt) * facing.stem_scales[
            given[pair]
        ]
        table[pair] = (words[pair] + word_prior * stemmed) * facing.word_scales[given[pair]]
