"""Any engines voting."""

from collections.abc import Mapping, Sequence
from typing import Self

from dragoman.combination.ballots import Hypothesis, Poll
from dragoman.combination.counting import Teller
from dragoman.combination.recipe import SINGLE, Recipe, standing_by_score
from dragoman.combination.verdict import Verdict
from dragoman.engines.base import Engine, Request, Translation
from dragoman.engines.overlaps import Overlaps
from dragoman.text.characters import is_blank
from dragoman.text.segments import Link, Tokeniser
from dragoman.text.terms import missing

# Translations to ask for, since an engine's runners-up show where it is unsure.
_IN_ALL, _FEWEST_EACH, _RESCORED = 24, 4, 50


class ConsensusEngine:
    """The voters are the systems of the teller's recipe. One that fails or has nothing to say abstains.

    If none has anything but failures to report, the result is blank, and its notes say why.
    """

    def __init__(self, voters: Mapping[str, Engine], teller: Teller, name: str = "") -> None:
        self._name = f"{name} consensus".strip()
        self._voters, self._teller = {name: voters[name] for name in teller.recipe.systems}, teller

    @classmethod
    def of(cls, voters: Mapping[str, Engine], target: str, method: str = "network") -> Self:
        """With equal voters and default weights."""
        return cls(voters, Teller(untuned_recipe(method, list(voters), []), Tokeniser(target)))

    def translate(self, requests: Sequence[Request]) -> list[list[Translation]]:
        deep = zip(self._voters.items(), depths(self._teller.recipe.method, len(self._voters)), strict=True)
        asked = (
            _ask(name, voter, [r._replace(n_best=depth) for r in requests]) for (name, voter), depth in deep
        )
        answers = list(map(_obedient, requests, zip(*asked, strict=True)))
        polls, most = list(map(poll_of, requests, answers)), max((r.n_best for r in requests), default=1)
        counted = self._teller.count(polls, most, any(request.explain for request in requests))
        return [
            self._translations(verdicts[: request.n_best], own, request) if any(own) else []
            for request, own, verdicts in zip(requests, answers, counted, strict=True)
        ]

    def _translations(
        self, verdicts: Sequence[Verdict], answers: Sequence[list[Translation]], request: Request
    ) -> list[Translation]:
        """Where the vote has cut a term apart, a voter's own translation stands."""
        results = [self._translation(verdict, answers, request) for verdict in verdicts]
        if not request.terms:
            return results
        leader = self._leader(answers)
        allowed = len(missing(request.terms, leader.text))
        whole = [result for result in results if len(missing(request.terms, result.text)) <= allowed]
        return whole or [leader]

    def _leader(self, answers: Sequence[list[Translation]]) -> Translation:
        """The translation of the voter who stands highest, of those that have one."""
        voters = zip(self._teller.recipe.standing, answers, strict=True)
        heard = [(standing, listed[0]) for standing, listed in voters if listed]
        return max(heard, key=lambda entry: (bool(entry[1].text), entry[0]))[1]

    def _translation(
        self, verdict: Verdict, answers: Sequence[list[Translation]], request: Request
    ) -> Translation:
        notes = [note for listed in answers for translation in listed[:1] for note in translation.notes]
        plain = Translation(verdict.text, verdict.score, f"{self._name} ({verdict.method})", notes=notes)
        if not request.explain:
            return plain
        pivots = (listed[0].legs[0].text if listed and listed[0].legs else "" for listed in answers)
        return plain._replace(
            links=_links(verdict, answers),
            features=verdict.features,
            voices=[voice._replace(pivot=pivot) for voice, pivot in zip(verdict.voices, pivots, strict=True)],
            slots=verdict.slots,
        )


def untuned_recipe(method: str, voters: Sequence[str], dev_scores: Sequence[float | None]) -> Recipe:
    """The voters stand by their dev BLEU, if all have one."""
    known = [score for score in dev_scores if score is not None]
    standing = standing_by_score(known) if len(known) == len(voters) else [1.0] * len(voters)
    return Recipe(method, list(voters), standing)


def depths(method: str, voters: int) -> list[int]:
    """How many translations to ask of each."""
    if method == "rescore":
        return [_RESCORED] + [1] * (voters - 1)
    return [1 if method == SINGLE else max(_FEWEST_EACH, _IN_ALL // voters)] * voters


def poll_of(request: Request, answers: Sequence[Sequence[Translation]]) -> Poll:
    """Where only other sources have the text, there is no source to check by."""
    source = request.segment.text
    checked = not is_blank(source) or all(map(is_blank, request.others.values()))
    return Poll(
        [[Hypothesis(t.text, t.score) for t in listed] for listed in answers], source if checked else None
    )


def _links(verdict: Verdict, answers: Sequence[list[Translation]]) -> list[Link]:
    """Each piece keeps the links that it had in the translation that it came from."""
    offered = {own.text: own.links for listed in answers for own in listed if own.links}
    donors = {
        text: Overlaps(offered.get(text, ()), lambda link: link.target)
        for text in {piece.donor for piece in verdict.pieces}
    }
    links = (
        Link(link.source, link.target if piece.donor == verdict.text else piece.span)
        for piece in verdict.pieces
        for link in donors[piece.donor].on(piece.donor_span)
    )
    return list(dict.fromkeys(links))


def _obedient(request: Request, answers: Sequence[list[Translation]]) -> Sequence[list[Translation]]:
    """Only the translations that honour most of the terms get a vote. Word of a failure stays."""
    if not request.terms:
        return answers
    faults = {t.text: len(missing(request.terms, t.text)) for listed in answers for t in listed}
    fewest = min(faults.values(), default=0)
    return [[t for t in listed if faults[t.text] == fewest or not t.text] for listed in answers]


def _ask(name: str, engine: Engine, requests: Sequence[Request]) -> list[list[Translation]]:
    try:
        return engine.translate(requests)
    except Exception as error:
        if len(requests) == 1:
            return [[Translation("", 0.0, name, notes=[f"{name} failed, so it abstains: {error}"])]]
    # One by one, so that a request does not lose a voter for another's fault.
    return [_ask(name, engine, [request])[0] for request in requests]
