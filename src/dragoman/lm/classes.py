"""Word classes by the exchange algorithm (Kneser and Ney 1993), and language models over them."""

import math
from typing import NamedTuple

import numpy as np

from dragoman.kernels.hashing import distinct, pair_keys
from dragoman.kernels.jit import inline, kernel
from dragoman.kernels.ragged import Array, Ragged, group, row
from dragoman.lm.automaton import LanguageModel
from dragoman.lm.kneser_ney import Pruning, estimate, with_markers
from dragoman.progress import Progress
from dragoman.text.vocabulary import SPECIAL_WORDS

_PASSES = 4
_RARE = 3  # a word seen less often is classed together with those that end as it does
_FIXED = len(SPECIAL_WORDS)  # these words are classes of their own
_TABULATED = 1 << 12


class _Neighbours(NamedTuple):
    """The words on one side of each word."""

    words: Ragged
    counts: Array


class _Clustering(NamedTuple):
    classes: Array  # by word
    sizes: Array  # by class: its tokens
    bigrams: (
        Array  # [side, class on that side, class]: the counts both ways round, so that rows are contiguous
    )
    entropy_terms: Array  # n log n


def class_model(
    sentences: Ragged, of_word: Array, order: int, progress: Progress, pruning: Pruning | None = None
) -> LanguageModel:
    """Scores the sequence of the words' classes, which carries agreement over to words that are rare."""
    text = sentences.with_values(of_word[sentences.values])
    lm = LanguageModel.compile(estimate(text, of_word.max() + 1, order, progress, pruning, quiet=True))
    return lm._replace(tokens=lm.tokens[of_word])


def word_classes(sentences: Ragged, words: list[str], classes: int = 150) -> Array:
    """Each word's class, chosen to make the text likely under a bigram model of classes."""
    text = with_markers(sentences).values
    rare = np.bincount(text, minlength=len(words)) < _RARE
    rare[:_FIXED] = False
    stand_ins: dict[object, int] = {}
    shapes = (
        ((word[0].isupper(), word[-2:]) if few else word)
        for word, few in zip(words, rare.tolist(), strict=True)
    )
    merged = np.array([stand_ins.setdefault(shape, len(stand_ins)) for shape in shapes], np.int32)
    return _cluster(merged[text], len(stand_ins), classes + _FIXED)[merged]


def _cluster(text: Array, words: int, classes: int) -> Array:
    pairs, firsts = distinct(pair_keys(text[:-1], text[1:]))
    sides, counts = (text[firsts], text[firsts + 1]), np.bincount(pairs)
    frequencies = np.bincount(text, minlength=words)
    movable = _FIXED + np.argsort(-frequencies[_FIXED:], kind="stable")
    assigned = np.arange(words, dtype=np.int32)
    assigned[movable] = _FIXED + np.arange(len(movable)) % (classes - _FIXED)
    bigrams = np.zeros((2, classes, classes), np.int64)
    np.add.at(bigrams[0], (assigned[sides[0]], assigned[sides[1]]), counts)
    bigrams[1] = bigrams[0].T
    small = np.arange(_TABULATED)
    sizes = np.bincount(assigned, frequencies, classes).astype(np.int64)
    clustering = _Clustering(assigned, sizes, bigrams, small * np.log(np.maximum(small, 1)))
    before, after = (
        _Neighbours(entries.with_values(sides[side][entries.values]), counts[entries.values])
        for side, entries in enumerate(group(own, words) for own in sides[::-1])
    )
    for _ in range(_PASSES):
        _exchange(
            clustering,
            (before, after),
            movable,
            frequencies,
            np.zeros((2, classes), np.int64),
            np.empty(classes),
        )
    return assigned


@inline
def _growth(clustering: _Clustering, count: int, added: int) -> float:
    """How n log n changes."""
    total = count + added
    if total < _TABULATED:
        return clustering.entropy_terms[total] - clustering.entropy_terms[count]
    return total * math.log(total) - count * math.log(max(count, 1))


@inline
def _shift(clustering: _Clustering, own: int, beside: Array, repeats: int, frequency: int, sign: int) -> None:
    """Adds a word to a class, or takes it out."""
    clustering.sizes[own] += sign * frequency
    for side in range(2):
        clustering.bigrams[side, own, own] += sign * repeats
        for other in range(len(clustering.sizes)):
            if beside[side, other]:
                clustering.bigrams[side, other, own] += sign * beside[side, other]
                clustering.bigrams[1 - side, own, other] += sign * beside[side, other]


@inline
def _best_class(clustering: _Clustering, beside: Array, frequency: int, gains: Array) -> int:
    for own in range(_FIXED, len(gains)):
        gains[own] = -2 * _growth(clustering, clustering.sizes[own], frequency)
    for side in range(2):
        for other in range(len(gains)):
            for own in range(_FIXED, len(gains) if beside[side, other] else 0):
                gains[own] += _growth(clustering, clustering.bigrams[side, other, own], beside[side, other])
    best = _FIXED
    for own in range(_FIXED, len(gains)):
        best = own if gains[own] > gains[best] else best
    return best


@kernel
def _exchange(
    clustering: _Clustering,
    sides: tuple[_Neighbours, _Neighbours],
    words: Array,
    frequencies: Array,
    beside: Array,
    gains: Array,
) -> None:
    """Moves each word to the class that suits its neighbours' classes best."""
    for word in words:
        beside[:], repeats = 0, 0
        for side in range(2):
            for place, other in enumerate(row(sides[side].words, word)):
                count = sides[side].counts[sides[side].words.offsets[word] + place]
                if other == word:
                    repeats = count
                else:
                    beside[side, clustering.classes[other]] += count
        _shift(clustering, clustering.classes[word], beside, repeats, frequencies[word], -1)
        clustering.classes[word] = _best_class(clustering, beside, frequencies[word], gains)
        _shift(clustering, clustering.classes[word], beside, repeats, frequencies[word], 1)
