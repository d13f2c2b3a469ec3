"""Follows a recipe: polls in, verdicts out."""

import math
from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np

from dragoman.combination.ballots import Poll, shares
from dragoman.combination.fluency import Fluency
from dragoman.combination.method import Method, Setting, weigh
from dragoman.combination.recipe import METHODS, SINGLE, Recipe
from dragoman.combination.selection import MinimumRisk
from dragoman.combination.verdict import Verdict, Voice
from dragoman.errors import DragomanError, require_choice
from dragoman.kernels.workers import Workers, chunks
from dragoman.text.characters import is_blank
from dragoman.text.segments import Tokeniser

LONGEST_NETWORK = (
    6000  # bytes of a line. Alignment takes time in its square, so longer ones are chosen whole.
)
MOST_SYSTEMS = min(method.MOST_RIVALS for method in METHODS.values())
_CHUNK_COST = 1_500_000
_HEAVIEST = 1_000_000


class Teller:
    """Threads may share it."""

    def __init__(self, recipe: Recipe, tokeniser: Tokeniser, fluency: Fluency | None = None) -> None:
        require_choice("method", recipe.method, [*METHODS, SINGLE])
        standing = _checked_standing(recipe)
        self.recipe, self._setting = recipe, Setting(standing, tokeniser, fluency).knowing(recipe.evidence)
        self._method = METHODS.get(recipe.method, MinimumRisk)
        defaults = self._method.default_weights(self._setting)
        for name in recipe.weights:
            require_choice(f"feature of the {recipe.method} method", name, defaults)
        if not all(abs(weight) < _HEAVIEST for weight in recipe.weights.values()):
            raise DragomanError(f"a feature's weight must be between -{_HEAVIEST:,} and {_HEAVIEST:,}")
        self.weights = defaults | dict(recipe.weights)

    def count(self, polls: Sequence[Poll], n_best: int = 1, explain: bool = False) -> list[list[Verdict]]:
        """Each poll's verdicts, best first. Where no system has any text, the verdict is blank."""
        results = [[Verdict(_blank(poll), 0.0, self.recipe.method)] for poll in polls]
        if self.recipe.method == SINGLE:
            polls = [poll._replace(lists=[listed[:1] for listed in poll.lists]) for poll in polls]
        sizes = np.array(list(map(size_of, polls)), np.int64)
        too_long = (sizes > LONGEST_NETWORK) & (self.recipe.method == "network")
        for rows, method in ((~too_long & (sizes > 0), self._method), (too_long, MinimumRisk)):
            if numbers := np.flatnonzero(rows).tolist():
                for sentence, verdict in self._verdicts(
                    method([polls[n] for n in numbers], self._setting), n_best, explain
                ):
                    results[numbers[sentence]].append(verdict)
        results = [_distinct(verdicts[1:] or verdicts)[:n_best] for verdicts in results]
        if not explain:
            return results
        voices = map(self._voices, polls)
        return [
            [v._replace(voices=own) for v in verdicts] for verdicts, own in zip(results, voices, strict=True)
        ]

    def count_in_chunks(self, polls: Sequence[Poll], explain: bool, workers: Workers) -> Iterator[Verdict]:
        """Each poll's best verdict. Together they are one step of progress."""
        runs = chunks(np.array(list(map(cost_of, polls)), np.int64), _CHUNK_COST)
        counted = workers.map(lambda run: self.count(polls[run], 1, explain), runs)
        return (best for best, *_ in chain.from_iterable(counted))

    def _verdicts(self, method: Method, n_best: int, explain: bool) -> Iterator[tuple[int, Verdict]]:
        own = type(method) is self._method
        weights, name = (
            (self.weights, self.recipe.method) if own else (method.default_weights(self._setting), "mbr")
        )
        vector = np.array(list(weights.values()))
        # A network lists each primary beside the paths, so some wordings come twice.
        best = method.listed(vector).best(vector, 2 * n_best - 1)
        scored = zip(method.texts(best), weigh(best.features, vector).tolist(), strict=True)
        verdicts = [Verdict(text, score, name) for text, score in scored]
        if explain:
            details = zip(
                verdicts, best.features.tolist(), method.slots(best), method.pieces(best), strict=True
            )
            verdicts = [
                verdict._replace(
                    features=dict(zip(weights, features, strict=True)), slots=slots, pieces=pieces
                )
                for verdict, features, slots, pieces in details
            ]
        return zip(best.sentences.tolist(), verdicts, strict=True)

    def _voices(self, poll: Poll) -> list[Voice]:
        found = poll.flaws()
        weights = shares(found, self._setting.standing)
        return [
            Voice(name, text, round(weights.get(system, 0), 4), found[system])
            for system, (name, text) in enumerate(zip(self.recipe.systems, poll.firsts, strict=True))
        ]


def size_of(poll: Poll) -> int:
    """The bytes of its longest first choice; 0 if there is nothing to vote on."""
    texts = [text for text in poll.firsts if not is_blank(text)]
    if not texts or (poll.source is not None and is_blank(poll.source)):
        return 0
    return len(max(texts, key=len).encode(errors="replace"))


def cost_of(poll: Poll) -> int:
    size = max(map(len, poll.firsts)) + 20
    return size * (1 + size // 300) * sum(map(len, poll.lists)) ** 2


def _checked_standing(recipe: Recipe) -> list[float]:
    standing, systems = recipe.standing, len(recipe.systems)
    if not 0 < systems <= MOST_SYSTEMS:
        raise DragomanError(f"from 1 to {MOST_SYSTEMS} systems can vote, not {systems:,}")
    if len(standing) != systems:
        raise DragomanError(
            f"{systems} systems but {len(standing)} weights; give one for each, in their order"
        )
    if not all(0 <= weight < math.inf for weight in standing) or not any(standing):
        raise DragomanError("the systems' weights must be 0 or more, and one must be above 0")
    if recipe.method == SINGLE:
        return [float(system == np.argmax(standing)) for system in range(systems)]
    return [weight / max(standing) for weight in standing]


def _blank(poll: Poll) -> str:
    return poll.source if poll.source is not None and is_blank(poll.source) else ""


def _distinct(verdicts: list[Verdict]) -> list[Verdict]:
    firsts: dict[str, Verdict] = {}
    return [verdict for verdict in verdicts if firsts.setdefault(verdict.text, verdict) is verdict]
