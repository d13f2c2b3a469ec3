"""What the phrase engine is made of, and how that turns segments into a batch for the search."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Protocol

import numpy as np

from dragoman.engines.phrase.guessing import Guesser
from dragoman.engines.phrase.linked import Linked
from dragoman.engines.phrase.table import PhraseTable
from dragoman.engines.phrase.tuples import TupleModel, are_minimal
from dragoman.kernels.ragged import Array, Ragged
from dragoman.lm.automaton import LanguageModel
from dragoman.lm.names import TUPLE_MODEL
from dragoman.search.chart import Batch, LanguageModels
from dragoman.search.decoder import SEARCH_FEATURES
from dragoman.search.options import ORIENTATIONS, Options
from dragoman.text.orthography import Orthography
from dragoman.text.tokens import Tokens
from dragoman.text.walls import walls

HINTED = "memory"


class Guide(Protocol):
    """What else is known of one batch's sentences. `sentences` has that of each option."""

    @property
    def scores(self) -> Sequence[str]:
        """The names of the features that it gives each option."""
        ...

    @property
    def language_models(self) -> Mapping[str, LanguageModel]: ...

    def features(self, options: Options, sentences: Array) -> Array: ...

    def symbols(self, options: Options, sentences: Array) -> list[Ragged]:
        """What each of its language models reads of the options."""
        ...


class Parts(NamedTuple):
    source: Orthography
    target: Orthography
    tables: Sequence[PhraseTable]  # each serves only the words that those before it cannot translate alone
    scores: Sequence[str]  # the names of the tables' columns
    language_models: Mapping[str, LanguageModel]  # by the name of their feature
    tuple_model: TupleModel | None = None
    guesser: Guesser | None = None
    minimal: bool = False  # whether to leave out the phrases that are made of smaller ones
    guide: Guide | None = None
    hinted: bool = False  # whether options have a bonus from the memory

    @property
    def lms(self) -> LanguageModels:
        return tuple(self.named_lms.values())

    @property
    def named_lms(self) -> dict[str, LanguageModel]:
        tuples = {TUPLE_MODEL: self.tuple_model.lm} if self.tuple_model else {}
        return {**self.language_models, **tuples, **(self.guide.language_models if self.guide else {})}

    @property
    def features(self) -> list[str]:
        """In the order of the search's vectors."""
        guided = self.guide.scores if self.guide else ()
        return [*self._option_features, *guided, *SEARCH_FEATURES, *self.named_lms]

    @property
    def _option_features(self) -> list[str]:
        guesses = ("guessed",) if self.guesser else ()
        return [*self.scores, "words", "phrases", "unknown", *guesses, *[HINTED] * self.hinted]

    def batch(self, tokens: Tokens) -> Batch:
        """The options of segments that are not empty."""
        words = self.source.encode(tokens)
        return self.batch_of(tokens, words, self.options(tokens, words))

    def batch_of(self, tokens: Tokens, words: Ragged, options: Options) -> Batch:
        symbols = [options.words] * len(self.language_models)
        if self.tuple_model:
            symbols.append(self.tuple_model.symbols(Linked.of_options(words.values, options)))
        if self.guide:
            sentences = words.row_numbers()[options.starts]
            symbols += self.guide.symbols(options, sentences)
            options = options._replace(
                features=np.hstack([options.features, self.guide.features(options, sentences)])
            )
        fixed = np.zeros(len(words.values), np.bool_) if self.source.tokeniser.pretokenised else walls(tokens)
        return Batch.of(words, fixed, options, self.lms, symbols)

    def options(self, tokens: Tokens, words: Ragged) -> Options:
        lacking = np.arange(len(words.values))
        found: list[Options] = []
        for table in self.tables:
            options = table.look_up(Ragged.of_singles(words.values[lacking]) if found else words)
            if self.minimal:
                options = options.take(np.flatnonzero(are_minimal(options)))
            found.append(self.counted(options._replace(starts=lacking[options.starts])))
            lacking = np.delete(lacking, options.starts[options.lengths == 1])
        if self.guesser:
            found.append(
                self.counted(self.guesser.options(tokens, words.values, lacking, self.tables[0]), guessed=1)
            )
            lacking = np.setdiff1d(lacking, found[-1].starts)
        found.append(self.counted(self._copies(tokens, lacking), unknown=1))
        return Options.concatenate(found)

    def _copies(self, tokens: Tokens, positions: Array) -> Options:
        words = self.target.vocabulary.ids(tokens.keys[key] for key in tokens.key_ids[positions])
        scores = np.zeros((len(positions), len(self.scores)), np.float32)
        reordering = np.zeros((len(positions), 2 * ORIENTATIONS), np.float32)
        ones = np.ones(len(positions), np.int64)
        return Options(positions, ones, Ragged.of_singles(words), ones.view(np.uint64), scores, reordering)

    def counted(self, options: Options, **own: Array | float) -> Options:
        """Adds the features that follow the table's scores. Those not given are 0."""
        names = self._option_features
        features = np.zeros((len(options.starts), len(names)), np.float32)
        features[:, : len(self.scores)] = options.features
        for name, values in {"words": options.words.lengths, "phrases": 1, **own}.items():
            features[:, names.index(name)] = values
        return options._replace(features=features)
