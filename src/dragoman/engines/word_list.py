"""What each word can become, by an engine's word table or by those of a chain."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from dragoman.engines.phrase.parts import Parts
from dragoman.kernels.ragged import Array, Ragged

_CHANCES = "p(target|source)", "p(source|target)"
_LEAST_PASSED_ON = 0.05  # the chance that a word in between needs


class Renderings(NamedTuple):
    """Sorted by `owners`. The rest of a word's chance is that of having no translation."""

    owners: Array  # among the words asked for
    words: Array
    chances: Array
    inverse_chances: Array  # of the word asked for, given this one


class WordList:
    def __init__(self, legs: Sequence[Parts]) -> None:
        self._legs, self.source, self.target = legs, legs[0].source, legs[-1].target

    def look_up(self, words: Array) -> Renderings:
        certain = np.ones(len(words), np.float32)
        found = Renderings(np.arange(len(words)), words, certain, certain)
        for parts in self._legs:
            owners, words, *so_far = (column[found.chances >= _LEAST_PASSED_ON] for column in found)
            options = parts.tables[-1].look_up(Ragged.of_singles(words))
            options = options.take(
                np.flatnonzero(options.words.lengths == 1)
            )  # an imported table has phrases
            own = (np.exp(options.features[:, _column(parts, name)]) for name in _CHANCES)
            chances = (before[options.starts] * now for before, now in zip(so_far, own, strict=True))
            found = Renderings(owners[options.starts], options.words.values, *chances)
        return found


def _column(parts: Parts, name: str) -> int:
    return parts.scores.index(name) if name in parts.scores else 0
