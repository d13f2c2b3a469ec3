"""A trained model's opinion of the wording, where there is such a model."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from dragoman.combination.words import Words
from dragoman.kernels.ragged import Array, Ragged
from dragoman.lm.automaton import LanguageModel, start_state
from dragoman.lm.batch import score_rows
from dragoman.text.orthography import Orthography
from dragoman.text.vocabulary import END


class Fluency(NamedTuple):
    orthography: Orthography
    language_models: Mapping[str, LanguageModel]  # by the name of their feature

    def known_as(self, words: Words) -> Array:
        """By word: its number in the model's vocabulary."""
        ids = np.zeros(len(words.key_ids), np.int32)
        ids[words.texts.values[::-1]] = self.orthography.encode(words.tokens).values[::-1]
        return ids

    def scores(self, texts: Ragged) -> Array:
        """[text, language model], for rows of the model's words."""
        ended = Ragged.from_lengths(np.insert(texts.values, texts.offsets[1:], END), texts.lengths + 1)
        columns = []
        for lm in self.language_models.values():
            states = np.full(texts.rows, start_state(lm), np.uint32)
            columns.append(
                ended.with_values(
                    score_rows(lm, ended.with_values(lm.tokens[ended.values]), states)[0]
                ).sums()
            )
        return np.column_stack(columns)
