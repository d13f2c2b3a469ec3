"""Tunes each method on a dev set, and tells by cross-validation which is worth using."""

from collections.abc import Sequence
from itertools import pairwise, starmap
from typing import ClassVar, NamedTuple

import numpy as np

from dragoman.combination.ballots import Poll
from dragoman.combination.counting import LONGEST_NETWORK, size_of
from dragoman.combination.evidence import Evidence
from dragoman.combination.fluency import Fluency
from dragoman.combination.habits import Habits
from dragoman.combination.learning import References, lexical_evidence
from dragoman.combination.method import Listed, Method, Setting
from dragoman.combination.recipe import METHODS, SINGLE, Recipe, standing_by_score
from dragoman.combination.voting import Vote
from dragoman.kernels.ragged import Array
from dragoman.kernels.workers import Workers
from dragoman.metrics import bleu, chrf
from dragoman.metrics.batch import Encoded
from dragoman.metrics.caveats import looks_unspaced
from dragoman.metrics.significance import chance_of_no_gain
from dragoman.progress import Progress
from dragoman.text.characters import is_blank
from dragoman.text.segments import Tokeniser
from dragoman.tune.tuner import Candidates, Weights, tune

# Neighbouring lines share their topic, so the dev set is held out in runs and not line by line.
BLOCKS = 10
FEWEST_LINES = 2 * BLOCKS
_BY_CHARACTERS = "ja"  # stands for any language whose BLEU counts characters
_OF_BLEU = 2 * bleu.ORDER + 1  # columns of statistics; chrF's follow
_CHANCE = 0.1  # the most, that a method's gain over the best system is luck


class DevSet(NamedTuple):
    polls: Sequence[Poll]
    references: Sequence[Sequence[str]]  # a list for each translator

    def usable(self) -> "DevSet":
        return self.take(
            [
                row
                for row, poll in enumerate(self.polls)
                if 0 < size_of(poll) <= LONGEST_NETWORK
                and not any(is_blank(lines[row]) for lines in self.references)
            ]
        )

    def take(self, rows: Sequence[int]) -> "DevSet":
        return DevSet(
            [self.polls[row] for row in rows], [[lines[row] for row in rows] for lines in self.references]
        )

    def statistics(self, texts: Sequence[str], language: str) -> Array:
        return np.hstack([metric.statistics(texts, self.references, language) for metric in (bleu, chrf)])


def blocks_of(lines: int) -> list[range]:
    return list(starmap(range, pairwise(lines * block // BLOCKS for block in range(BLOCKS + 1))))


class Tuner:
    """For a dev set in which every line is usable."""

    def __init__(
        self,
        dev: DevSet,
        systems: Sequence[str],
        tokeniser: Tokeniser,
        workers: Workers,
        fluency: Fluency | None = None,
    ) -> None:
        self._systems, self._workers = list(systems), workers
        self._trials: dict[str, Trial] = {}
        self._language = tokeniser.language
        if not tokeniser.language and looks_unspaced(dev.references[0]):
            tokeniser = tokeniser._replace(language=_BY_CHARACTERS)
        firsts = zip(*(poll.firsts for poll in dev.polls), strict=True)
        self._alone = [dev.statistics(texts, tokeniser.language) for texts in firsts]
        self._scores = np.array([_bleu(own.sum(axis=0)) for own in self._alone])
        self._setting = Setting(standing_by_score(self._scores.tolist()), tokeniser, fluency)
        self._blocks = list(map(dev.take, blocks_of(len(dev.polls))))

    def best(self, methods: Sequence[str]) -> Recipe:
        """The best of the methods, or the best system if that method is not surely better."""
        self._workers.progress.expect(len(methods) + 1)
        method = max(methods, key=lambda method: self.trial(method).score)
        chance = chance_of_no_gain(self._alone[self._scores.argmax()], self.trial(method).held_out, _bleu)
        return self.recipe(method if chance <= _CHANCE else SINGLE)

    def recipe(self, method: str) -> Recipe:
        """Tuned on the whole dev set, with the scores of the methods tried so far."""
        recipe = Recipe(method, self._systems, list(self._setting.standing), language=self._language)
        if method != SINGLE:
            trial = self.trial(method)
            weights = {name: round(weight, 4) for name, weight in trial.tuned(range(BLOCKS)).items()}
            recipe = recipe._replace(weights=weights, evidence=trial.evidence())
        scores = {SINGLE: float(self._scores.max())} | {
            name: trial.score for name, trial in self._trials.items()
        }
        self._workers.progress.advance()
        return recipe._replace(dev_scores={name: round(score, 2) for name, score in scores.items()})

    def trial(self, method: str) -> "Trial":
        if method not in self._trials:
            kind = _NetworkTrial if METHODS[method] is Vote else Trial
            self._trials[method] = kind(METHODS[method], self._blocks, self._setting, self._workers)
            self._workers.progress.advance()
        return self._trials[method]


class Trial:
    """One method on the blocks of a dev set. Each half is scored with the weights tuned on the other."""

    START: ClassVar[Weights] = {}  # where tuning starts from other weights than the defaults

    def __init__(
        self, method: type[Method], blocks: Sequence[DevSet], setting: Setting, workers: Workers
    ) -> None:
        self._blocks, self._setting, self._workers = blocks, setting, workers
        self._start, self._prepared = method.default_weights(setting) | self.START, self._prepare(method)
        halves = [np.array(list(self.tuned(range(first, len(blocks), 2)).values())) for first in (1, 0)]

        def translated(block: int) -> Array:
            prepared, vector = self._prepared[block], halves[block % 2]
            texts = prepared.texts(prepared.listed(vector).best(vector, 1))
            return blocks[block].statistics(texts, setting.tokeniser.language)

        self.held_out = np.concatenate(list(workers.stream(translated, range(len(blocks)))))
        self.score = _bleu(self.held_out.sum(axis=0))

    def tuned(self, blocks: Sequence[int]) -> Weights:
        firsts = np.cumsum([0, *(len(self._blocks[block].polls) for block in blocks)])

        def decode(vector: Array, _: int) -> Candidates:
            def decode_block(place: int) -> Candidates:
                listed = self._prepared[blocks[place]].listed(vector)
                statistics = self._statistics(blocks[place], listed)
                return Candidates(listed.sentences + firsts[place], listed.features, statistics)

            return Candidates.concatenate(
                list(self._workers.stream(decode_block, range(len(blocks))))
            ).ranked(vector)

        return tune(self._start, decode, _merit, Progress())

    def evidence(self) -> Evidence:
        return Evidence()

    def _prepare(self, method: type[Method]) -> Sequence[Method]:
        prepared = list(self._workers.stream(lambda block: method(block.polls, self._setting), self._blocks))
        self._of_translations = [
            block.take(own.ballots.sentences.tolist()).statistics(
                own.ballots.texts, self._setting.tokeniser.language
            )
            for block, own in zip(self._blocks, prepared, strict=True)
        ]
        return prepared

    def _statistics(self, block: int, listed: Listed) -> Array:
        return self._of_translations[block][listed.labels.values]


class _NetworkTrial(Trial):
    """Learns the evidence first, and counts BLEU on words, since writing every path would take long."""

    START: ClassVar[Weights] = {"votes": 2.0, "words": -1.8}  # near the middle of what it finds

    def evidence(self) -> Evidence:
        return self._setting.evidence._replace(habits=self._habits.entries())

    def _prepare(self, method: type[Method]) -> Sequence[Method]:
        def networks(block: DevSet) -> tuple[Vote, References]:
            return Vote(block.polls, self._setting), References.of(block.references, self._setting)

        self._setting = self._setting.knowing(lexical_evidence(self._workers.stream(networks, self._blocks)))
        self._networks = list(self._workers.stream(networks, self._blocks))
        self._habits = Habits(self._networks)
        for block, (vote, _) in enumerate(self._networks):
            vote.heed(self._habits.from_the_others(block))
        return [vote for vote, _ in self._networks]

    def _statistics(self, block: int, listed: Listed) -> Array:
        vote, (references, _) = self._networks[block]
        paths, translators = vote.networks.words(listed.labels), len(self._blocks[block].references)
        words = vote.words.scoring_units(paths), listed.sentences, references.scoring_units(references.texts)
        letters = vote.words.letters(paths), listed.sentences, references.letters(references.texts)
        return np.hstack(
            [
                bleu.word_statistics(*words, translators),
                chrf.character_statistics(Encoded(*letters, translators)),
            ]
        )


def _bleu(totals: Array) -> float:
    return bleu.score(totals[:_OF_BLEU])


def _merit(totals: Array) -> float:
    """BLEU alone would be bought with shorter words and sentences, which chrF minds.

    It is a product, since in a sum chrF would swamp a low BLEU.
    """
    return 2 * _bleu(totals) ** 0.4 * chrf.score(totals[_OF_BLEU:]) ** 0.6
