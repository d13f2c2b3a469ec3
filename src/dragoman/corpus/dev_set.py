"""Cuts dev and test sets from the training data, by a hash of the text, so that they survive reordering."""

from collections.abc import Iterable, Mapping

import numpy as np

from dragoman.corpus.columns import Column, filled
from dragoman.kernels.hashing import EMPTY_HASH, distinct, extend_hash
from dragoman.kernels.jit import kernel
from dragoman.kernels.ragged import Array, Ragged, row

PARTS = ("train", "dev", "test")
LARGEST_CUT = 1000
_LARGEST_SHARE = 20  # one unit in this many
_MOST_TWINS = 3  # a segment that recurs more often is worth more to the engines than to the tuner


def cut_dev_set(
    columns: Mapping[str, Column], pairs: Iterable[tuple[str, str]], units: int, fewest: int
) -> tuple[Array, Array]:
    """By unit: whether it is in the dev set, and whether it is kept from training in every language.

    Units that differ from a dev unit only in digits, punctuation and case, in any language, are kept out too.
    """
    _, ranks, eligible = _ranked(columns, units)
    chosen = np.zeros(units, np.bool_)
    for source, target in pairs:
        shared = np.intersect1d(columns[source].units, columns[target].units, assume_unique=True)
        shared = shared[eligible[shared]]
        shared = shared[np.unique(ranks[shared], return_index=True)[1]]
        size = usual_size(len(shared))
        chosen[shared[: size if size >= fewest else 0]] = True
    return chosen, np.logical_or.reduce([twins_of(column, chosen) for column in columns.values()])


def twins_of(column: Column, chosen: Array) -> Array:
    """By unit: whether it is chosen, or its text in this column has the letters of one that is."""
    outlines, found = _outlines(column.texts), chosen.copy()
    taken = outlines[chosen[column.units]]
    found[column.units] |= np.isin(outlines, taken[taken != EMPTY_HASH])
    return found


def split(columns: Mapping[str, Column], units: int, dev: int, test: int) -> Array:
    """By unit: its place in `PARTS`. Near-duplicates share a part, and no part is larger than asked."""
    outlines, ranks, eligible = _ranked(columns, units)
    eligible &= filled(columns.values(), units) >= min(2, len(columns))
    groups = _twin_groups(columns, outlines, units)
    sizes = np.bincount(groups, minlength=units)
    free = (sizes <= _MOST_TWINS) & (np.bincount(groups[~eligible], minlength=units) == 0)
    by_rank = groups[np.argsort(ranks)]
    order = by_rank[distinct(by_rank.astype(np.uint64))[1]]
    parts = np.zeros(units, np.uint8)
    # They start at opposite ends, so that the size of one does not change the other.
    for part, room, candidates in ((1, dev, order), (2, test, order[::-1])):
        for group in candidates[free[candidates] & (parts[candidates] == 0)]:
            if not room:
                break
            if sizes[group] <= room:
                parts[group], room = part, room - int(sizes[group])
    return parts[groups]


def usual_size(units: int) -> int:
    return min(units // _LARGEST_SHARE, LARGEST_CUT)


def fullest_last(columns: Mapping[str, Column]) -> list[str]:
    return sorted(columns, key=lambda name: (len(columns[name].units), name == "en", name))


def _ranked(columns: Mapping[str, Column], units: int) -> tuple[dict[str, Array], Array, Array]:
    """The outlines of each column's texts. Then by unit: its hash, and whether it may be held out."""
    outlines = {language: _outlines(column.texts) for language, column in columns.items()}
    ranks, eligible = np.zeros(units, np.uint64), np.ones(units, np.bool_)
    # The fullest language ranks a unit, so that adding a language changes little.
    for language in fullest_last(columns):
        here, twins = columns[language].units, distinct(outlines[language])[0]
        ranks[here] = outlines[language]
        eligible[here] &= (np.bincount(twins)[twins] <= _MOST_TWINS) | (outlines[language] == EMPTY_HASH)
    return outlines, ranks, eligible & (ranks != EMPTY_HASH)


def _twin_groups(columns: Mapping[str, Column], outlines: Mapping[str, Array], units: int) -> Array:
    """By unit: the first unit that a chain of near-duplicates, in any languages, joins it to."""
    ends = []
    for language, column in columns.items():
        lettered = outlines[language] != EMPTY_HASH
        here, (twins, firsts) = column.units[lettered], distinct(outlines[language][lettered])
        ends.append(np.stack([here, here[firsts[twins]]]))
    edges, groups = np.concatenate(ends, axis=1), np.arange(units)
    while (edges := edges[:, groups[edges[0]] != groups[edges[1]]]).size:
        np.minimum.at(groups, groups[edges].max(axis=0), groups[edges].min(axis=0))
        while (groups != groups[groups]).any():
            groups = groups[groups]
    return groups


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
