"""What every metric works on: some sentences, each with its references and any number of hypotheses."""

from collections.abc import Callable, Sequence
from itertools import chain
from typing import NamedTuple, Self

import numpy as np

from dragoman.kernels.ragged import Array, Ragged

Lines = Sequence[str]


class Encoded(NamedTuple):
    """A batch as words or characters."""

    hypotheses: Ragged
    sentences: Array
    references: Ragged
    per_sentence: int

    def reference_lengths(self) -> Array:
        """[hypothesis, reference]"""
        return self.references.lengths.reshape(-1, self.per_sentence)[self.sentences]


class Batch(NamedTuple):
    hypotheses: list[str]  # those of a sentence are together, and differ
    sentences: Array  # of each hypothesis
    references: list[str]  # those of a sentence are together
    per_sentence: int
    choices: Array  # [system, sentence]: the hypothesis that it gave

    @classmethod
    def of(cls, systems: Sequence[Lines], references: Sequence[Lines]) -> Self:
        hypotheses: list[str] = []
        counts, choices = [], []
        for offered in zip(*systems, strict=True):
            numbers = {text: number for number, text in enumerate(dict.fromkeys(offered), len(hypotheses))}
            hypotheses += numbers
            counts.append(len(numbers))
            choices += [numbers[text] for text in offered]
        return cls(
            hypotheses,
            np.repeat(np.arange(len(counts)), counts),
            list(chain.from_iterable(zip(*references, strict=True))),
            len(references),
            np.array(choices, np.int64).reshape(-1, len(systems)).T,
        )

    def encode(self, encoder: Callable[[Lines], Ragged]) -> Encoded:
        return Encoded(encoder(self.hypotheses), self.sentences, encoder(self.references), self.per_sentence)
