"""One phrase table from two that meet in a pivot language (Utiyama and Isahara 2007; Wu and Wang 2007).

A path is a row of the first table, and a row of the second that translates its pivot phrase. Each table
has only so many rows for a phrase, so the paths grow with the first table however common a pivot phrase is.
"""

from functools import partial
from typing import NamedTuple

import numpy as np

from dragoman.engines.phrase.scoring import KEPT_TRANSLATIONS, best_translations
from dragoman.engines.phrase.table import SCORES, PhraseTable, first_rows
from dragoman.kernels.hashing import (
    ABSENT,
    Numbering,
    distinct,
    hash_rows,
    hash_table_rows,
    look_up,
    pair_keys,
)
from dragoman.kernels.ragged import Array, GrowingArray, Ragged, heaviest, places_in_rows
from dragoman.kernels.workers import Workers, chunks
from dragoman.search.options import JUMP, LINKED_WORDS, MONOTONE, ORIENTATIONS, SWAP

_DIRECT, _RARITY, _TRUST = map(SCORES.index, ("p(target|source)", "rarity", "trust"))
_OF_TARGET, _OF_PAIR = 0, 2  # among a row's counts
_SHARD_PATHS = 200_000
_REORDERING_STEP = 1 / 8  # log-probabilities are rounded to it, so that rows can share them


class _Join(NamedTuple):
    first: PhraseTable
    second: PhraseTable
    phrases: Array  # where each source phrase's rows start in the first table, and its end
    onward: Array  # by row of the first table: where its pivot phrase's rows start in the second
    branches: Array  # and how many they are
    targets: Array  # by row of the second table: the number of its target phrase


class _Paths(NamedTuple):
    owners: Array  # source phrases, counted within the shard
    ins: Array  # rows of the first table
    outs: Array  # rows of the second
    links: Array


def triangulate(first: PhraseTable, second: PhraseTable, workers: Workers) -> PhraseTable:
    """Its rows point into the source words of the first table and the target words of the second."""
    join = _join(first, second)
    paths = np.diff(np.append(0, np.cumsum(join.branches))[join.phrases])
    rows, scores, reorderings = GrowingArray(), GrowingArray(), GrowingArray()
    known = Numbering()
    shards = chunks(paths, _SHARD_PATHS) or [slice(0, 0)]
    for own_rows, own_scores, own_reorderings in workers.map(partial(_combine, join), shards):
        numbers = own_rows["reordering"] = known.add(hash_table_rows(own_reorderings))
        used, examples = np.unique(numbers, return_index=True)
        reorderings.extend(own_reorderings[examples[used >= len(reorderings)]])
        rows.extend(own_rows)
        scores.extend(own_scores)
    words = first.source_words, second.target_words
    return PhraseTable.of(*words, rows.array(), scores.array(), reorderings.array(), KEPT_TRANSLATIONS)


def _join(first: PhraseTable, second: PhraseTable) -> _Join:
    starts, pivots = first_rows(second.rows), Numbering()
    pivots.add(_hashes(second.source_words, second.rows[starts], "source"))
    found = look_up(pivots.slots, _hashes(first.target_words, first.rows, "target"))
    edges = np.append(starts, len(second.rows))
    branches = np.where(found == ABSENT, 0, edges[found + 1] - edges[found])
    targets, _ = distinct(_hashes(second.target_words, second.rows, "target"))
    phrases = np.append(first_rows(first.rows), len(first.rows))
    return _Join(first, second, phrases, edges[found], branches, targets)


def _hashes(words: Array, rows: Array, side: str) -> Array:
    return hash_rows(Ragged.gather(words, rows[f"{side}_start"], rows[f"{side}_length"].astype(np.int64)))


def _paths(join: _Join, shard: slice) -> _Paths:
    """Those of some source phrases, without the paths on which no link leads through."""
    edges = join.phrases[shard.start : shard.stop + 1]
    rows = np.arange(edges[0], edges[-1])
    branches = join.branches[rows]
    owners = np.repeat(np.repeat(np.arange(len(edges) - 1), np.diff(edges)), branches)
    ins = np.repeat(rows, branches)
    outs = join.onward[ins] + places_in_rows(branches)
    links = _composed_links(join.first.rows["links"][ins], join.second.rows["links"][outs])
    through = np.flatnonzero(links)
    return _Paths(owners[through], ins[through], outs[through], links[through])


def _composed_links(ins: Array, outs: Array) -> Array:
    """A product of bit matrices. Carried words are linked one to one in both, and so in it."""
    links, each_line = np.zeros_like(ins), np.uint64(0x0101010101010101)
    for pivot in range(LINKED_WORDS):
        links |= (outs >> pivot & each_line) * (ins >> LINKED_WORDS * pivot & 0xFF)
    return links


def _combine(join: _Join, shard: slice) -> tuple[Array, Array, Array]:
    """The best rows of some source phrases, with the scores and the reordering of each."""
    paths = _paths(join, shard)
    pairs, firsts = distinct(pair_keys(paths.owners, join.targets[paths.outs]))
    ins, outs = join.first.rows.take(paths.ins), join.second.rows.take(paths.outs)
    products = _path_scores(join, paths)
    weights = np.exp(products[:, _DIRECT])
    # A path is attested no more often than the rarer of its two steps.
    counts = np.bincount(pairs, np.minimum(ins["counts"][:, _OF_PAIR], outs["counts"][:, _OF_PAIR]))
    moses = np.log(_sums(pairs, np.exp(products[:, :_RARITY]))).clip(max=0)  # lexical weights may pass 1
    trust = _means(pairs, products[:, _TRUST:], weights)
    scores = np.column_stack([moses, -1 / counts.clip(min=1), trust]).astype(np.float32)
    kept = best_translations(paths.owners[firsts], scores)
    likeliest = heaviest(pairs, weights, len(firsts))[kept]
    rows = _rows(ins.take(likeliest), outs.take(likeliest), paths.links[likeliest], counts[kept])
    orientations = _composed_orientations(
        join.first.reorderings[ins["reordering"]], join.second.reorderings[outs["reordering"]]
    )
    steps = np.rint(np.log(_means(pairs, orientations, weights)[kept]) / _REORDERING_STEP)
    return rows, scores[kept], (steps * _REORDERING_STEP).astype(np.float32)


def _rows(ins: Array, outs: Array, links: Array, counts: Array) -> Array:
    rows = ins.copy()
    rows["target_start"], rows["target_length"] = outs["target_start"], outs["target_length"]
    rows["counts"][:, _OF_TARGET], rows["counts"][:, _OF_PAIR] = outs["counts"][:, _OF_TARGET], counts
    rows["links"] = links
    return rows


def _path_scores(join: _Join, paths: _Paths) -> Array:
    """The sums of the two steps' logs. A table without a column for trust is trusted."""
    steps = join.first.scores.take(paths.ins, axis=0), join.second.scores.take(paths.outs, axis=0)
    scores = np.zeros((len(paths.ins), max(step.shape[1] for step in steps)))
    for step in steps:
        scores[:, : step.shape[1]] += step
    return scores


def _composed_orientations(ins: Array, outs: Array) -> Array:
    """Probabilities, from the steps' logs. Two swaps undo each other, and nothing undoes a jump."""
    one, other = (np.exp(step, dtype=np.float64).reshape(-1, ORIENTATIONS) for step in (ins, outs))
    both = np.empty_like(one)
    both[:, MONOTONE] = one[:, MONOTONE] * other[:, MONOTONE] + one[:, SWAP] * other[:, SWAP]
    both[:, SWAP] = one[:, MONOTONE] * other[:, SWAP] + one[:, SWAP] * other[:, MONOTONE]
    both[:, JUMP] = one[:, JUMP] + other[:, JUMP] - one[:, JUMP] * other[:, JUMP]
    return both.reshape(ins.shape)


def _sums(pairs: Array, values: Array) -> Array:
    """By pair: of each column, over its paths."""
    sums = np.empty((pairs.max(initial=-1) + 1, values.shape[1]))
    for column in range(values.shape[1]):
        sums[:, column] = np.bincount(pairs, values[:, column])
    return sums


def _means(pairs: Array, values: Array, weights: Array) -> Array:
    return _sums(pairs, values * (weights / np.bincount(pairs, weights)[pairs])[:, None])
