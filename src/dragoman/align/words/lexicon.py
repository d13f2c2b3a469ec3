"""Word translation probabilities, counted from links."""

from typing import NamedTuple, Self

import numpy as np

from dragoman.align.words.links import Links
from dragoman.kernels.hashing import Numbering, distinct, look_up, pair_keys
from dragoman.kernels.ragged import Array
from dragoman.text.vocabulary import UNKNOWN

NULL = UNKNOWN  # what an unlinked word is paired with; no training text has the unknown word


class Lexicon(NamedTuple):
    """How often each pair of words is linked."""

    sources: Array
    targets: Array
    counts: Array

    @classmethod
    def of(cls, source: Array, target: Array, links: Links, trust: tuple[Array, Array] | None = None) -> Self:
        """`trust` is what each token of each side counts for, where that is not 1."""
        lone_sources, lone_targets = np.delete(source, links.sources), np.delete(target, links.targets)
        sources = np.concatenate([source[links.sources], lone_sources, np.full_like(lone_targets, NULL)])
        targets = np.concatenate([target[links.targets], np.full_like(lone_sources, NULL), lone_targets])
        pairs, firsts = distinct(pair_keys(sources, targets))
        weights = trust and np.concatenate([trust[0][links.sources], *map(np.delete, trust, links)])
        return cls(sources[firsts], targets[firsts], np.bincount(pairs, weights))

    def reversed(self) -> "Lexicon":
        return Lexicon(self.targets, self.sources, self.counts)

    def linked(self) -> Array:
        """The entries that have a word on both sides."""
        return np.flatnonzero((self.sources != NULL) & (self.targets != NULL))

    def probabilities(self) -> Array:
        """Of each entry's target, given its source."""
        return self.counts / np.bincount(self.sources, self.counts)[self.sources]

    def token_probabilities(self, source: Array, target: Array, links: Links) -> Array:
        """Of each target token in the counted corpus: the mean over its links, or given `NULL`."""
        entries = Numbering(len(self.counts))
        entries.add(pair_keys(self.sources, self.targets))
        degrees = np.bincount(links.targets, minlength=len(target))
        lone = np.flatnonzero(degrees == 0)
        positions = np.concatenate([links.targets, lone])
        givens = np.concatenate([source[links.sources], np.full(len(lone), NULL, np.int32)])
        found = self.probabilities()[look_up(entries.slots, pair_keys(givens, target[positions]))]
        return np.bincount(positions, found) / np.maximum(degrees, 1)
