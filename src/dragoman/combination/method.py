"""What the ways to combine have in common: each lists candidates with features, for a linear model."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import ClassVar, NamedTuple

import numpy as np

from dragoman.combination.ballots import Ballots, Poll
from dragoman.combination.evidence import Evidence, Tables
from dragoman.combination.fluency import Fluency
from dragoman.combination.verdict import Piece, Slot
from dragoman.combination.words import Words
from dragoman.kernels.ragged import Array, Ragged, places_in_rows
from dragoman.text.segments import Tokeniser
from dragoman.tune.tuner import Weights


class Setting(NamedTuple):
    """All that a method goes by, other than its weights."""

    standing: Sequence[float]  # by system
    tokeniser: Tokeniser
    fluency: Fluency | None = None
    evidence: Evidence = Evidence()
    tables: Tables = Tables(Evidence())

    @property
    def mixes_freely(self) -> bool:
        """A model's own engines err word by word, so keeping their sentences' builds apart only costs."""
        return self.fluency is not None

    def knowing(self, evidence: Evidence) -> "Setting":
        return self._replace(evidence=evidence, tables=Tables(evidence))

    def of_each_system(self, *names: str) -> Weights:
        """Features that let tuning heed a system more or less than its standing says."""
        return {f"{name} of {system + 1}": 0.0 for name in names for system in range(len(self.standing))}

    def of_language_models(self) -> Weights:
        return dict.fromkeys(self.fluency.language_models if self.fluency else (), 0.0)


class Listed(NamedTuple):
    """Candidates, sentence by sentence."""

    labels: Ragged  # what each is made of, in its method's terms
    sentences: Array
    features: Array

    def take(self, rows: Array) -> "Listed":
        return Listed(self.labels.take(rows), self.sentences[rows], self.features[rows])

    def best(self, vector: Array, wanted: int) -> "Listed":
        order = np.lexsort([-weigh(self.features, vector), self.sentences])
        return self.take(order[places_in_rows(np.bincount(self.sentences)) < wanted])


class Method(ABC):
    """Is made for some sentences, and then serves for any weights."""

    MOST_RIVALS: ClassVar[int]  # for one sentence; n-best lists are cut to fit

    def __init__(self, polls: Sequence[Poll], setting: Setting) -> None:
        self.setting, self.ballots = setting, Ballots.of(polls, setting.standing, self.MOST_RIVALS)

    @staticmethod
    @abstractmethod
    def default_weights(setting: Setting) -> Weights:
        """In the order of the features."""

    @abstractmethod
    def listed(self, vector: Array) -> Listed:
        """At least one candidate for each sentence."""

    @abstractmethod
    def texts(self, listed: Listed) -> list[str]: ...

    @abstractmethod
    def pieces(self, listed: Listed) -> list[list[Piece]]:
        """Where the parts of each text come from."""

    def slots(self, listed: Listed) -> list[list[Slot]]:
        """The network that each text is a path through, if there is one."""
        return [[] for _ in listed.sentences]

    def _split(self) -> Words:
        ballots, setting = self.ballots, self.setting
        return Words.of(ballots.texts, ballots.sentences, setting.tokeniser, setting.evidence.names)


def weigh(features: Array, vector: Array) -> Array:
    """As a matrix product, but a row's result does not depend on where it stands."""
    return (features * vector.astype(np.float32)).sum(axis=1)
