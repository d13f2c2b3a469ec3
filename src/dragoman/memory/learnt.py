"""One pair's corrections, as holdings of the memory."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from dragoman.kernels.hashing import pair_keys
from dragoman.kernels.ragged import Array, Ragged, places_in_rows
from dragoman.memory.corrections import Correction
from dragoman.memory.holdings import Entry
from dragoman.memory.keys import Keys
from dragoman.memory.matches import Context
from dragoman.memory.shelf import Postings, Shelf

_MOST_RECENT = 256  # corrections on the small shelf, which is made again for each new one
_USES = 3  # the latest of a word or two
_DECAY = 0.4  # from each of those to the one before
_HEAD = 4  # 32-bit numbers before the words, in a stored row


class Learnt(NamedTuple):
    corrections: Sequence[Correction]
    keys: Keys
    shelf: Shelf
    by_gram: Postings
    usable: Array

    @classmethod
    def of(cls, corrections: Sequence[Correction], keys: Keys) -> Self:
        usable = np.ones(len(corrections), np.bool_)
        return cls(corrections, keys, Shelf.of(keys), Postings.of(_grams(keys.words)), usable)

    def entries(self, rows: Array) -> list[Entry]:
        return [
            Entry(own.source, own.target, own.origin, own.date, Context(own.key, own.before), own.number)
            for own in map(self.corrections.__getitem__, rows.tolist())
        ]


def extended(parts: Sequence[Learnt], added: Sequence[tuple[Correction, bytes]]) -> list[Learnt]:
    """A large shelf of the older ones, and a small one of the rest."""
    size = len(added) + sum(len(part.corrections) for part in parts[1:])
    stay = 0 if size > _MOST_RECENT or (parts and len(parts[0].corrections) < _MOST_RECENT) else 1
    corrections = [*(own for part in parts[stay:] for own in part.corrections), *(own for own, _ in added)]
    keys = Keys.concatenate(
        [*(part.keys for part in parts[stay:]), _unpacked([hashes for _, hashes in added])]
    )
    return [*parts[:stay], Learnt.of(corrections, keys)]


def related(parts: Sequence[Learnt], queries: Ragged, rarities: Array, most: Array) -> list[list[Correction]]:
    """For each query, those that last used its rarer words and pairs of words, the newest first."""
    grams, weights = _grams(queries), np.repeat(rarities, 2)
    weights[1::2] = (
        (rarities + np.roll(rarities, -1)) / 2 * (queries.row_numbers() == np.roll(queries.row_numbers(), -1))
    )
    weights[2 * queries.offsets[1:][queries.lengths > 0] - 1] = 0
    firsts = np.cumsum([0, *(len(part.corrections) for part in parts)])
    newer, columns = np.zeros(len(weights), np.int64), []
    for part, first in zip(parts[::-1], firsts[-2::-1], strict=True):
        uses = part.by_gram.latest(grams.values, (_USES - newer) * (weights > 0))
        own, ranks = (
            uses.row_numbers(),
            np.repeat(newer + uses.lengths - 1, uses.lengths) - places_in_rows(uses.lengths),
        )
        columns.append((own, ranks, uses.values + first))
        newer += uses.lengths
    gram, ranks, rows = map(np.concatenate, zip(*columns, strict=True))
    order = np.lexsort((ranks, gram))  # so that sums do not depend on how the shelves are divided
    pairs, numbers = np.unique(pair_keys(grams.row_numbers()[gram], rows)[order], return_inverse=True)
    merits, owners, rows = (
        np.bincount(numbers, (weights[gram] * _DECAY**ranks)[order]),
        (pairs >> 32).astype(np.int64),
        pairs.astype(np.int32),
    )
    order = np.lexsort((-rows, -merits, owners))
    kept = np.sort(order[places_in_rows(np.bincount(owners)) < most[owners]])[::-1]
    found: list[list[Correction]] = [[] for _ in most]
    for owner, row, part in zip(
        owners[kept].tolist(),
        rows[kept].tolist(),
        firsts.searchsorted(rows[kept], "right").tolist(),
        strict=True,
    ):
        found[owner].append(parts[part - 1].corrections[row - firsts[part - 1]])
    return found


def packed(keys: Keys) -> list[bytes]:
    """For each segment: the hashes of its text and its shape, then of its words, little-endian."""
    heads = np.column_stack([keys.texts, keys.shapes]).astype("<u8")
    return [
        head.tobytes() + np.array(words, "<u4").tobytes()
        for head, words in zip(heads, keys.words.lists(), strict=True)
    ]


def _unpacked(rows: Sequence[bytes]) -> Keys:
    values = np.frombuffer(b"".join(rows), "<u4").astype(np.uint32)
    stored = Ragged.from_lengths(values, np.fromiter(map(len, rows), np.int64, len(rows)) // 4)
    in_head = places_in_rows(stored.lengths) < _HEAD
    texts, shapes = values[in_head].astype("<u4").view("<u8").reshape(-1, 2).T
    return Keys(stored.where(~in_head), texts, shapes)


def _grams(words: Ragged) -> Ragged:
    """Each word, and then the word with the next."""
    following = np.roll(words.values, -1)
    following[words.offsets[1:][words.lengths > 0] - 1] = 0
    both = np.column_stack([words.values, words.values * np.uint32(0x9E3779B1) + following + np.uint32(1)])
    return Ragged(both.ravel(), 2 * words.offsets)
