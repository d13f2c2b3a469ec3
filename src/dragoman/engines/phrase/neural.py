"""Networks that judge a whole translation, each word in the light of the other side's words around its link.

One predicts the translation from its start, one from its end, one the source, and one the order of the links.
"""

from typing import NamedTuple, Self

import numpy as np

from dragoman.engines.phrase.linked import Linked, mask_of
from dragoman.kernels.hashing import distinct, hash_table_rows
from dragoman.kernels.jit import inline, kernel
from dragoman.kernels.machine import leading_zeros, trailing_zeros
from dragoman.kernels.ragged import Array, Ragged, row
from dragoman.kernels.workers import Workers, chunks
from dragoman.lm.classes import word_classes
from dragoman.lm.network import Learner, Network
from dragoman.text.vocabulary import BEGIN, END, SPECIAL_WORDS

_HISTORY, _REACH = 4, 4  # words before the predicted one, and on each side of its link
_FARTHEST = 6  # longer jumps are alike
_JUMPS = 2 * _FARTHEST + 2  # and one for a word with no link
_FIELDS = 1 + _HISTORY + 2 * _REACH + 1
_EPOCHS, _MOST_EXAMPLES, _BLOCK = 6, 6_000_000, 200_000
_UNLINKED = -1


class View(NamedTuple):
    inverse: bool  # whether it predicts the source
    step: int  # -1 reads from the end
    jumps: bool = False  # whether it predicts where the next word is linked, and not the word


VIEWS = {
    "network": View(False, 1),
    "backward network": View(False, -1),
    "source network": View(True, 1),
    "order network": View(False, 1, True),
}


class Pairing(NamedTuple):
    """Sentence pairs, with one link for each word."""

    words: tuple[Ragged, Ragged]  # source and target
    links: tuple[Array, Array]  # by word: a place in the other sentence

    @classmethod
    def of(cls, linked: Linked) -> Self:
        source = Ragged.gather(linked.source, linked.starts, linked.lengths)
        links = np.full(len(source.values), _UNLINKED, np.int32), np.empty(len(linked.masks), np.int32)
        _link(linked, source.offsets, *links)
        return cls((source, linked.target), links)

    def take(self, rows: Array) -> "Pairing":
        source, target = (w.with_values(links).take(rows).values for w, links in zip(*self, strict=True))
        return Pairing((self.words[0].take(rows), self.words[1].take(rows)), (source, target))

    def examples(self, view: View, sizes: tuple[int, int]) -> Ragged:
        """For each sentence, a line for each word and one for its end: a context, then the label."""
        emitted, given = self.words[not view.inverse], self.words[view.inverse]
        lines = np.empty((len(emitted.values) + emitted.rows, _FIELDS + 1), np.int32)
        bases = sizes[not view.inverse], sum(sizes)
        _list_examples(emitted, given, self.links[not view.inverse], view, bases, lines)
        return Ragged.from_lengths(lines, emitted.lengths + 1)


class Judges(NamedTuple):
    networks: dict[str, Network]  # by view
    source_words: int
    target_words: int

    @classmethod
    def learn(cls, corpus: Pairing, trust: Array, parts: tuple[Array, Array], workers: Workers) -> Self:
        """`parts` is from `word_parts`, for each side."""
        workers.progress.expect(len(VIEWS))
        networks = workers.stream(lambda view: _learn(corpus, trust, parts, view, workers), VIEWS.values())
        return cls(dict(zip(VIEWS, networks, strict=True)), len(parts[0]), len(parts[1]))

    def scores(self, candidates: Pairing) -> Array:
        """[candidate, network]"""
        scores = np.empty((candidates.words[0].rows, len(self.networks)), np.float32)
        for column, (name, network) in enumerate(self.networks.items()):
            examples = candidates.examples(VIEWS[name], (self.source_words, self.target_words))
            numbers, firsts = distinct(hash_table_rows(examples.values))
            lines = examples.values[firsts]
            scores[:, column] = examples.with_values(
                network.score(lines[:, :-1], lines[:, -1])[numbers]
            ).sums()
        return scores


def word_parts(sentences: Ragged, words: list[str]) -> Array:
    """[word, part]: itself unless it is rare, its class, its start and its end."""
    classes, counts = word_classes(sentences, words), np.bincount(sentences.values, minlength=len(words))
    numbers: dict[tuple[int, object], int] = {}
    kinds = (
        (word if count > 1 or word in SPECIAL_WORDS else "", own, word[:5].lower(), word[-3:])
        for word, own, count in zip(words, classes.tolist(), counts.tolist(), strict=True)
    )
    return np.array(
        [[numbers.setdefault(p, len(numbers)) for p in enumerate(kind)] for kind in kinds], np.int32
    )


def _learn(
    corpus: Pairing, trust: Array, parts: tuple[Array, Array], view: View, workers: Workers
) -> Network:
    emitted, given, sizes = parts[not view.inverse], parts[view.inverse], (len(parts[0]), len(parts[1]))
    jumps = np.arange(_JUMPS * emitted.shape[1], dtype=np.int32).reshape(_JUMPS, -1)
    symbols = np.vstack([emitted, given + emitted.max() + 1, jumps + emitted.max() + given.max() + 2])
    labels, lengths = jumps if view.jumps else emitted, corpus.words[not view.inverse].lengths + 1
    counts = np.full(len(labels), float(view.jumps))  # a jump that was never seen is rare, not unknown
    for block in chunks(lengths, _BLOCK):
        examples = corpus.take(np.arange(block.start, block.stop)).examples(view, sizes)
        counts += np.bincount(examples.values[:, -1], minlength=len(labels))
    random = np.random.default_rng(list(VIEWS.values()).index(view))
    learner = Learner(symbols, labels, _FIELDS, counts, int(random.integers(1 << 30)))
    epochs = [np.flatnonzero(random.random(len(trust)) < trust) for _ in range(_EPOCHS // (1 + view.jumps))]
    order = np.concatenate([random.permutation(rows) for rows in epochs])
    order = order[np.cumsum(lengths[order]) <= _MOST_EXAMPLES]
    for block in chunks(lengths[order], _BLOCK):
        lines = corpus.take(order[block]).examples(view, sizes).values
        learner.learn(lines[:, :-1], lines[:, -1].copy(), (block.start / len(order), block.stop / len(order)))
        workers.progress.advance((block.stop - block.start) / len(order))
    return learner.network()


@kernel
def _link(linked: Linked, source_offsets: Array, of_source: Array, of_target: Array) -> None:
    for pair in range(len(linked.starts)):
        first = linked.target.offsets[pair]
        for word in range(first, linked.target.offsets[pair + 1]):
            mask, low = mask_of(linked, word), linked.lows[word] - linked.starts[pair]
            of_target[word] = low + 63 - leading_zeros(mask) if mask else _UNLINKED
            while mask:
                of_source[source_offsets[pair] + low + trailing_zeros(mask)] = word - first
                mask &= mask - 1


@inline
def _word_at(words: Array, place: int) -> int:
    return BEGIN if place < 0 else END if place >= len(words) else words[place]


@inline
def _anchor(links: Array, place: int, step: int, beyond: int) -> int:
    """The word's link, or that of the next word that has one."""
    while 0 <= place < len(links):
        if links[place] != _UNLINKED:
            return links[place]
        place += step
    return beyond


@inline
def _jump(last: int, anchor: int, link: int) -> int:
    return _JUMPS - 1 if link == _UNLINKED else _FARTHEST + max(-_FARTHEST, min(anchor - last, _FARTHEST))


@inline
def _describe(
    words: Array, place: int, step: int, others: Array, centre: int, base: int, line: Array
) -> None:
    for back in range(1, _HISTORY + 1):
        line[back] = _word_at(words, place - step * back)
    for side in range(-_REACH, _REACH + 1):
        line[1 + _HISTORY + _REACH + side] = base + _word_at(others, centre + side)


@kernel
def _list_examples(
    emitted: Ragged, given: Ragged, links: Array, view: View, bases: tuple[int, int], lines: Array
) -> None:
    """A line has a jump, the words before, a window of the other side, and the label.

    The other side's words and the jumps are numbered from `bases`, after the words that are emitted.
    """
    step, number = view.step, 0
    for pair in range(len(emitted.offsets) - 1):
        words, others = row(emitted, pair), row(given, pair)
        own = links[emitted.offsets[pair] : emitted.offsets[pair + 1]]
        place, last, beyond = (0, -1, len(others)) if step > 0 else (len(words) - 1, len(others), -1)
        for count in range(len(words) + 1):
            line, anchor = lines[number], _anchor(own, place, step, beyond)
            link = own[place] if count < len(words) else beyond
            jump = _jump(last, anchor, link)
            _describe(words, place, step, others, last + step if view.jumps else anchor, bases[0], line)
            line[0] = bases[1] + (0 if view.jumps else jump)
            line[_FIELDS] = jump if view.jumps else _word_at(words, place)
            place, number, last = place + step, number + 1, last if link == _UNLINKED else anchor
