"""Who votes, and with how much say: systems' translations, made distinct and weighed."""

import math
from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from dragoman.kernels.ragged import Array, Ragged
from dragoman.text.flaws import EMPTY, NUMBERS, flaws

# The rank whose say is half the first's. Scores have no common scale, and leave too little to the runners-up.
_PATIENCE = 20


class Hypothesis(NamedTuple):
    text: str
    score: float = 0.0  # the system's own, such as a log-probability

    @classmethod
    def of(cls, entry: tuple[str, float]) -> Self:
        text, score = entry
        if not isinstance(text, str) or not math.isfinite(score):
            raise ValueError(entry)
        return cls(text, score)


class Poll(NamedTuple):
    """One sentence's translations."""

    lists: Sequence[Sequence[Hypothesis]]  # by system, best first; empty where it abstains
    source: str | None = None

    @property
    def firsts(self) -> list[str]:
        return [listed[0].text if listed else "" for listed in self.lists]

    def flaws(self) -> list[list[str]]:
        """Of each system's first choice."""
        return flaws(self.firsts, self.source)


def voters(found: Sequence[Sequence[str]], standing: Sequence[float]) -> list[int]:
    """The systems with no grave flaw, or failing those with any text. Numbers may rightly be spelt out."""
    present = [system for system, own in enumerate(found) if EMPTY not in own]
    heeded = [system for system in present if standing[system]] or present
    return [system for system in heeded if not found[system] or found[system] == [NUMBERS]] or heeded


class Ballots(NamedTuple):
    """The distinct translations of some sentences, each of which has at least one."""

    texts: list[str]
    offsets: Array  # where each sentence's translations start
    # [translation, system]. Where a system abstains, the others fill its place, so each column sums to 1.
    says: Array
    firsts: Array  # [translation, system]: whether it is that system's first choice
    scores: Array  # [translation, system]: what the system gave it, or 0
    doubted: Array  # whether its numbers differ from the source's
    weights: Array  # its say, over all systems by their standing

    @classmethod
    def of(cls, polls: Sequence[Poll], standing: Sequence[float], longest_list: int) -> Self:
        texts: list[str] = []
        offsets, entries = [0], []
        for poll in polls:
            rows: dict[str, int] = {}
            found = poll.flaws()
            for system in voters(found, standing):
                listed = poll.lists[system]
                for rank, (text, score) in enumerate(listed[:longest_list]):
                    if text.strip():
                        row = rows.setdefault(text, len(texts) + len(rows))
                        say = _PATIENCE / (_PATIENCE + rank)
                        entries.append((row, system, not rank, score, say, NUMBERS in found[system]))
            texts += rows
            offsets.append(len(texts))
        table = np.array(entries)
        places = table[:, 0].astype(np.int64), table[:, 1].astype(np.int64)
        firsts, scores, odds, doubted = columns = np.zeros((4, len(texts), len(standing)), np.float32)
        for column, values in zip(columns, table.T[2:], strict=True):
            column[places[0][::-1], places[1][::-1]] = values[::-1]  # a repeat yields to the first
        says, weights = _shared_out(Ragged(odds, np.array(offsets)), np.array(standing, np.float32))
        return cls(texts, np.array(offsets), says, firsts, scores, doubted.max(axis=1), weights)

    @property
    def sentences(self) -> Array:
        """By translation."""
        return Ragged(self.weights, self.offsets).row_numbers()


def _shared_out(odds: Ragged, standing: Array) -> tuple[Array, Array]:
    totals = odds.sums()[odds.row_numbers()]
    says, present = odds.values / np.maximum(totals, 1), (totals > 0) * (standing + np.float32(1e-9))
    weights = (says * present).sum(axis=1) / present.sum(axis=1)
    return np.where(totals > 0, says, weights[:, None]), weights
