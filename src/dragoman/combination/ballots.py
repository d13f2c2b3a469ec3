"""Who votes, and with how much say: systems' translations, made distinct and weighed."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from dragoman.kernels.ragged import Array, Ragged
from dragoman.text.characters import is_blank
from dragoman.text.flaws import EMPTY, NUMBERS, TOO_SHORT, flaws, loops

# A runner-up loses say with its rank and with its score, but slowly: it shows where a system is unsure.
_HALVING_RANK, _SHARPNESS = 20, 0.1
_FURTHEST = 1e6  # of scores, which may be minus infinity
_EXPANSION = 1.3  # bytes of a translation for one of its source, at the high end of the usual
_DOUBTED = 0.5  # of its weight is left to a system whose numbers differ from the source's


class Hypothesis(NamedTuple):
    text: str
    score: float = 0.0  # the system's own, such as a log-probability

    @classmethod
    def of(cls, entry: tuple[str, float]) -> Self:
        text, score = entry
        if not isinstance(text, str) or not score < np.inf:
            raise ValueError(entry)
        return cls(text, min(max(score, -_FURTHEST), _FURTHEST))


class Poll(NamedTuple):
    """One sentence's translations."""

    lists: Sequence[Sequence[Hypothesis]]  # by system, best first; empty where it abstains
    source: str | None = None

    @property
    def firsts(self) -> list[str]:
        return [listed[0].text if listed else "" for listed in self.lists]

    def flaws(self) -> list[list[str]]:
        """Of each system's first choice."""
        found, texts = flaws(self.firsts, self.source), [text for text in self.firsts if not is_blank(text)]
        if len(texts) == 2 and self.source and (sound := _shorter_if_sound(texts, found, self.source)):
            return flaws([*self.firsts, sound], self.source)[:-1]
        return found


def _shorter_if_sound(texts: Sequence[str], found: Sequence[Sequence[str]], source: str) -> str:
    """Two make no majority, so the longer is taken for the norm, unless the source speaks against it."""
    shorter, longer = sorted(texts, key=len)
    if shorter == source or len(longer) <= 1.1 * len(shorter):
        return ""
    small, large, usual = (len(text.encode(errors="replace")) for text in (shorter, longer, source))
    padded = any(TOO_SHORT in own for own in found) and small * large > (_EXPANSION * usual) ** 2
    return shorter if padded or len(loops(longer)) > len(loops(source)) else ""


def shares(found: Sequence[Sequence[str]], standing: Sequence[float]) -> dict[int, float]:
    """The weight of each system with no grave flaw, or failing those of each that has any text."""
    present = {system: standing[system] for system, own in enumerate(found) if EMPTY not in own}
    heeded = {system: weight for system, weight in present.items() if weight} or dict.fromkeys(present, 1.0)
    sound = {
        system: weight * (_DOUBTED if found[system] else 1)
        for system, weight in heeded.items()
        if not found[system] or found[system] == [NUMBERS]  # which may rightly be spelt out
    } or heeded
    total = sum(sound.values())
    return {system: weight / total for system, weight in sound.items()}


class Ballots(NamedTuple):
    """The distinct translations of some sentences, each of which has at least one."""

    texts: list[str]
    offsets: Array  # where each sentence's translations start
    # [translation, system]. Where a system abstains, the others fill its place, so each column sums to 1.
    says: Array
    firsts: Array  # [translation, system]: whether it is that system's first choice
    scores: Array  # [translation, system]: what the system gave it, or 0
    listed: Array  # [translation, system]: whether that system gave it at all
    doubted: Array  # whether its numbers differ from the source's
    weights: Array  # its say, over all systems by their standing

    @classmethod
    def of(cls, polls: Sequence[Poll], standing: Sequence[float], most: int) -> Self:
        """Lists are cut so that a sentence has no more than `most` translations."""
        texts: list[str] = []
        offsets, entries = [0], []
        for poll in polls:
            rows: dict[str, int] = {}
            found = poll.flaws()
            voters = shares(found, standing)
            for system, share in voters.items():
                listed, doubted = poll.lists[system], NUMBERS in found[system]
                for rank, (text, score) in enumerate(listed[: most // len(voters)]):
                    if not rank or not is_blank(text):
                        row = rows.setdefault(text, len(texts) + len(rows))
                        entries.append((row, system, rank, score, score - listed[0].score, share, doubted))
            texts += rows
            offsets.append(len(texts))
        return cls._tabulated(texts, np.array(offsets), np.array(entries), len(standing))

    @classmethod
    def _tabulated(cls, texts: list[str], offsets: Array, entries: Array, systems: int) -> Self:
        rows, columns, ranks, scores, behind, own_shares, doubted = entries[
            ::-1
        ].T  # a repeat yields to the first

        def table(values: Array | float) -> Array:
            cells = np.zeros((len(texts), systems), np.float32)
            cells[rows.astype(np.int64), columns.astype(np.int64)] = values
            return cells

        odds = Ragged(table(np.exp(_SHARPNESS * behind.clip(max=0)) / (1 + ranks / _HALVING_RANK)), offsets)
        totals = odds.sums()[odds.row_numbers()]
        says = odds.values / np.maximum(totals, 1)
        weights = (says * table(own_shares)).sum(axis=1)
        says = np.where(totals > 0, says, weights[:, None])
        return cls(
            texts,
            offsets,
            says,
            table(ranks == 0),
            table(scores),
            table(1),
            table(doubted).max(axis=1),
            weights,
        )

    @property
    def sentences(self) -> Array:
        """By translation."""
        return Ragged(self.weights, self.offsets).row_numbers()
