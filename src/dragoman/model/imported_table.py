"""A Moses model's phrase and reordering tables become one table of ours."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from dragoman.engines.phrase.table import ROW, PhraseTable
from dragoman.errors import DragomanError
from dragoman.formats.fields import WordNumbers
from dragoman.formats.moses_ini import Configuration
from dragoman.formats.moses_tables import Rows, read_table
from dragoman.kernels.hashing import Numbering, hash_rows, hash_table_rows, look_up
from dragoman.kernels.jit import kernel
from dragoman.kernels.ragged import Array, Ragged, group, places_in_rows, row
from dragoman.lm.automaton import NO_CONTEXT, LanguageModel, score_token
from dragoman.progress import Progress
from dragoman.search.coverage import LONGEST_PHRASE
from dragoman.search.options import LINKED_WORDS, ORIENTATIONS
from dragoman.text.vocabulary import UNKNOWN

KEPT_TRANSLATIONS = 100  # or the table limit, if that is more


class _Pairs(NamedTuple):
    """A phrase table's rows in the order of its file, which need not be sorted."""

    sources: Ragged  # distinct
    targets: Ragged
    owners: Array  # by row: its source phrase
    keys: Array  # by row: a hash of both phrases
    rows: Array
    scores: Array


def read_phrase_table(
    moses: Configuration,
    source: WordNumbers,
    target: WordNumbers,
    lms: list[LanguageModel],
    progress: Progress,
) -> PhraseTable:
    """`source` and `target` gain the table's words."""
    pairs = _read_pairs(moses, source, target, progress)
    kept = _best_rows(pairs, moses, [widened(lm, len(target)) for lm in lms])
    rows, reorderings = pairs.rows[kept], np.zeros((1, 2 * ORIENTATIONS), np.float32)
    if moses.reordering:
        chunks = read_table(moses.reordering, 2 * ORIENTATIONS, source, target, progress)
        rows["reordering"], reorderings = _match_reorderings(pairs.keys[kept], chunks)
    targets = pairs.targets.take(kept)
    rows["target_start"] = targets.offsets[:-1]
    offered = moses.table_limit or len(rows)
    return PhraseTable.of(
        pairs.sources.values, targets.values, rows, pairs.scores[kept], reorderings, offered
    )


def widened(lm: LanguageModel, size: int) -> LanguageModel:
    """For a vocabulary that has grown since the model was read."""
    return lm._replace(tokens=np.pad(lm.tokens, (0, size - len(lm.tokens)), constant_values=UNKNOWN))


def _read_pairs(moses: Configuration, source: WordNumbers, target: WordNumbers, progress: Progress) -> _Pairs:
    longest = min(moses.longest_phrase or LONGEST_PHRASE, LONGEST_PHRASE)
    phrases, parts, skipped = Numbering(), [], 0
    for chunk in read_table(moses.table, len(moses.table_weights), source, target, progress):
        usable = np.flatnonzero(
            (chunk.sources.lengths <= longest) & (chunk.targets.lengths <= LONGEST_PHRASE)
        )
        skipped += len(chunk.scores) - len(usable)
        parts.append(_pairs(chunk, usable, phrases))
    if not phrases.size:
        raise DragomanError("the table has no usable row; give the phrase table's text", moses.table)
    if skipped:
        progress.note(f"{moses.table}: skipped {skipped:,} of its rows, whose phrases are too long")
    sources, targets, *columns = zip(*parts, strict=True)
    pairs = _Pairs(Ragged.concatenate(sources), Ragged.concatenate(targets), *map(np.concatenate, columns))
    pairs.rows["source_start"] = pairs.sources.offsets[pairs.owners]
    return pairs


def _pairs(chunk: Rows, usable: Array, phrases: Numbering) -> _Pairs:
    rows = np.zeros(len(chunk.scores), ROW)
    rows["source_length"], rows["target_length"] = chunk.sources.lengths, chunk.targets.lengths
    rows["counts"], rows["links"] = chunk.counts, _link_bits(chunk.links)
    owners, fresh = _add_keys(phrases, hash_rows(chunk.sources)[usable])
    sources, targets = chunk.sources.take(usable[fresh]), chunk.targets.take(usable)
    return _Pairs(sources, targets, owners, _pair_keys(chunk)[usable], rows[usable], chunk.scores[usable])


def _link_bits(links: Ragged) -> Array:
    sources, targets = links.values.T
    near = (sources < LINKED_WORDS) & (targets < LINKED_WORDS)
    bits = np.zeros((links.rows, LINKED_WORDS**2), np.bool_)
    bits[links.row_numbers()[near], (LINKED_WORDS * targets + sources)[near]] = True
    return np.packbits(bits, bitorder="little").view("<u8")


def _pair_keys(chunk: Rows) -> Array:
    return hash_table_rows(
        np.column_stack([hash_rows(chunk.sources), hash_rows(chunk.targets)]).view(np.int32)
    )


def _best_rows(pairs: _Pairs, moses: Configuration, lms: list[LanguageModel]) -> Array:
    """The rows to keep, by source phrase. They are ranked as Moses ranks them for its table limit."""
    limit = moses.table_limit or len(pairs.rows)
    rivals = group(pairs.owners, pairs.sources.rows)
    crowded = np.flatnonzero(np.repeat(rivals.lengths > limit, rivals.lengths))
    rows = rivals.values[crowded]
    targets = pairs.targets.take(rows)
    merits = pairs.scores[rows] @ np.array(moses.table_weights) - moses.word_weight * targets.lengths
    for lm, weight in zip(lms, moses.lm_weights, strict=True):
        _add_fluency(lm, weight, targets, merits)
    rivals.values[crowded] = rows[np.lexsort([-merits, pairs.owners[rows]])]
    return rivals.values[places_in_rows(rivals.lengths) < max(limit, KEPT_TRANSLATIONS)]


def _match_reorderings(keys: Array, chunks: Iterable[Rows]) -> tuple[Array, Array]:
    """Each phrase pair's row in the reordering scores, and those. Row 0 is for the pairs that have none."""
    pairs, different = Numbering(len(keys)), Numbering()
    numbers, matches = pairs.add(keys), np.zeros(len(keys) + 1, np.uint32)  # the last is for `ABSENT`
    scores = [np.zeros((1, 2 * ORIENTATIONS), np.float32)]
    for chunk in chunks:
        rows, fresh = _add_keys(different, hash_table_rows(chunk.scores))
        matches[look_up(pairs.slots, _pair_keys(chunk))] = rows + 1
        scores.append(chunk.scores[fresh])
    return matches[numbers], np.concatenate(scores)


def _add_keys(numbering: Numbering, keys: Array) -> tuple[Array, Array]:
    """The keys' numbers, and where each new number first appears."""
    seen, numbers = numbering.size, numbering.add(keys)
    used, firsts = np.unique(numbers, return_index=True)
    return numbers, firsts[used >= seen]


@kernel
def _add_fluency(lm: LanguageModel, weight: float, phrases: Ragged, merits: Array) -> None:
    for phrase in range(len(merits)):
        state = NO_CONTEXT
        for word in row(phrases, phrase):
            score, state = score_token(lm, state, lm.tokens[word])
            merits[phrase] += weight * score
