"""Word links for pairs that the model was not trained on: corrections, matches and outside translations."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from dragoman.align.words.grid import Grids, transposed
from dragoman.align.words.hmm import BACK, BAND, forward_backward
from dragoman.align.words.spelling import compare, spellings
from dragoman.engines.word_list import WordList
from dragoman.kernels.hashing import hash_rows
from dragoman.kernels.jit import kernel
from dragoman.kernels.ragged import Array, Ragged, group, row
from dragoman.kernels.workers import chunks
from dragoman.text.orthography import Orthography
from dragoman.text.segments import Kind, Link, Segment, Span

NEWS = 5  # the weight of a link that is all that is unusual in its pair, as after a post-edit
_JUMPS = np.append(1 / (1 + np.abs(np.arange(BAND) - BACK - 1)) ** 2.0, 0.006).astype(np.float32)
_NONE, _UNLIKE, _STRANGE = 0.004, 0.0004, 0.03  # chances of a word: from none, from any, from a strange one
_SAME_STEM, _SAME_SPELLING = 0.3, 0.5  # against the word itself
_STEM_BYTES, _FUNCTION_WORD = 5, 3
_ACCOUNTED = 0.04
_DEPENDABLE, _UNUSUAL = 0.6, 0.2
_LEFTOVER = 0.1
_SURE = 0.45  # the least mean of the two directions' posteriors
_CHUNK_CELLS, _MOST_CELLS = 1 << 18, 1 << 22


class _Side(NamedTuple):
    """By position."""

    words: Ragged
    kinds: Array
    contents: Array
    stems: Array
    weighty: Array  # whether it is too long to be a function word
    key_ids: Array
    spellings: Array  # by key

    @classmethod
    def of(cls, segments: Sequence[Segment], orthography: Orthography) -> "_Side":
        tokens = orthography.tokens(segments)
        stems = _stems(Ragged.from_strings(tokens.keys))[tokens.key_ids]
        words, long = orthography.encode(tokens), np.array([len(key) > _FUNCTION_WORD for key in tokens.keys])
        weighty = (long[tokens.key_ids] & (tokens.kinds == Kind.WORD)) | (tokens.kinds == Kind.UNSPACED)
        return cls(
            words, tokens.kinds, tokens.contents(), stems, weighty, tokens.key_ids, spellings(tokens.keys)
        )


class _Cells(NamedTuple):
    here: Array  # the position in the source
    there: Array
    likeness: Array
    spare: Array  # whether nothing else accounts for the two words, which so are likely to be each other's
    usual: Array  # by source position: the likeness of its usual translation
    weighty: Array  # likewise: whether it is long, or nearly always translated in one way


class Linker:
    """An HMM in both directions, over the model's word list and the words' spelling. Threads may share it."""

    def __init__(self, word_list: WordList) -> None:
        self._word_list = word_list

    def link(self, sources: Sequence[Segment], targets: Sequence[Segment]) -> list[Array]:
        """For each pair, a row of source token and target token for each link. A huge pair has none."""
        return [links[:, :2] for links in self.judged_links(sources, targets)]

    def judged_links(self, sources: Sequence[Segment], targets: Sequence[Segment]) -> list[Array]:
        """With a third column: whether the link is `NEWS`."""
        sizes = np.array(
            [len(a.pieces) * len(b.pieces) for a, b in zip(sources, targets, strict=True)], np.int64
        )
        links, usable = (
            [np.zeros((0, 3), np.int32)] * len(sizes),
            np.flatnonzero((sizes > 0) & (sizes <= _MOST_CELLS)),
        )
        for run in chunks(sizes[usable], _CHUNK_CELLS):
            rows = usable[run].tolist()
            for number, own in zip(
                rows, self._link([sources[n] for n in rows], [targets[n] for n in rows]), strict=True
            ):
                links[number] = own
        return links

    def _link(self, sources: Sequence[Segment], targets: Sequence[Segment]) -> list[Array]:
        source, target = _Side.of(sources, self._word_list.source), _Side.of(targets, self._word_list.target)
        widths = source.words.lengths
        grids = Grids(source.words, target.words, np.append(0, np.cumsum(widths * target.words.lengths)))
        cells = self._cells(grids, source, target)
        forward, turned = (
            np.where(cells.spare, np.maximum(cells.likeness, _STRANGE), cells.likeness),
            grids.facing(1),
        )
        nulls = [np.full(len(side.kinds), _NONE, np.float32) for side in (target, source)]
        backward = forward_backward(_JUMPS, turned, transposed(grids, forward), nulls[1]).cells
        both = forward_backward(_JUMPS, grids, forward, nulls[0]).cells + transposed(turned, backward)
        _link_leftovers(grids, cells.spare, both)
        found = np.flatnonzero(both > 2 * _SURE)
        pairs = grids.offsets.searchsorted(found, "right") - 1
        rows, columns = np.divmod(found - grids.offsets[pairs], widths[pairs])
        links = np.column_stack([columns, rows, _news(source, target, cells, found)]).astype(np.int32)
        return np.split(links, found.searchsorted(grids.offsets[1:-1]))

    def _cells(self, grids: Grids, source: _Side, target: _Side) -> _Cells:
        owners, words, chances, inverse = self._word_list.look_up(source.words.values)
        listed, merits = group(owners, len(source.kinds)).with_values(words), np.sqrt(chances * inverse)
        here, there = np.empty((2, grids.offsets[-1]), np.int32)
        _list_cells(grids, here, there)
        likeness = np.zeros(len(here), np.float32)
        compare(source.spellings, target.spellings, source.key_ids[here], target.key_ids[there], likeness)
        _weigh(source, target, listed, self._target_stems[words], merits, here, there, likeness)
        usual = _highest(owners, merits, len(source.kinds))
        weighty = source.weighty | ((usual > _DEPENDABLE) & (source.kinds == Kind.WORD))
        spare = ((_highest(here, likeness, len(weighty)) < _ACCOUNTED) & weighty)[here]
        spare &= ((_highest(there, likeness, len(target.kinds)) < _ACCOUNTED) & target.weighty)[there]
        return _Cells(here, there, likeness, spare, usual, weighty)

    @cached_property
    def _target_stems(self) -> Array:
        return _stems(self._word_list.target.vocabulary.text)


def spans_of(links: Array, source: Segment, target: Segment) -> list[Link]:
    ours, theirs = ([Span(token.start, token.end) for token in side.tokens] for side in (source, target))
    return [Link(ours[i], theirs[j]) for i, j in links.tolist()]


def _news(source: _Side, target: _Side, cells: _Cells, found: Array) -> Array:
    """For each link: `NEWS` or 0."""
    places, rows = cells.here[found], source.words.row_numbers()
    best = _highest(places, cells.likeness[found], len(rows))
    unusual = cells.weighty & (best <= np.maximum(_UNUSUAL * cells.usual, _STRANGE))
    # Beside a long word with no link, the counterpart is more likely a compound of the two.
    idle, same_row = source.weighty & (best == 0), np.diff(rows, prepend=-1, append=-1) == 0
    crowded = (np.roll(idle, 1) & same_row[:-1]) | (np.roll(idle, -1) & same_row[1:])
    alone = np.bincount(rows, unusual) == 1
    only = (unusual & alone[rows])[places] & target.weighty[cells.there[found]]
    return NEWS * (only & ~crowded[places])


def _highest(places: Array, values: Array, size: int) -> Array:
    highest = np.zeros(size, np.float32)
    np.maximum.at(highest, places, values)
    return highest


def _stems(words: Ragged) -> Array:
    """Setting one bit makes most letters small."""
    starts = Ragged.gather(words.values, words.offsets[:-1], words.lengths.clip(max=_STEM_BYTES))
    return hash_rows(starts.with_values(starts.values | np.uint8(32)))


@kernel
def _list_cells(grids: Grids, here: Array, there: Array) -> None:
    cell = 0
    for pair in range(len(grids.offsets) - 1):
        for emitted in range(grids.emitted.offsets[pair], grids.emitted.offsets[pair + 1]):
            for given in range(grids.given.offsets[pair], grids.given.offsets[pair + 1]):
                here[cell], there[cell] = given, emitted
                cell += 1


@kernel
def _link_leftovers(grids: Grids, spare: Array, posteriors: Array) -> None:
    """Spare words that are each other's likeliest, and have no link, get one on less evidence."""
    for pair in range(len(grids.offsets) - 1):
        first, last, width = grids.offsets[pair], grids.offsets[pair + 1], len(row(grids.given, pair))
        for cell in range(first, last):
            if spare[cell] and _LEFTOVER < posteriors[cell] <= 2 * _SURE:
                column, best = (cell - first) % width, True
                for rival in range(cell - column, cell - column + width):
                    best &= posteriors[rival] <= (posteriors[cell] if spare[rival] else 2 * _SURE)
                for rival in range(first + column, last, width):
                    best &= posteriors[rival] <= (posteriors[cell] if spare[rival] else 2 * _SURE)
                posteriors[cell] += 2 * best


@kernel
def _weigh(
    source: _Side,
    target: _Side,
    listed: Ragged,
    stems: Array,
    chances: Array,
    here: Array,
    there: Array,
    cells: Array,
) -> None:
    """`cells` comes with how alike the two are spelt."""
    for cell in range(len(cells)):
        i, j = here[cell], there[cell]
        kind, other, word = source.kinds[i], target.kinds[j], target.words.values[j]
        if max(kind, other) >= Kind.NUMBER.value:
            cells[cell] = (
                1 if source.contents[i] == target.contents[j] else _UNLIKE * (1 + 3 * (kind == other))
            )
            continue
        marks = (kind == Kind.MARK.value) + (other == Kind.MARK.value)
        strange = (len(row(listed, i)) == 0) + (word == 0)
        chance = _UNLIKE / 8 if marks == 1 else _STRANGE if strange == 2 else _UNLIKE * (1 + 3 * strange)
        chance += _SAME_SPELLING * max(2 * cells[cell] - 1, 0) ** 2
        for entry in range(listed.offsets[i], listed.offsets[i + 1]):
            if stems[entry] == target.stems[j]:
                chance += chances[entry] * (1 if listed.values[entry] == word else _SAME_STEM)
        cells[cell] = chance
