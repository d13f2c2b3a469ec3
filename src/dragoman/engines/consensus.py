"""Any engines voting."""

from collections.abc import Mapping, Sequence
from typing import Self

from dragoman.combination.ballots import Hypothesis, Poll
from dragoman.combination.counting import Teller
from dragoman.combination.recipe import Recipe, standing_by_score
from dragoman.combination.verdict import Verdict
from dragoman.engines.base import Engine, Link, Request, Translation, overlap
from dragoman.text.segments import Tokeniser

DEPTH = 10  # translations asked of each engine. Its runners-up show where it is unsure.


class ConsensusEngine:
    """The voters are the systems of the teller's recipe. One that fails or has nothing to say abstains."""

    def __init__(self, voters: Mapping[str, Engine], teller: Teller) -> None:
        self._voters, self._teller = {name: voters[name] for name in teller.recipe.systems}, teller

    @classmethod
    def of(cls, voters: Mapping[str, Engine], target: str, method: str = "network") -> Self:
        """With equal voters and default weights."""
        return cls(voters, Teller(untuned_recipe(method, list(voters), []), Tokeniser(target)))

    def translate(self, requests: Sequence[Request]) -> list[list[Translation]]:
        asked = [request._replace(n_best=max(request.n_best, DEPTH)) for request in requests]
        answers = list(zip(*(_ask(name, voter, asked) for name, voter in self._voters.items()), strict=True))
        polls = [poll_of(request, own) for request, own in zip(requests, answers, strict=True)]
        most, explain = (
            max(request.n_best for request in requests),
            any(request.explain for request in requests),
        )
        return [
            [self._translation(verdict, own, request) for verdict in verdicts[: request.n_best]]
            if any(poll.firsts) or not request.segment.pieces
            else []
            for request, own, poll, verdicts in zip(
                requests, answers, polls, self._teller.count(polls, most, explain), strict=True
            )
        ]

    def _translation(
        self, verdict: Verdict, answers: Sequence[list[Translation]], request: Request
    ) -> Translation:
        notes = [note for listed in answers for translation in listed[:1] for note in translation.notes]
        plain = Translation(verdict.text, verdict.score, f"consensus ({verdict.method})", notes=notes)
        if not request.explain:
            return plain
        offered = {
            translation.text: translation
            for translation in sorted((t for listed in answers for t in listed), key=lambda t: bool(t.links))
        }
        links = [
            Link(link.source, link.target if piece.donor == verdict.text else piece.span)
            for piece in verdict.pieces
            for link in offered[piece.donor].links
            if overlap(link.target, piece.donor_span)
        ]
        return plain._replace(
            links=list(dict.fromkeys(links)),
            features=verdict.features,
            voices=verdict.voices,
            slots=verdict.slots,
        )


def untuned_recipe(method: str, voters: Sequence[str], dev_scores: Sequence[float | None]) -> Recipe:
    """The voters stand by their dev BLEU, if all have one."""
    known = [score for score in dev_scores if score is not None]
    standing = standing_by_score(known) if len(known) == len(voters) else [1.0] * len(voters)
    return Recipe(method, list(voters), standing)


def poll_of(request: Request, answers: Sequence[Sequence[Translation]]) -> Poll:
    return Poll(
        [[Hypothesis(t.text, t.score) for t in listed[:DEPTH]] for listed in answers], request.segment.text
    )


def _ask(name: str, engine: Engine, requests: Sequence[Request]) -> list[list[Translation]]:
    try:
        return engine.translate(requests)
    except Exception as error:
        if len(requests) == 1:
            return [[Translation("", 0.0, name, notes=[f"{name} failed, so it abstains: {error}"])]]
    # One by one, so that a request does not lose a voter for another's fault.
    return [_ask(name, engine, [request])[0] for request in requests]
