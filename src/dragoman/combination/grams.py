"""The language model of a sentence's own translations: their n-grams, and how much support each has."""

from typing import NamedTuple, Self

import numpy as np

from dragoman.combination.words import Words
from dragoman.kernels.hashing import ABSENT, Numbering, number_of, pair_key, pair_keys
from dragoman.kernels.jit import inline, kernel
from dragoman.kernels.ragged import Array, Ragged, places_in_rows

ORDER = 4
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


class Automaton(NamedTuple):
    """N-grams are numbered by length, and a word is its own unigram. A state is the last n-gram read."""

    slots: Array  # numbers an n-gram by its last word and the rest of it
    suffixes: Array  # by n-gram: the one without its first word
    ends: Array  # by length: where its numbers end


class Grams(NamedTuple):
    automaton: Automaton
    prefixes: Array  # by n-gram: the one without its last word
    last_words: Array
    hashes: Array  # of its keys, so the same in any sentence
    support: Array  # [n-gram, system]: the say of the translations that have it
    weights: Array  # the same, by their weight

    @classmethod
    def of(cls, words: Words, sentences: Array, says: Array) -> Self:
        """`says` has a row for each text: its say for each system, and then its weight."""
        marked = _between_boundaries(words.texts, words.starts[sentences])
        places, unigrams = places_in_rows(marked.lengths), np.arange(len(words.key_ids), dtype=np.int32)
        numbering = Numbering(len(marked.values))
        numbering.add(unigrams.astype(np.uint64))
        ending = np.full((ORDER, len(places)), ABSENT, np.int32)
        ending[0], ends = marked.values, [0, numbering.size]
        for n in range(1, ORDER):
            at = np.flatnonzero(places >= n)
            ending[n, at] = numbering.add(pair_keys(ending[n - 1, at - 1] + 1, marked.values[at]))
            ends.append(numbering.size)
        keys = numbering.keys()
        prefixes, last_words = (keys >> 32).astype(np.int32) - 1, keys.astype(np.int32)
        suffixes, hashes = np.full(len(keys), ABSENT, np.int32), words.key_hashes[words.key_ids[last_words]]
        for n in range(1, ORDER):
            suffixes[ending[n, places >= n]] = ending[n - 1, places >= n]
            level = slice(ends[n], ends[n + 1])
            hashes[level] = extend_hashes(hashes[prefixes[level]], hashes[level])
        support = np.zeros((len(keys), says.shape[1]), np.float32)
        _add_support(ending, marked.offsets, says, np.full(len(keys), ABSENT), support)
        automaton = Automaton(numbering.slots, suffixes, np.array(ends))
        return cls(automaton, prefixes, last_words, hashes, support[:, :-1], support[:, -1])

    @property
    def lengths(self) -> Array:
        return np.repeat(np.arange(1, ORDER + 1), np.diff(self.automaton.ends))

    def with_suffixes(self, values: Array) -> Array:
        """Adds to each n-gram's values those of the shorter ones that it ends in."""
        totals, (_, suffixes, ends) = values.copy(), self.automaton
        for n in range(1, ORDER):
            totals[ends[n] : ends[n + 1]] += totals[suffixes[ends[n] : ends[n + 1]]]
        return totals


def extend_hashes(prefixes: Array, words: Array) -> Array:
    return (prefixes ^ prefixes >> 29) * _MULTIPLIER + words


@inline
def follow(automaton: Automaton, state: int, word: int) -> int:
    """The longest n-gram that ends in the word, or `ABSENT` if no translation has it after the last."""
    while state != ABSENT:
        if state < automaton.ends[ORDER - 1]:
            longer = number_of(automaton.slots, pair_key(state + 1, word))
            if longer != ABSENT:
                return longer
        state = automaton.suffixes[state]
    return ABSENT


def _between_boundaries(texts: Ragged, boundaries: Array) -> Ragged:
    edges = np.column_stack([texts.offsets[:-1], texts.offsets[1:]]).ravel()
    return Ragged.from_lengths(np.insert(texts.values, edges, np.repeat(boundaries, 2)), texts.lengths + 2)


@kernel
def _add_support(ending: Array, offsets: Array, says: Array, last_seen: Array, support: Array) -> None:
    for text in range(len(says)):
        for n in range(ORDER):
            for gram in ending[n, offsets[text] + n : offsets[text + 1]]:
                if last_seen[gram] != text:
                    last_seen[gram] = text
                    for column in range(says.shape[1]):
                        support[gram, column] += says[text, column]
