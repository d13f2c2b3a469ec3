"""The network method: votes word by word, and rescores the best paths beside the translations themselves."""

from collections.abc import Sequence

import numpy as np

from dragoman.combination.ballots import Poll
from dragoman.combination.coherence import MOST_TRANSLATIONS, Coherence
from dragoman.combination.grams import ORDER, Grams
from dragoman.combination.guards import Guards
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
_DEFAULTS = {
    "votes": 8.0,
    "primary": 1.0,
    "words": -1.0,
    "letters": 0.0,
    **{f"{n}-grams": 1.0 for n in range(1, ORDER + 1)},
    **{f"seen {n}-grams": 0.0 for n in range(3, ORDER + 1)},
    "word habits": 1.5,
    "phrase habits": 1.5,
    "BLEU": 0.0,
}
_OWN_SCALE = 0.5  # the tuner takes steps of one size, so this sets how far it can move one system's weights


class Vote(Method):
    MOST_RIVALS = MOST_TRANSLATIONS

    def __init__(self, polls: Sequence[Poll], setting: Setting) -> None:
        super().__init__(polls, setting)
        ballots, self.words, pairing = self.ballots, self._split(), Pairing.of(self.ballots)
        self.grams = Grams.of(self.words, ballots.sentences, np.column_stack([ballots.says, ballots.weights]))
        self.links = pairing.links(self.words, setting.tables.synonyms)
        self.networks = Networks.of(self.words, pairing, places_of(self.links))
        self._guards = Guards(self.words, ballots.sentences)
        self._coherence = (
            None if setting.mixes_freely else Coherence(self.words, self.networks, ballots.weights)
        )
        self._owners = ballots.sentences[pairing.primaries]
        self._says = np.column_stack([ballots.weights, _OWN_SCALE * ballots.says])
        self._known_as = setting.fluency.known_as(self.words) if setting.fluency else self.words.key_ids
        self._restorer = Restorer(ballots, self.words, self.networks, setting.evidence)
        self.heed(setting.tables.habits.get(self.grams.hashes, np.zeros_like(self.grams.weights)))

    @staticmethod
    def default_weights(setting: Setting) -> Weights:
        return (
            _DEFAULTS | setting.of_each_system("votes", "primary", "n-grams") | setting.of_language_models()
        )

    def heed(self, habits: Array) -> None:
        """Takes the references' habit for each n-gram."""
        grams, words, lengths = self.grams, self.words, self.grams.lengths
        single, own = lengths == 1, _OWN_SCALE / ORDER * (grams.support - grams.weights[:, None])
        columns = {
            "words": single,
            "letters": single * words.key_letters.lengths[words.key_ids[grams.last_words]] / 10,
            **{f"{n}-grams": (lengths == n) * grams.weights for n in range(1, ORDER + 1)},
            **{f"seen {n}-grams": lengths == n for n in range(3, ORDER + 1)},
            "word habits": habits * single,
            "phrase habits": habits * ~single,
            **dict(zip(self.setting.of_each_system("n-grams"), own.T, strict=True)),
        }
        self._gram_names = list(columns)
        self._gram_table = grams.with_suffixes(np.array(list(columns.values()), np.float32).T.copy())

    def listed(self, vector: Array) -> Listed:
        """The best paths that pass the guards, and each primary as it stands."""
        networks, weights = self.networks, dict(zip(self.default_weights(self.setting), vector, strict=True))
        found, sentences = self._search(weights)
        passed = self._guards.admit(networks.words(found), sentences)
        kept = np.flatnonzero(passed & self._coherence.holds(found) if self._coherence else passed)
        sentences = np.concatenate([sentences[kept], self._owners])
        order = np.argsort(sentences, kind="stable")
        paths, sentences = (
            Ragged.concatenate([found.take(kept), networks.primary_paths()]).take(order),
            sentences[order],
        )
        texts = networks.words(paths)
        columns = self._search_features(paths, texts, sentences) | self._rescoring_features(texts, sentences)
        return Listed(paths, sentences, np.array([columns[name] for name in weights], np.float32).T.copy())

    def texts(self, listed: Listed) -> list[str]:
        return self._restorer.texts(listed.labels, listed.sentences)

    def pieces(self, listed: Listed) -> list[list[Piece]]:
        return self._restorer.pieces(listed.labels, listed.sentences)

    def slots(self, listed: Listed) -> list[list[Slot]]:
        described = zip(listed.labels.lists(), listed.sentences.tolist(), strict=True)
        return [self._restorer.slots(path, sentence) for path, sentence in described]

    def _by_system(self, feature: str) -> list[str]:
        """The names that go with the columns of `_says`."""
        return [feature, *self.setting.of_each_system(feature)]

    def _search(self, weights: Weights) -> tuple[Ragged, Array]:
        def weighed(table: Array, names: Sequence[str]) -> Array:
            return weigh(table, np.array([weights[name] for name in names]))

        scores = Scores(
            weighed(self._says, self._by_system("votes")),
            weighed(self._says[self.networks.pairing.primaries], self._by_system("primary")),
            weighed(self._gram_table, self._gram_names),
        )
        firsts = np.searchsorted(self._owners, np.arange(len(self.ballots.offsets)))
        return search(self.networks, firsts, self.grams.automaton, scores, _RESCORED)

    def _search_features(self, paths: Ragged, texts: Ragged, sentences: Array) -> dict[str, Array]:
        networks, says = self.networks, self._says
        votes = np.zeros((paths.rows, says.shape[1]), np.float32)
        _add_votes(dissent(networks, paths), self.ballots.offsets, sentences, says, votes)
        slots = paths.values[paths.offsets[:-1]] // networks.cells.shape[1]
        primary = says[networks.pairing.primaries[np.searchsorted(networks.offsets, slots)]]
        grams = np.zeros((paths.rows, len(self._gram_names)), np.float32)
        _add_rows(
            self._gram_table, read_grams(self.grams.automaton, texts, self.words.starts[sentences]), grams
        )
        names = *self._by_system("votes"), *self._by_system("primary"), *self._gram_names
        return dict(zip(names, (*votes.T, *primary.T, *grams.T), strict=True))

    def _rescoring_features(self, texts: Ragged, sentences: Array) -> dict[str, Array]:
        ballots, fluency = self.ballots, self.setting.fluency
        paths = Grouped(texts, np.searchsorted(sentences, np.arange(len(ballots.offsets))))
        pairs = Pairs.of(paths, Grouped(self.words.texts, ballots.offsets), bleu.ORDER)
        # Like the other features, it grows with the sentence.
        columns = {
            "BLEU": pairs.expected(pairs.bleu() * pairs.wanted[:, 0] / 200, ballots.weights[:, None])[:, 0]
        }
        if fluency:
            scores = fluency.scores(texts.with_values(self._known_as[texts.values]))
            columns |= zip(fluency.language_models, scores.T, strict=True)
        return columns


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
