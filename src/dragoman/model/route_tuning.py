"""Chooses a pair's voters on the dev set, and tunes their vote."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from dragoman.combination.recipe import SINGLE, Recipe, standing_by_score
from dragoman.combination.tuning import DevSet, Tuner
from dragoman.engines.base import Request, Translation
from dragoman.engines.consensus import depths, poll_of
from dragoman.engines.running import translate_in_chunks
from dragoman.kernels.workers import Workers
from dragoman.metrics.scoring import score
from dragoman.model.library import Library, Packed
from dragoman.model.routes import DIRECT
from dragoman.model.routing import Kinds, open_voter

_FIRST_VOTERS = 3  # fewer make no majority
_TRIED = 2  # of the best voters left, at each step
_WORTH = 0.1  # BLEU points that a voter must add, for the time that it takes
_PATIENCE = 2  # steps that may fall short of that in a row
# The engines were tuned on this dev set, which flatters each alone: by about these points over its lines.
_FLATTERY = 300


class Tuning(NamedTuple):
    recipe: Packed
    voters: list[str]
    method: str
    dev_scores: dict[str, float]  # BLEU of each voter alone
    dev_bleu: float


def route(
    library: Library,
    lines: Mapping[str, list[str]],
    voters: Sequence[str],
    auto: bool,
    method: str,
    workers: Workers,
) -> Tuning:
    """`lines` has the dev set in the source and the target. With `auto`, only the worthwhile voters stay."""
    (source, target), quiet, tokeniser = lines, Workers(workers.threads), library.tokeniser(next(iter(lines)))
    requests = [Request(tokeniser.segment(line), source, target) for line in lines[source]]
    workers.progress.expect(len(voters) + 3 * (len(voters) > 1))

    def answers(voter: str, depth: int) -> list[list[Translation]]:
        engine = open_voter(library, source, target, voter, Kinds())
        results = list(translate_in_chunks(engine, [r._replace(n_best=depth) for r in requests], quiet))
        workers.progress.advance()
        return results

    def bleu(texts: Sequence[str]) -> float:
        return round(score(texts, lines[target], ["bleu"], target)["bleu"], 2)

    def dev_set(some: Sequence[str]) -> DevSet:
        return DevSet(
            list(map(poll_of, requests, zip(*map(lists.__getitem__, some), strict=True))), [lines[target]]
        )

    def untuned_bleu(some: Sequence[str]) -> float:
        recipe = Recipe(method, list(some), standing_by_score([scores[voter] for voter in some]))
        return bleu(
            [
                v.text
                for v in library.teller(recipe, target).count_in_chunks(dev_set(some).polls, False, quiet)
            ]
        )

    lists = {
        voter: answers(voter, depth) for voter, depth in zip(voters, depths(method, len(voters)), strict=True)
    }
    scores = {voter: bleu([best.text for best, *_ in own]) for voter, own in lists.items()}
    if auto:
        voters = add_greedily(
            sorted(voters, key=lambda voter: (voter != DIRECT, -scores[voter])), untuned_bleu
        )
    workers.progress.advance()
    best = max(voters, key=scores.__getitem__)
    if len(voters) > 1:
        tuner = Tuner(
            dev_set(voters).usable(), voters, library.tokeniser(target), quiet, library.fluency(target)
        )
        recipe = tuner.recipe(method)
        gain = recipe.dev_scores[method] - scores[best] + _FLATTERY / len(requests)
        if not auto or gain > _WORTH * (len(voters) - 1):
            return Tuning(Packed.of(recipe), list(voters), method, scores, recipe.dev_scores[method])
    return Tuning(Packed.of(Recipe(SINGLE, [best], [1])), [best], SINGLE, scores, scores[best])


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
