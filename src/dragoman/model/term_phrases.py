"""The recurring phrases of one language that are shaped like terms."""

from typing import NamedTuple, Self

import numpy as np

from dragoman.kernels.hashing import Numbering, distinct, pair_keys
from dragoman.kernels.ragged import Array, Ragged
from dragoman.model.term_roles import Roles, after, before
from dragoman.text.orthography import Orthography
from dragoman.text.spacing import symbol_of

LONGEST = 6  # tokens


class Phrases(NamedTuple):
    """Each occurrence of each run of words, in any case, that recurs and has content words at its edges."""

    words: Ragged
    orthography: Orthography
    roles: Roles  # by position
    word_counts: Array  # by position
    starts: Array  # in the order of length, and then of position
    ends: Array
    ids: Array
    counts: Array  # by id

    @classmethod
    def of(cls, words: Ragged, roles: Roles, orthography: Orthography, least: int) -> Self:
        roles, lower = Roles(*(role[words.values] for role in roles)), orthography.casing.lower
        folded = lower.ids(map(str.lower, orthography.vocabulary.words()))[words.values]
        goes_on = after(words, roles.content | roles.joins, False)
        may_end = roles.content & ~after(words, roles.hyphen, False)
        starts = np.flatnonzero(roles.content & ~before(words, roles.hyphen, False)).astype(np.int32)
        prefixes, found, known = np.zeros(len(starts), np.int32), [], 0
        for extra in range(LONGEST):
            ids, firsts = distinct(pair_keys(prefixes, folded[starts + extra]))
            recurs = np.bincount(ids)[ids] >= least
            whole, longer = recurs & may_end[starts + extra], recurs & goes_on[starts + extra]
            found.append((starts[whole], starts[whole] + extra + 1, ids[whole] + known))
            starts, prefixes, known = starts[longer], ids[longer], known + len(firsts)
        starts, ends, ids = map(np.concatenate, zip(*found, strict=True))
        ids = distinct(ids.astype(np.uint64))[0]
        return cls(
            words,
            orthography,
            roles,
            np.bincount(folded).astype(np.int32)[folded],
            starts,
            ends,
            ids,
            np.bincount(ids),
        )

    def slots(self) -> Array:
        """In which to look up an occurrence by the key of its start and end."""
        numbering = Numbering(len(self.starts))
        numbering.add(pair_keys(self.starts, self.ends))
        return numbering.slots

    def noun_phrases(self) -> Array:
        """The occurrences that have their shape, and are no fragments."""
        roles, words = self.roles, self.words
        verbal = before(words, roles.joins & ~roles.hyphen, False) & roles.content & ~roles.opens
        shaped = roles.opens[self.starts] & roles.closes[self.ends - 1] & ~self._fragments()[self.ids]
        return np.flatnonzero(shaped & (self._sums(verbal, self.starts + 1, self.ends) == 0))

    @staticmethod
    def _sums(flags: Array, starts: Array, ends: Array) -> Array:
        sums = np.zeros(len(flags) + 1, np.int32)
        np.cumsum(flags, out=sums[1:])
        return sums[ends] - sums[starts]

    def content_words(self, occurrences: Array) -> Array:
        return self._sums(self.roles.content, self.starts[occurrences], self.ends[occurrences])

    def cohesion(self, occurrences: Array) -> Array:
        """From 0 to 1: how much of the use of its first and last words is in this phrase."""
        first, last = (self.word_counts[at] for at in (self.starts[occurrences], self.ends[occurrences] - 1))
        return self.counts[self.ids[occurrences]] / (np.sqrt(first) * np.sqrt(last))

    def _fragments(self) -> Array:
        """By id: whether one and the same content word is mostly before it, or after it."""
        shares = np.zeros(len(self.counts))
        content = np.where(self.roles.content, self.words.values, 0)
        for neighbours in (
            before(self.words, content, 0)[self.starts],
            after(self.words, content, 0)[self.ends - 1],
        ):
            ids, words = self.ids[neighbours > 0], neighbours[neighbours > 0]
            pairs, firsts = distinct(pair_keys(ids, words))
            np.maximum.at(shares, ids[firsts], np.bincount(pairs) / self.counts[ids[firsts]])
        return shares > 0.6

    def spelt(self, occurrences: Array) -> list[str]:
        keys, spellings = self.orthography.vocabulary.words(), self.orthography.spellings.strings()
        starts, texts = self.starts[occurrences], []
        for words in Ragged.gather(self.words.values, starts, self.ends[occurrences] - starts).lists():
            symbols = [symbol_of(keys[word], self.orthography.kinds[word]) for word in words]
            gaps = ["", *map(self.orthography.spacing.between, symbols, symbols[1:])]
            texts.append("".join(gap + spellings[word] for gap, word in zip(gaps, words, strict=True)))
        return texts
