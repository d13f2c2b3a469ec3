"""Cuts a dev set from the training data, by a hash of the text, so that it survives reordering."""

from collections.abc import Iterable, Mapping

import numpy as np

from dragoman.corpus.columns import Column
from dragoman.kernels.hashing import EMPTY_HASH, distinct, extend_hash
from dragoman.kernels.jit import kernel
from dragoman.kernels.ragged import Array, Ragged, row

LARGEST_CUT = 1000
_LARGEST_SHARE = 20  # one unit in this many
_MOST_TWINS = 3  # a segment that recurs more often is worth more to the engines than to the tuner


def cut_dev_set(
    columns: Mapping[str, Column], pairs: Iterable[tuple[str, str]], units: int, fewest: int
) -> tuple[Array, Array]:
    """By unit: whether it is in the dev set, and whether it is kept from training in every language.

    Units that differ from a dev unit only in digits, punctuation and case, in any language, are kept out too.
    """
    outlines = {language: _outlines(column.texts) for language, column in columns.items()}
    ranks, eligible = np.zeros(units, np.uint64), np.ones(units, np.bool_)
    # The fullest language ranks a unit, so that adding a language changes little.
    for language in sorted(columns, key=lambda name: (len(columns[name].units), name == "en", name)):
        here, twins = columns[language].units, distinct(outlines[language])[0]
        ranks[here] = outlines[language]
        eligible[here] &= (np.bincount(twins)[twins] <= _MOST_TWINS) | (outlines[language] == EMPTY_HASH)
    eligible &= ranks != EMPTY_HASH
    chosen = np.zeros(units, np.bool_)
    for source, target in pairs:
        shared = np.intersect1d(columns[source].units, columns[target].units, assume_unique=True)
        shared = shared[eligible[shared]]
        shared = shared[np.unique(ranks[shared], return_index=True)[1]]
        size = min(len(shared) // _LARGEST_SHARE, LARGEST_CUT)
        chosen[shared[: size if size >= fewest else 0]] = True
    withheld = chosen.copy()
    for language, column in columns.items():
        taken = outlines[language][chosen[column.units]]
        withheld[column.units] |= np.isin(outlines[language], taken[taken != EMPTY_HASH])
    return chosen, withheld


def _outlines(texts: Ragged) -> Array:
    hashes = np.empty(texts.rows, np.uint64)
    _hash_letters(texts, hashes)
    return hashes


@kernel
def _hash_letters(texts: Ragged, hashes: Array) -> None:
    for number in range(len(hashes)):
        outline = EMPTY_HASH
        for byte in row(texts, number):
            if byte >= 0x80 or ord("a") <= byte | 0x20 <= ord("z"):
                outline = extend_hash(outline, byte if byte >= 0x80 else byte | 0x20)
        hashes[number] = outline
