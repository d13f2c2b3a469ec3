"""The two parts of every alignment model: which words translate which, and where words go."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from dragoman.align.words.grid import Bitext, Grids
from dragoman.kernels.ragged import Array
from dragoman.kernels.workers import Workers

LEAST_PROBABILITY = np.float32(1e-12)


class Posteriors(NamedTuple):
    """One direction's beliefs about a chunk."""

    cells: Array
    nulls: Array  # by emitted word
    scores: Array  # by sentence pair: the log-probability of its emitted side
    evidence: Any = None  # what else the placement wants to count


class Component(ABC):
    """Its parameters are arrays over one bitext's words or shapes. Their keys carry them to any other."""

    LEAST_SAVED = -np.inf  # values up to this are not saved, so `unseen` must give them back
    values: dict[str, Array]

    def keys(self, name: str) -> Array:
        """What names each entry of `values[name]`."""
        return np.arange(len(self.values[name]), dtype=np.uint64)

    def unseen(self, name: str) -> Array:
        """For a new component: the values of the entries that a saved one lacks."""
        return self.values[name]

    @abstractmethod
    def maximise(self) -> None:
        """Replaces the values from the counts collected, and starts counting afresh."""


class Lexical(Component):
    """Emission probabilities, for each direction in use."""

    @abstractmethod
    def emissions(self, workers: Workers) -> dict[int, tuple[Array, Array]]:
        """By direction: the probability for each word pair, and for each emitted word given none."""

    def digest(self, cells: Array, posteriors: dict[int, Posteriors]) -> Any:
        """The part of counting that threads can share. All cells face forward."""
        return cells

    @abstractmethod
    def collect(self, grids: Grids, digested: Any, posteriors: dict[int, Posteriors]) -> None:
        """Called for one chunk after another."""


class Placement(Component):
    """One direction's model of positions. It may start from those that were trained before it."""

    def __init__(self, bitext: Bitext, direction: int, earlier: Sequence["Placement"]) -> None:
        self.values = {}

    @abstractmethod
    def infer(self, grids: Grids, cells: Array, nulls: Array) -> Posteriors:
        """From emission probabilities, which it may overwrite. Threads call this at once."""

    def collect(self, grids: Grids, evidence: Any) -> None:
        """Called for one chunk after another."""

    def maximise(self) -> None:
        pass
