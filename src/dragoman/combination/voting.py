"""The network method: votes word by word, and rescores the best paths beside the translations themselves."""

from collections.abc import Sequence

import numpy as np

from dragoman.combination.ballots import Poll
from dragoman.combination.coherence import MOST_TRANSLATIONS, Coherence
from dragoman.combination.grams import ORDER, Grams
from dragoman.combination.guards import sound
from dragoman.combination.method import Listed, Method, Setting, weigh
from dragoman.combination.network import Networks, Pairing, places_of
from dragoman.combination.paths import Scores, dissent, read_grams, search
from dragoman.combination.restoring import Restorer
from dragoman.combination.verdict import Piece, Slot
from dragoman.kernels.jit import kernel
from dragoman.kernels.ragged import Array, Ragged, row
from dragoman.metrics import bleu
from dragoman.metrics.pairwise import Grouped, Pairs
from dragoman.tune.tuner import Weights

_RESCORED = 50  # paths
# Untuned, the votes must outweigh the n-grams, of which each translation has all its own.
_OF_GRAMS = {
    "words": -1.0,
    "letters": 0.0,
    **{f"{n}-grams": 1.0 for n in range(1, ORDER + 1)},
    **{f"seen {n}-grams": 0.0 for n in range(3, ORDER + 1)},
    "word habits": 1.5,
    "phrase habits": 1.5,
}
_SHARED = {"votes": 8.0, "primary": 1.0, **_OF_GRAMS}
_OWN = ("votes", "primary", "n-grams")
_OWN_SCALE = 0.5  # the tuner takes steps of one size, so this sets how far it can move one system's weights


class Vote(Method):
    MOST_RIVALS = MOST_TRANSLATIONS

    def __init__(self, polls: Sequence[Poll], setting: Setting) -> None:
        super().__init__(polls, setting)
        ballots, self.words, pairing = self.ballots, self._split(), Pairing.of(self.ballots)
        self.grams = Grams.of(self.words, ballots.sentences, np.column_stack([ballots.says, ballots.weights]))
        self.links = pairing.links(self.words, setting.tables.synonyms)
        self.networks = Networks.of(self.words, pairing, places_of(self.links))
        self._coherence = Coherence(self.words, self.networks, ballots.weights)
        self._owners = ballots.sentences[pairing.primaries]
        self._says = np.column_stack([ballots.weights, _OWN_SCALE * ballots.says])
        self._known_as = setting.fluency.known_as(self.words) if setting.fluency else self.words.key_ids
        self._restorer = Restorer(ballots, self.words, self.grams, setting.evidence)
        self.heed(setting.tables.habits.get(self.grams.hashes, np.zeros_like(self.grams.weights)))

    @staticmethod
    def default_weights(setting: Setting) -> Weights:
        return _SHARED | setting.of_each_system(*_OWN) | {"BLEU": 0.0} | setting.of_language_models()

    def heed(self, habits: Array) -> None:
        """Takes the references' habit for each n-gram."""
        grams, words = self.grams, self.words
        by_length = grams.lengths[:, None] == np.arange(1, ORDER + 1)
        single, letters = by_length[:, 0], words.key_letters.lengths[words.key_ids[grams.last_words]]
        columns = [
            single,
            single * letters / 10,
            by_length * grams.weights[:, None],
            by_length[:, 2:],
            habits * single,
            habits * ~single,
            _OWN_SCALE / ORDER * (grams.support - grams.weights[:, None]),
        ]
        self._gram_features = grams.with_suffixes(np.column_stack(columns).astype(np.float32))

    def listed(self, vector: Array) -> Listed:
        """The best paths that pass the guards, and each primary as it stands."""
        networks, primaries = self.networks, self.networks.pairing.primaries
        shared, own = np.split(
            vector[: len(_SHARED) + len(_OWN) * len(self.setting.standing)], [len(_SHARED)]
        )
        votes, leads, grams = own.reshape(len(_OWN), -1)
        scores = Scores(
            weigh(self._says, np.append(shared[0], votes)),
            weigh(self._says[primaries], np.append(shared[1], leads)),
            weigh(self._gram_features, np.append(shared[2:], grams)),
        )
        firsts = np.searchsorted(self._owners, np.arange(len(self.ballots.offsets)))
        found, sentences = search(networks, firsts, self.grams.automaton, scores, _RESCORED)
        passed = sound(self.words, self.ballots.offsets, networks.words(found), sentences)
        kept = np.flatnonzero(passed & self._coherence.holds(found))
        sentences = np.concatenate([sentences[kept], self._owners])
        order = np.argsort(sentences, kind="stable")
        paths, sentences = (
            Ragged.concatenate([found.take(kept), networks.primary_paths()]).take(order),
            sentences[order],
        )
        texts = networks.words(paths)
        features = [
            *self._search_features(paths, texts, sentences),
            *self._rescoring_features(texts, sentences),
        ]
        return Listed(paths, sentences, np.hstack(features, dtype=np.float32))

    def texts(self, listed: Listed) -> list[str]:
        return self._restorer.texts(self.networks.words(listed.labels), listed.sentences)

    def pieces(self, listed: Listed) -> list[list[Piece]]:
        return self._restorer.pieces(self.networks.words(listed.labels), listed.sentences)

    def slots(self, listed: Listed) -> list[list[Slot]]:
        described = zip(listed.labels.lists(), listed.sentences.tolist(), strict=True)
        return [self._restorer.slots(self.networks.cells, path, sentence) for path, sentence in described]

    def _search_features(self, paths: Ragged, texts: Ragged, sentences: Array) -> list[Array]:
        networks, says = self.networks, self._says
        votes = np.zeros((paths.rows, says.shape[1]), np.float32)
        _add_votes(dissent(networks, paths), self.ballots.offsets, sentences, says, votes)
        slots = paths.values[paths.offsets[:-1]] // networks.cells.shape[1]
        primary = says[networks.pairing.primaries[np.searchsorted(networks.offsets, slots)]]
        grams = np.zeros((paths.rows, self._gram_features.shape[1]), np.float32)
        _add_rows(
            self._gram_features, read_grams(self.grams.automaton, texts, self.words.starts[sentences]), grams
        )
        shared, own = np.split(grams, [len(_OF_GRAMS)], axis=1)
        return [votes[:, :1], primary[:, :1], shared, votes[:, 1:], primary[:, 1:], own]

    def _rescoring_features(self, texts: Ragged, sentences: Array) -> list[Array]:
        ballots, fluency = self.ballots, self.setting.fluency
        paths = Grouped(texts, np.searchsorted(sentences, np.arange(len(ballots.offsets))))
        pairs = Pairs.of(paths, Grouped(self.words.texts, ballots.offsets), bleu.ORDER)
        # Like the other features, it grows with the sentence.
        agreement = pairs.expected(pairs.bleu() * pairs.wanted[:, 0] / 200, ballots.weights[:, None])
        return [
            agreement,
            *([fluency.scores(texts.with_values(self._known_as[texts.values]))] if fluency else []),
        ]


@kernel
def _add_votes(differences: Array, offsets: Array, sentences: Array, says: Array, votes: Array) -> None:
    for path, sentence in enumerate(sentences):
        for column, text in enumerate(range(offsets[sentence], offsets[sentence + 1])):
            for system in range(says.shape[1]):
                votes[path, system] -= differences[path, column] * says[text, system]


@kernel
def _add_rows(table: Array, rows: Ragged, totals: Array) -> None:
    for number in range(len(totals)):
        for chosen in row(rows, number):
            for column in range(table.shape[1]):
                totals[number, column] += table[chosen, column]
