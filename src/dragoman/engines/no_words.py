"""The word list of a pair that the model has no data for."""

import numpy as np

from dragoman.engines.word_list import Renderings, WordList
from dragoman.kernels.ragged import Array
from dragoman.text.numbers import NumberStyle
from dragoman.text.orthography import Orthography
from dragoman.text.segments import Tokeniser
from dragoman.text.tokens import Tokens


class NoWords(WordList):
    """It leaves spelling and order to link by."""

    def __init__(self, source: Orthography, target: Orthography) -> None:
        self.source, self.target = source, target

    def look_up(self, words: Array) -> Renderings:
        return Renderings(*np.zeros((2, 0), np.int32), *np.zeros((2, 0), np.float32))


def bare_orthography(language: str) -> Orthography:
    """Of a language that the model has no text in."""
    numbers = NumberStyle.standard(language)
    tokeniser = Tokeniser(language, groups_by_space=numbers.group.isspace())
    return Orthography.learn(tokeniser, numbers, Tokens.of([]), np.zeros(0, np.float32))
