"""The methods that choose one translation whole: by minimum risk, or by that and further features."""

from collections.abc import Sequence

import numpy as np

from dragoman.combination.ballots import Poll
from dragoman.combination.method import Listed, Method, Setting
from dragoman.combination.verdict import Piece
from dragoman.kernels.ragged import Array, Ragged
from dragoman.metrics import bleu, chrf
from dragoman.metrics.pairwise import Grouped, Pairs
from dragoman.text.segments import Span
from dragoman.tune.tuner import Weights

# The tuner takes steps of one size, so these set how far it can move the weights of single systems.
_AGREEMENT_SCALE, _FIRST_SCALE = 0.5, 4


class MinimumRisk(Method):
    """Takes the translation with the highest expected chrF against all of them."""

    MOST_RIVALS = 400

    def __init__(self, polls: Sequence[Poll], setting: Setting) -> None:
        super().__init__(polls, setting)
        self._features = np.column_stack(self._columns()).astype(np.float32)

    @staticmethod
    def default_weights(setting: Setting) -> Weights:
        return {"chrF": 1.0} | setting.of_each_system("chrF")

    def _columns(self) -> list[Array]:
        ballots = self.ballots
        letters = Grouped(chrf.characters_of(ballots.texts), ballots.offsets)
        pairs = Pairs.of(letters, letters, chrf.ORDER)
        says = np.column_stack(
            [ballots.weights, _AGREEMENT_SCALE * (ballots.says - ballots.weights[:, None])]
        )
        return [pairs.expected(pairs.chrf(), says)]

    def listed(self, vector: Array) -> Listed:
        return Listed(
            Ragged.of_singles(np.arange(len(self._features))), self.ballots.sentences, self._features
        )

    def texts(self, listed: Listed) -> list[str]:
        return [self.ballots.texts[row] for row in listed.labels.values.tolist()]

    def pieces(self, listed: Listed) -> list[list[Piece]]:
        return [[Piece(Span(0, len(text)), text, Span(0, len(text)))] for text in self.texts(listed)]


class Selection(MinimumRisk):
    """Also weighs agreement in words, length, numbers, and the systems' own scores and ranks."""

    @staticmethod
    def default_weights(setting: Setting) -> Weights:
        shared = {
            "chrF": 0.7,
            "BLEU": 0.3,
            "length": 0.0,
            "doubted numbers": -2.0,
            "first": 0.0,
            "score": 0.0,
        }
        own = setting.of_each_system("first", "score")
        return MinimumRisk.default_weights(setting) | shared | own | setting.of_language_models()

    def _columns(self) -> list[Array]:
        ballots, words, fluency = self.ballots, self._split(), self.setting.fluency
        texts, sentences, lengths = (
            Grouped(words.texts, ballots.offsets),
            ballots.sentences,
            words.texts.lengths,
        )
        pairs = Pairs.of(texts, texts, bleu.ORDER)
        usual = np.bincount(sentences, lengths * ballots.weights)[sentences]
        scores = ballots.scores / np.sqrt(np.maximum(usual, 1))[:, None]
        return [
            *super()._columns(),
            pairs.expected(pairs.bleu(), ballots.weights[:, None]),
            lengths - usual,
            ballots.doubted,
            ballots.firsts.max(axis=1),
            scores.sum(axis=1) / np.maximum(np.count_nonzero(scores, axis=1), 1),
            _FIRST_SCALE * ballots.firsts,
            scores,
            *(
                [fluency.scores(words.texts.with_values(fluency.known_as(words)[words.texts.values]))]
                if fluency
                else []
            ),
        ]


class Rescoring(Selection):
    """Chooses from the first system's n-best list, by agreement with the others (Crego et al. 2009)."""

    def listed(self, vector: Array) -> Listed:
        own, sentences = self.ballots.listed[:, 0] > 0, self.ballots.sentences
        return (
            super().listed(vector).take(np.flatnonzero(own | (np.bincount(sentences, own) == 0)[sentences]))
        )
