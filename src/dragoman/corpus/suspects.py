"""Which sentence pairs are not translations, judged by the rest of their own corpus.

Both tests take the pairs in their original order, none with an empty side.
"""

import numpy as np

from dragoman.align.words.alignments import Alignments
from dragoman.align.words.grid import Side, classify
from dragoman.kernels.hashing import hash_rows
from dragoman.kernels.ragged import Array, Ragged

_FEWEST_WORDS = 3  # shorter copies are mostly names and labels
_PROSE_SHARE = 0.6  # of the tokens are words; code and formulas have more symbols
_COMMON, _FEWEST_COPIES = 0.03, 20  # a share of the pairs, and their number
_LOPSIDED = 10  # a word belongs to one language if it is this many times as common there

_FEWEST_PAIRS = 100  # below this the aligner has learnt too little to judge
_FEWEST_TOKENS = 8  # on both sides together
_SPREADS, _SPREADS_IN_RUN = 2.0, 1.0  # how far below the median a pair must fall
_LINKED, _LINKED_IN_RUN = 0.5, 0.8  # of the median share of linked words
_WINDOW, _RUN = 9, 5  # a run is so many doubtful pairs among so many neighbours


def untranslated(source: Side, target: Side) -> Array:
    """By pair: whether both sides have the same letters, and those are prose in one of the two languages.

    Labels are often rightly the same, so they count only in a corpus where copied prose is common.
    """
    sides = source, target
    letters = [["".join(filter(str.isalpha, word.casefold())) for word in side.types] for side in sides]
    copies = _copies(sides, [Ragged.from_strings(spellings) for spellings in letters])
    found, labels = np.zeros((2, source.words.rows), np.bool_)
    if not len(copies):
        return found
    types, classes = classify([*letters[0], *letters[1]])
    shared = np.split(classes, [len(source.types)])
    copied = [side.words.take(copies) for side in sides]
    uses = [  # by word of either language, outside the copies
        np.bincount(numbers, _counts(side.words, len(numbers)) - _counts(own, len(numbers)), len(types))
        for side, own, numbers in zip(sides, copied, shared, strict=True)
    ]
    for at, (side, own, numbers) in enumerate(zip(sides, copied, shared, strict=True)):
        is_word = lettered(side)
        native = is_word & (uses[at] > _LOPSIDED * uses[1 - at])[numbers]
        plain = native & np.array([word == word.lower() for word in side.types])  # names have capitals
        words, natives, plains = (totals(own, kind) for kind in (is_word, native, plain))
        prose = (words >= _FEWEST_WORDS) & (words >= _PROSE_SHARE * own.lengths)
        labels[copies] |= 2 * natives > words
        found[copies] |= (2 * natives > words) & prose & (plains >= 2)
    return labels if found.sum() > max(_COMMON * len(found), _FEWEST_COPIES) else found


def misaligned(alignments: Alignments, source: Ragged, target: Ragged) -> Array:
    """By pair: whether one side is no help in predicting the other, and few of their words are linked.

    Less evidence will do among doubtful neighbours, since one lost line shifts all that follow it.
    """
    tokens = source.lengths + target.lengths
    judged = np.flatnonzero(tokens >= _FEWEST_TOKENS)
    found = np.zeros(source.rows, np.bool_)
    if len(judged) < _FEWEST_PAIRS:
        return found
    # How much likelier a word is given the other side than by its frequency alone, in nats.
    gain = (alignments.scores + (_surprise(source) + _surprise(target)) / 2)[judged]
    links = alignments.links
    linked = (np.bincount(links.row_numbers(), links.values["score"], links.rows) / tokens)[judged]
    # The better half gives the spread, as noise stretches the other.
    usual, good = np.quantile(gain, [0.5, 0.84])

    def weak(spreads: float, share: float) -> Array:
        return (gain < min(0, usual - spreads * (good - usual))) & (linked < share * np.median(linked))

    doubtful = weak(_SPREADS_IN_RUN, _LINKED_IN_RUN)
    in_run = np.convolve(doubtful, np.ones(_WINDOW), "same") >= _RUN
    found[judged] = weak(_SPREADS, _LINKED) | (doubtful & in_run)
    return found


def lettered(side: Side) -> Array:
    """By word: whether it is one, and not a mark, a number or a key such as <x>."""
    return np.array([word[:1].isalpha() for word in side.types], np.bool_)


def totals(sentences: Ragged, by_word: Array) -> Array:
    return sentences.with_values(by_word[sentences.values]).sums()


def _copies(sides: tuple[Side, Side], letters: list[Ragged]) -> Array:
    """The pairs whose sides spell the same, wherever each language's tokeniser cuts them."""
    sizes = [
        totals(side.words, own.lengths.astype(np.int32)) for side, own in zip(sides, letters, strict=True)
    ]
    rows, hashes = np.flatnonzero(sizes[0] == sizes[1]), []
    for side, own in zip(sides, letters, strict=True):
        spelt = own.take(side.words.take(rows).values).values
        hashes.append(hash_rows(Ragged.from_lengths(spelt, sizes[0][rows])))
    return rows[hashes[0] == hashes[1]]


def _counts(sentences: Ragged, words: int = 0) -> Array:
    return np.bincount(sentences.values, minlength=words)


def _surprise(sentences: Ragged) -> Array:
    """By sentence: the mean negative log-frequency of its words."""
    by_word = np.log(len(sentences.values) / _counts(sentences).clip(1), dtype=np.float32)
    return totals(sentences, by_word) / sentences.lengths
