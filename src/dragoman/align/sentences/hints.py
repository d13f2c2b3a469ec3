"""Pairs of words that may translate each other, before anything is aligned."""

import re
from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from dragoman.align.sentences.sides import Vocabulary
from dragoman.align.sentences.stems import stems_of
from dragoman.align.words.spelling import compare, spellings
from dragoman.kernels.ragged import Array, Ragged, group

_SOUNDS = str.maketrans("kqzwyj", "ccsvii")
_DIGRAPHS = re.compile(r"(?<=[tcks])h|(.)(?=\1)")
_CONSONANTS = str.maketrans("bvdgcxm", "pftsssn", "aeiouh")
_CLOSE, _LOOSE = 0.8, 0.62  # shares of letters in common
_MOST_RIVALS = 200  # words with the same consonants


class Translation(NamedTuple):
    """A word or a term, and what it is known to mean."""

    source: str
    target: str
    probability: float = 1.0


class Kind(IntEnum):
    """Why two words are paired. How far each reason holds is learnt from the text."""

    NUMBER = 0
    MARK = 1
    SHORT = 2
    SAME = 3
    CLOSE = 4
    LOOSE = 5
    KNOWN = 6


class Hints(NamedTuple):
    sources: Array
    targets: Array
    kinds: Array
    weights: Array


def hints_of(source: Vocabulary, target: Vocabulary, known: Sequence[Translation]) -> Hints:
    """Where a pair comes twice, the first counts."""
    parts = [_identical(source, target), _known(source, target, known), _alike(source, target)]
    return Hints(*map(np.concatenate, zip(*parts, strict=True)))


def _pairs_within(first: Ragged, second: Ragged) -> tuple[Array, Array]:
    """Each value of a row of `first` with each value of that row of `second`."""
    partners = second.take(first.row_numbers())
    return np.repeat(first.values, partners.lengths), partners.values


def _identical(source: Vocabulary, target: Vocabulary) -> Hints:
    shared = [stem for stem in source.numbers if stem in target.numbers]
    ours, theirs = (np.array([side.numbers[stem] for stem in shared], np.int32) for side in (source, target))
    return Hints(ours, theirs, np.array([_kind(stem) for stem in shared], np.int64), np.ones(len(shared)))


def _kind(stem: str) -> Kind:
    if stem.isalpha():
        return Kind.SHORT if len(stem) < 4 and stem.isascii() else Kind.SAME
    return Kind.NUMBER if stem.isdigit() else Kind.MARK


def _known(source: Vocabulary, target: Vocabulary, known: Sequence[Translation]) -> Hints:
    ours = _in_vocabulary([entry.source for entry in known], source)
    theirs = _in_vocabulary([entry.target for entry in known], target)
    sizes = np.maximum(ours.lengths, theirs.lengths).clip(1)
    shares = np.array([entry.probability for entry in known]) / sizes
    sources, targets = _pairs_within(ours, theirs)
    weights = np.repeat(shares, ours.lengths * theirs.lengths)
    order = np.argsort(-weights, kind="stable")
    order = order[(sources[order] >= 0) & (targets[order] >= 0)]
    return Hints(sources[order], targets[order], np.full(len(order), Kind.KNOWN), weights[order])


def _in_vocabulary(terms: list[str], vocabulary: Vocabulary) -> Ragged:
    stems = stems_of(terms)
    numbers = np.array([vocabulary.numbers.get(stem, -1) for stem in stems.numbers], np.int32)
    return stems.words.with_values(numbers[stems.words.values])


def _alike(source: Vocabulary, target: Vocabulary) -> Hints:
    """Only words that begin with like consonants are compared."""
    sounds = [_sounds(side.spellings) for side in (source, target)]
    keys = np.array([word.translate(_CONSONANTS)[:3] for side in sounds for word in side], "U3")
    names, labels = np.unique(keys, return_inverse=True)
    ours, theirs = (group(part, len(names)) for part in np.split(labels, [len(sounds[0])]))
    telling = np.flatnonzero(
        np.strings.isalpha(names) & (np.minimum(ours.lengths, theirs.lengths) <= _MOST_RIVALS)
    )
    sources, targets = _pairs_within(ours.take(telling), theirs.take(telling))
    likeness = np.zeros(len(sources), np.float32)
    compare(spellings(sounds[0]), spellings(sounds[1]), sources, targets, likeness)
    kept = likeness >= _LOOSE
    kinds = np.where(likeness[kept] >= _CLOSE, Kind.CLOSE, Kind.LOOSE)
    return Hints(sources[kept], targets[kept], kinds, np.ones(len(kinds)))


def _sounds(words: list[str]) -> list[str]:
    """Spelling without the commonest differences between languages."""
    text = " ".join(word.replace(" ", "") or "-" for word in words)
    return _DIGRAPHS.sub("", text.replace("ph", "f").translate(_SOUNDS)).split()
