"""Chooses a pair's voters on the dev set, and tunes their vote."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from dragoman.combination.ballots import Poll
from dragoman.combination.recipe import SINGLE, Recipe
from dragoman.combination.tuning import DevSet, Tuner
from dragoman.engines.base import Request
from dragoman.engines.consensus import depths, poll_of, untuned_recipe
from dragoman.engines.running import translate_in_chunks
from dragoman.kernels.workers import Workers
from dragoman.metrics.scoring import score
from dragoman.model.library import Library
from dragoman.model.routes import DEFAULT_METHOD, DIRECT, Route
from dragoman.model.routing import Kinds, open_voters
from dragoman.model.voters import outside_in
from dragoman.model.votes import Packed, fluency_of, teller_of

_FIRST_VOTERS = 3  # fewer make no majority
_TRIED = 2  # of the best voters left, at each step
_WORTH = 0.05  # BLEU points that a voter must add, for the time that it takes
_OUTSIDE_WORTH = 0.3  # likewise, of an outside engine, which is slower or costs money
_PATIENCE = 2  # steps that may fall short of that in a row
# The engines were tuned on this dev set, which flatters each alone: by about these points over its lines.
_FLATTERY = 300


class RouteJob(NamedTuple):
    source: str
    target: str
    voters: Sequence[str]
    auto: bool = True  # whether only the worthwhile voters stay
    method: str = DEFAULT_METHOD
    flattered: bool = True  # whether the dev set is the one that the engines were tuned on


class Tuning(NamedTuple):
    recipe: Packed
    voters: list[str]
    method: str
    dev_scores: dict[str, float]  # BLEU of each voter alone
    dev_bleu: float


class Hearing:
    """Some voters' translations of some lines, which can then vote in any company."""

    def __init__(
        self, library: Library, job: RouteJob, lines: Mapping[str, list[str]], workers: Workers
    ) -> None:
        self._library, self._job, self._workers = library, job, Workers(workers.threads)
        segments = map(library.tokeniser(job.source).segment, lines[job.source])
        self._references = lines[job.target]
        self._requests = [Request(segment, job.source, job.target) for segment in segments]
        self._lists, own = {}, [voter for voter in job.voters if not outside_in(voter)]
        deepest = depths(job.method, min(len(own) or 1, _FIRST_VOTERS) if job.auto else len(job.voters))
        for place, voter in enumerate(job.voters):
            engine = open_voters(library, job.source, job.target, Route([voter]), Kinds(keep=True))
            deep = [request._replace(n_best=deepest[-1 if place else 0]) for request in self._requests]
            heard = Workers(workers.threads, workers.progress) if outside_in(voter) else self._workers
            self._lists[voter] = list(translate_in_chunks(engine, deep, heard))
            workers.progress.advance(not outside_in(voter))  # a slow one has told of each chunk
        self.alone = {voter: self._bleu(self.texts([voter])) for voter in job.voters}

    def texts(self, voters: Sequence[str], recipe: Recipe | None = None) -> list[str]:
        """What they vote for; with no recipe, what the first says."""
        if recipe is None:
            return [best.text for best, *_ in self._lists[voters[0]]]
        teller = teller_of(self._library, recipe, self._job.target)
        return [verdict.text for verdict in teller.count_in_chunks(self._polls(voters), False, self._workers)]

    def untuned_bleu(self, voters: Sequence[str]) -> float:
        recipe = untuned_recipe(self._job.method, voters, [self.alone[voter] for voter in voters])
        return self._bleu(self.texts(voters, recipe))

    def tuned(self, voters: Sequence[str]) -> Recipe:
        dev = DevSet(self._polls(voters), [self._references])
        library, target = self._library, self._job.target
        tuner = Tuner(
            dev.usable(), voters, library.tokeniser(target), self._workers, fluency_of(library, target)
        )
        return tuner.recipe(self._job.method)

    def _polls(self, voters: Sequence[str]) -> list[Poll]:
        deep = zip(voters, depths(self._job.method, len(voters)), strict=True)
        lists = ([listed[:depth] for listed in self._lists[voter]] for voter, depth in deep)
        return list(map(poll_of, self._requests, zip(*lists, strict=True)))

    def _bleu(self, texts: Sequence[str]) -> float:
        return round(score(texts, self._references, ["bleu"], self._job.target)["bleu"], 2)


def route(library: Library, job: RouteJob, lines: Mapping[str, list[str]], workers: Workers) -> Tuning:
    """`lines` has the dev set by language."""
    workers.progress.expect(2 * len(job.voters))
    hearing, voters = Hearing(library, job, lines, workers), list(job.voters)
    scores = hearing.alone
    if job.auto and any(map(outside_in, voters)):
        return _with_outside(hearing, job)
    if job.auto:
        voters = add_greedily(
            sorted(voters, key=lambda voter: (voter != DIRECT, -scores[voter])), hearing.untuned_bleu
        )
    workers.progress.advance(len(job.voters) / 2)
    best = max(voters, key=scores.__getitem__)
    if len(voters) > 1:
        recipe = hearing.tuned(voters)
        reached = recipe.dev_scores[job.method]
        gain = reached - scores[best] + job.flattered * _FLATTERY / len(lines[job.source])
        if not job.auto or gain > _WORTH * (len(voters) - 1):
            return Tuning(Packed.of(recipe), voters, job.method, scores, reached)
    return Tuning(Packed.of(Recipe(SINGLE, [best], [1])), [best], SINGLE, scores, scores[best])


def _with_outside(hearing: Hearing, job: RouteJob) -> Tuning:
    """Each outside voter joins the model's own if their tuned vote gains by it, or takes their place."""
    scores = hearing.alone

    def tuning(voters: list[str]) -> Tuning:
        if len(voters) == 1:
            return Tuning(Packed.of(Recipe(SINGLE, voters, [1])), voters, SINGLE, scores, scores[voters[0]])
        recipe = hearing.tuned(voters)
        return Tuning(Packed.of(recipe), voters, job.method, scores, recipe.dev_scores[job.method])

    best = tuning([voter for voter in job.voters if not outside_in(voter)])
    for voter in sorted(filter(outside_in, job.voters), key=lambda voter: -scores[voter]):
        rival = max(tuning([voter]), tuning([*best.voters, voter]), key=lambda own: own.dev_bleu)
        best = rival if rival.dev_bleu > best.dev_bleu + _OUTSIDE_WORTH else best
    return best


def add_greedily(ranked: Sequence[str], bleu: Callable[[Sequence[str]], float]) -> list[str]:
    if len(ranked) <= _FIRST_VOTERS:
        return list(ranked)
    steps: list[tuple[float, list[str]]] = []
    for chosen, reached in greedy_steps(ranked, bleu):
        steps.append((reached - _WORTH * len(chosen), chosen))
        if max(steps) not in steps[-_PATIENCE:]:
            break
    return max(steps)[1]


def greedy_steps(
    ranked: Sequence[str], bleu: Callable[[Sequence[str]], float]
) -> Iterator[tuple[list[str], float]]:
    """Ever more of the voters, with their BLEU together."""
    chosen = list(ranked[:_FIRST_VOTERS])
    yield chosen, bleu(chosen)
    while left := [voter for voter in ranked if voter not in chosen]:
        reached, chosen = max((bleu([*chosen, voter]), [*chosen, voter]) for voter in left[:_TRIED])
        yield chosen, reached
