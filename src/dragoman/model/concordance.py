"""How some words have been translated before."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, compress, groupby, islice
from typing import NamedTuple

import numpy as np

from dragoman.engines.linker import Linker
from dragoman.errors import DragomanError
from dragoman.kernels.ragged import Array
from dragoman.memory.concordance import hits, rows_with
from dragoman.memory.differences import span_of
from dragoman.memory.holdings import Entry
from dragoman.memory.learnt import Learnt
from dragoman.memory.search import PairMemory
from dragoman.memory.trained import Trained
from dragoman.model.memories import Memories, Pair
from dragoman.text.segments import Segment, Span
from dragoman.text.terms import key_of

_BATCH = 100  # entries decoded at once


class Citation(NamedTuple):
    """The spans are the words looked for on one side, and those linked to them on the other."""

    source: str
    target: str
    source_spans: list[Span]
    target_spans: list[Span]
    origin: str
    date: str
    correction: int  # its number, if it is one
    doubt: str


def concordance(
    memories: Memories, linker: Linker, pair: Pair, words: str, in_target: bool, most: int
) -> list[Citation]:
    """Corrections from the newest, then training segments from the last; each different pair once."""
    memory, side = memories.of(*pair), int(in_target)
    languages = memory.source, memory.target
    tokens = languages[side].tokeniser.segment(words)
    phrase = memory._replace(source=languages[side]).keys([tokens]).words.values
    if not len(phrase):
        raise DragomanError("there is no word to look for; give a word or a phrase")
    found = (
        chain(_corrected_to(memory, tokens, phrase), _trained_to(memories, pair, phrase))
        if in_target
        else _from(memory, phrase)
    )
    if not (entries := list(islice(_distinct(found), most))):
        return []
    sides = [[own.tokeniser.segment(entry[:2][at]) for entry in entries] for at, own in enumerate(languages)]
    columns = (
        entries,
        zip(*sides, strict=True),
        linker.link(*sides),
        hits(sides[side], languages[side], phrase),
    )
    return [_cited(*own, side) for own in zip(*columns, strict=True)]


def _from(memory: PairMemory, phrase: Array) -> Iterator[Entry]:
    for holding in reversed(memory.holdings):
        for rows in _in_batches(rows_with(holding, phrase)):
            yield from holding.entries(rows)


def _trained_to(memories: Memories, pair: Pair, phrase: Array) -> Iterator[Entry]:
    """By the index of the opposite direction."""
    forward, backward = memories.trained(*pair), memories.trained(*pair[::-1])
    if forward and backward:
        for rows in _in_batches(rows_with(backward, phrase)):
            yield from forward.entries(_same_units(rows, backward, forward))


def _same_units(rows: Array, own: Trained, other: Trained) -> Array:
    return other.source.units.searchsorted(own.source.units[rows])


def _corrected_to(memory: PairMemory, asked: Segment, phrase: Array) -> Iterator[Entry]:
    """Their translations have no index, so only those with the longest word's letters are tokenised."""
    letters = max((key_of(token.text) for token in asked.tokens if token.text.isalpha()), key=len, default="")
    for holding in reversed(memory.holdings):
        if isinstance(holding, Learnt):
            likely = np.flatnonzero([letters in key_of(own.target) for own in holding.corrections])
            for entries in map(holding.entries, _in_batches([likely[::-1]])):
                targets = [memory.target.tokeniser.segment(entry.target) for entry in entries]
                yield from compress(entries, hits(targets, memory.target, phrase))


def _in_batches(blocks: Iterable[Array]) -> Iterator[Array]:
    return (rows[start : start + _BATCH] for rows in blocks for start in range(0, len(rows), _BATCH))


def _distinct(entries: Iterable[Entry]) -> Iterator[Entry]:
    seen = set()
    for entry in entries:
        if entry[:2] not in seen:
            seen.add(entry[:2])
            yield entry


def _cited(entry: Entry, segments: Sequence[Segment], links: Array, runs: list[range], side: int) -> Citation:
    found = set(chain.from_iterable(runs))
    linked = {link[1 - side] for link in links.tolist() if link[side] in found}
    marked = map(_spans, segments, (linked, found) if side else (found, linked))
    return Citation(
        entry.source,
        entry.target,
        next(marked),
        next(marked),
        entry.origin,
        entry.date,
        entry.correction,
        entry.doubt,
    )


def _spans(segment: Segment, marked: set[int]) -> list[Span]:
    tokens = segment.tokens
    runs = (list(run) for chosen, run in groupby(range(len(tokens)), marked.__contains__) if chosen)
    return [span_of(tokens, range(run[0], run[-1] + 1)) for run in runs]
