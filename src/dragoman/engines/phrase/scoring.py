"""Counts and scores phrase pairs into a table.

The corpus is cut into shards by a phrase's first word, so a shard holds every instance of its source
phrases and is finished on its own. A first round, from the target's side, counts the target phrases.
"""

from functools import partial
from typing import NamedTuple

import numpy as np

from dragoman.align.words.lexicon import Lexicon
from dragoman.engines.phrase.extraction import LONGEST, extract, weigh_evidence
from dragoman.engines.phrase.table import ROW, PhraseTable
from dragoman.kernels.hashing import distinct, hash_table_rows
from dragoman.kernels.ragged import Array, GrowingArray, group, places_in_rows
from dragoman.kernels.workers import Workers, chunks
from dragoman.search.options import LINKED_WORDS, ORIENTATIONS

KEPT_TRANSLATIONS = 30
_PLENTY = 1_000_000  # source tokens, from which on flimsy pairs no longer raise BLEU
_SHARD_TOKENS = 20_000
_REORDERING_SMOOTHING = 0.5


class _Shard(NamedTuple):
    rows: Array
    scores: Array
    reorderings: Array


def phrase_table(source: Array, target: Array, workers: Workers) -> PhraseTable:
    """From the two sides' `aligned_tokens`."""
    workers.progress.expect(2)
    target_counts = np.zeros((len(target), LONGEST), np.uint32)
    workers.run(partial(_count_phrases, target, source, target_counts), _shards(target))
    rows, scores, reorderings = GrowingArray(), GrowingArray(), GrowingArray()
    for shard in workers.map(partial(_score, source, target, target_counts), _shards(source)):
        shard.rows["reordering"] += len(reorderings)
        for whole, part in zip((rows, scores, reorderings), shard, strict=True):
            whole.extend(part)
    del target_counts
    words = source["word"].copy(), target["word"].copy()
    return PhraseTable.of(*words, rows.array(), scores.array(), reorderings.array(), KEPT_TRANSLATIONS)


def word_table(lexicon: Lexicon, source_carried: Array, target_carried: Array) -> PhraseTable:
    """The lexicon as phrases of one word. Only a carried word translates a carried one."""
    sources, targets, counts = lexicon
    rows = np.zeros(len(counts), ROW)
    rows["source_start"], rows["target_start"] = sources, targets
    rows["links"] = rows["source_length"] = rows["target_length"] = 1
    rows["counts"] = np.column_stack(
        [np.bincount(targets, counts)[targets], np.bincount(sources, counts)[sources], counts]
    )
    scores = _scores(
        rows["counts"], np.log(np.column_stack([lexicon.reversed().probabilities(), lexicon.probabilities()]))
    )
    linked = lexicon.linked()
    linked = linked[source_carried[sources[linked]] == target_carried[targets[linked]]]
    kept = linked[_best_translations(sources[linked], scores[linked])]
    words = np.arange(max(lexicon.sources.max(), lexicon.targets.max()) + 1, dtype=np.int32)
    return PhraseTable.of(
        words,
        words,
        rows[kept],
        scores[kept],
        _reordering(np.zeros((1, 2 * ORIENTATIONS))),
        KEPT_TRANSLATIONS,
    )


def _shards(tokens: Array) -> list[Array]:
    positions = group(tokens["word"].copy(), 0)
    return [positions.cut(words).values for words in chunks(positions.lengths, _SHARD_TOKENS)]


def _count_phrases(side: Array, other: Array, counts: Array, starts: Array) -> None:
    """Notes at each occurrence of a phrase how many instances the phrase has."""
    places, hashes, _ = extract(side, other, starts)
    phrases, _ = distinct(hashes)
    counts[places["source_start"], places["source_length"] - 1] = np.bincount(phrases)[phrases]


def _score(source: Array, target: Array, target_counts: Array, starts: Array) -> _Shard:
    places, source_hashes, pair_hashes = extract(source, target, starts)
    (phrases, phrase_firsts), (pairs, firsts) = distinct(source_hashes), distinct(pair_hashes)
    evidence = weigh_evidence(source, target, places, pairs, len(firsts))
    rows, examples, owners = np.empty(len(firsts), ROW), places.take(firsts), phrases[firsts]
    rows["links"], rows["source_start"] = evidence.links, places["source_start"][phrase_firsts[owners]]
    for field in ("target_start", "source_length", "target_length"):
        rows[field] = examples[field]
    of_target = target_counts[examples["target_start"], examples["target_length"] - 1]
    rows["counts"] = np.column_stack([of_target, np.bincount(phrases)[owners], np.bincount(pairs)])
    scores = _scores(rows["counts"], evidence.lexical)
    worthy = np.flatnonzero(~_flimsy(rows)) if len(source) > _PLENTY else np.arange(len(rows))
    kept = worthy[_best_translations(owners[worthy], scores[worthy])]
    rows = rows.take(kept)
    orientations = evidence.orientations.take(kept, axis=0)
    rows["reordering"], different = distinct(hash_table_rows(orientations))
    return _Shard(rows, scores.take(kept, axis=0), _reordering(orientations[different]))


def _flimsy(rows: Array) -> Array:
    """Pairs seen once, of three source words or more, with an unlinked word at an edge: two in three."""
    lines = rows["links"].copy().view(np.uint8).reshape(-1, LINKED_WORDS)
    columns, last_line = (
        np.bitwise_or.reduce(lines, axis=1),
        lines[np.arange(len(rows)), rows["target_length"] - 1],
    )
    tight = (
        (columns & 1 > 0) & (columns >> rows["source_length"] - 1 > 0) & (lines[:, 0] > 0) & (last_line > 0)
    )
    return (rows["counts"][:, 2] == 1) & (rows["source_length"] > 2) & ~tight


def _scores(counts: Array, lexical: Array) -> Array:
    """`SCORES`, from the rows' counts and their two lexical weights."""
    of_target, of_source, of_pair = counts.T.astype(np.float32)
    moses = np.log(of_pair / of_target), lexical[:, 0], np.log(of_pair / of_source), lexical[:, 1]
    return np.stack([*moses, -1 / of_pair], axis=1, dtype=np.float32)


def _best_translations(owners: Array, scores: Array) -> Array:
    """The rows to keep, by source phrase."""
    merit = scores[:, 2] + 0.25 * (scores[:, 0] + scores[:, 1] + scores[:, 3])
    cost = np.abs(merit).view(np.uint32)  # the bits of positive floats sort as the floats do
    order = np.argsort(owners.astype(np.int64) << 32 | cost, kind="stable")
    return order[places_in_rows(np.bincount(owners)) < KEPT_TRANSLATIONS]


def _reordering(orientations: Array) -> Array:
    smoothed = orientations + _REORDERING_SMOOTHING
    return np.log(smoothed / smoothed[:, :ORIENTATIONS].sum(axis=1, keepdims=True)).astype(np.float32)
