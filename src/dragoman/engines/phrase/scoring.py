"""Counts and scores phrase pairs into a table.

The corpus is cut into shards by a phrase's first word, so a shard holds every instance of its source
phrases and is finished on its own. A first round, from the target's side, counts the target phrases.
"""

from functools import partial
from typing import NamedTuple

import numpy as np

from dragoman.align.words.lexicon import Lexicon
from dragoman.engines.phrase.extraction import LONGEST, extract, weigh_evidence
from dragoman.engines.phrase.table import ROW, SCORES, PhraseTable
from dragoman.kernels.hashing import distinct, hash_table_rows
from dragoman.kernels.ragged import Array, GrowingArray, group, places_in_rows
from dragoman.kernels.workers import Workers, chunks
from dragoman.search.options import LINKED_WORDS, ORIENTATIONS
from dragoman.text.vocabulary import BEGIN

KEPT_TRANSLATIONS = 30
# Source tokens, from which on pairs that occur once are left out: if both long and loose; then if either.
_MANY, _PLENTY = 1_000_000, 4_000_000
_FAMILIAR, _WEIGHTY = 5, 0.25  # trusted occurrences of a word; the count of a pair as trust weighs it
_SHARD_TOKENS = 20_000
_REORDERING_SMOOTHING = 0.5


class _Corpus(NamedTuple):
    source: Array
    target: Array
    trust: Array  # by source token
    trusted: int  # source tokens that count fully
    target_counts: Array  # [position, length - 1]
    gaps: Array  # by source position: how many words before it the trusted text hardly has


class _Shard(NamedTuple):
    rows: Array
    scores: Array
    reorderings: Array


def phrase_table(source: Array, target: Array, trust: Array, workers: Workers) -> PhraseTable:
    """From the two sides' `aligned_tokens`, and what each sentence counts for, which is at most 1."""
    workers.progress.expect(2)
    trusts = [trust[np.cumsum(side["word"] == BEGIN, dtype=np.int32) - 1] for side in (source, target)]
    target_counts = np.zeros((len(target), LONGEST), np.float32)
    workers.run(partial(_count_phrases, target, source, trusts[1], target_counts), _shards(target))
    familiar = np.bincount(source["word"], trusts[0] == 1) >= _FAMILIAR
    gaps = np.cumsum(np.append(False, ~familiar[source["word"]]), dtype=np.int32)
    corpus = _Corpus(source, target, trusts[0], int(np.count_nonzero(trusts[0] == 1)), target_counts, gaps)
    rows, scores, reorderings = GrowingArray(), GrowingArray(), GrowingArray()
    for shard in workers.map(partial(_score, corpus), _shards(source)):
        shard.rows["reordering"] += len(reorderings)
        for whole, part in zip((rows, scores, reorderings), shard, strict=True):
            whole.extend(part)
    del corpus, target_counts
    words = source["word"].copy(), target["word"].copy()
    return PhraseTable.of(*words, rows.array(), scores.array(), reorderings.array(), KEPT_TRANSLATIONS)


def word_table(lexicon: Lexicon, source_carried: Array, target_carried: Array, columns: int) -> PhraseTable:
    """The lexicon as phrases of one word. Only a carried word translates a carried one."""
    sources, targets, counts = lexicon
    rows = np.zeros(len(counts), ROW)
    rows["source_start"], rows["target_start"] = sources, targets
    rows["links"] = rows["source_length"] = rows["target_length"] = 1
    totals = np.column_stack(
        [np.bincount(targets, counts)[targets], np.bincount(sources, counts)[sources], counts]
    )
    rows["counts"] = np.ceil(totals)
    lexical = np.log(np.column_stack([lexicon.reversed().probabilities(), lexicon.probabilities()]))
    scores = _scores(totals, np.ceil(counts), lexical)[:, :columns]
    linked = lexicon.linked()
    linked = linked[source_carried[sources[linked]] == target_carried[targets[linked]]]
    kept = linked[best_translations(sources[linked], scores[linked])]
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


def _count_phrases(side: Array, other: Array, trust: Array, counts: Array, starts: Array) -> None:
    """Notes at each occurrence of a phrase how many instances the phrase has."""
    places, hashes, _ = extract(side, other, starts)
    phrases, _ = distinct(hashes)
    starts = places["source_start"]
    counts[starts, places["source_length"] - 1] = np.bincount(phrases, trust[starts])[phrases]


def _score(corpus: _Corpus, starts: Array) -> _Shard:
    source, target = corpus.source, corpus.target
    places, source_hashes, pair_hashes = extract(source, target, starts)
    (phrases, phrase_firsts), (pairs, firsts) = distinct(source_hashes), distinct(pair_hashes)
    trust, seen = corpus.trust[places["source_start"]], np.bincount(pairs)
    evidence = weigh_evidence(source, target, places, pairs, trust, len(firsts))
    rows, examples, owners = np.empty(len(firsts), ROW), places.take(firsts), phrases[firsts]
    rows["links"], rows["source_start"] = evidence.links, places["source_start"][phrase_firsts[owners]]
    for field in ("target_start", "source_length", "target_length"):
        rows[field] = examples[field]
    of_target = corpus.target_counts[examples["target_start"], examples["target_length"] - 1]
    counts = np.stack(
        [of_target, np.bincount(phrases, trust)[owners], np.bincount(pairs, trust)], 1, dtype=np.float32
    )
    rows["counts"] = np.ceil(counts)
    scores = _scores(counts, seen, evidence.lexical)
    if corpus.trusted == len(source):
        scores = scores[:, : SCORES.index("trust")]
    peers = np.where(counts[:, 2] < 1, len(source), corpus.trusted)  # the text that counts as much or more
    long, loose = rows["source_length"] > 2, _loose(rows)
    flimsy = np.where(peers > _PLENTY, long | loose, (peers > _MANY) & long & loose)
    # Doubted text may fill the gaps of the trusted text, but is not to reword what that has.
    fills_gap = corpus.gaps[rows["source_start"] + rows["source_length"]] > corpus.gaps[rows["source_start"]]
    worthy = np.flatnonzero(((seen > 1) | ~flimsy) & (fills_gap | (counts[:, 2] >= _WEIGHTY)))
    kept = worthy[best_translations(owners[worthy], scores[worthy])]
    rows = rows.take(kept)
    orientations = evidence.orientations.take(kept, axis=0)
    rows["reordering"], different = distinct(hash_table_rows(orientations))
    return _Shard(rows, scores.take(kept, axis=0), _reordering(orientations[different]))


def _loose(rows: Array) -> Array:
    """Pairs with an unlinked word at an edge."""
    lines = rows["links"].copy().view(np.uint8).reshape(-1, LINKED_WORDS)
    columns, last_line = (
        np.bitwise_or.reduce(lines, axis=1),
        lines[np.arange(len(rows)), rows["target_length"] - 1],
    )
    tight = (
        (columns & 1 > 0) & (columns >> rows["source_length"] - 1 > 0) & (lines[:, 0] > 0) & (last_line > 0)
    )
    return ~tight


def _scores(counts: Array, seen: Array, lexical: Array) -> Array:
    """`SCORES`, from the rows' counts as trust weighs them, their occurrences and their lexical weights."""
    of_target, of_source, of_pair = counts.T
    moses = np.log(of_pair / of_target), lexical[:, 0], np.log(of_pair / of_source), lexical[:, 1]
    return np.stack(
        [*moses, -1 / np.maximum(of_pair, 1), np.log(of_pair / seen)],
        axis=1,
        dtype=np.float32,
    )


def best_translations(owners: Array, scores: Array) -> Array:
    """The rows to keep, by source phrase."""
    merit = scores[:, 2] + 0.25 * (scores[:, 0] + scores[:, 1] + scores[:, 3])
    cost = np.abs(merit).view(np.uint32)  # the bits of positive floats sort as the floats do
    order = np.argsort(owners.astype(np.int64) << 32 | cost, kind="stable")
    return order[places_in_rows(np.bincount(owners)) < KEPT_TRANSLATIONS]


def _reordering(orientations: Array) -> Array:
    smoothed = orientations + _REORDERING_SMOOTHING
    return np.log(smoothed / smoothed[:, :ORIENTATIONS].sum(axis=1, keepdims=True)).astype(np.float32)
