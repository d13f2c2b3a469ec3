"""How a language is written, as its corpus shows, and the way from its text to integers."""

from collections.abc import Iterable
from typing import NamedTuple, Self

import numpy as np

from dragoman.kernels.hashing import distinct, pair_keys
from dragoman.kernels.ragged import Array, Ragged, heaviest
from dragoman.text.casing import Casing
from dragoman.text.numbers import NumberStyle
from dragoman.text.segments import Kind, Segment, Tokeniser
from dragoman.text.spacing import Spacing
from dragoman.text.tokens import Tokens
from dragoman.text.vocabulary import Vocabulary


class Orthography(NamedTuple):
    tokeniser: Tokeniser
    vocabulary: Vocabulary  # of keys
    kinds: Array  # by word
    spellings: Ragged  # by word: its commonest spelling, which gives the house quotes and normal form
    casing: Casing
    spacing: Spacing
    numbers: NumberStyle

    @classmethod
    def learn(cls, tokeniser: Tokeniser, numbers: NumberStyle, tokens: Tokens, says: Array) -> Self:
        """`says` is by segment: its say in how words are written, at most 1."""
        votes = np.repeat(says, tokens.piece_ids.lengths)
        # Quotes that the corpus lacks stay unknown, and so are copied as they are.
        used = np.flatnonzero(np.bincount(tokens.key_ids, minlength=len(tokens.keys)))
        vocabulary = Vocabulary.of(tokens.keys[key] for key in used)
        key_words = vocabulary.ids(tokens.keys)
        kinds = np.zeros(vocabulary.size, np.uint8)
        kinds[key_words[used]] = tokens.key_kinds[used]
        written = np.unique(tokens.piece_ids.values[(tokens.kinds == Kind.NUMBER) & (votes == 1)])
        return cls(
            tokeniser,
            vocabulary,
            kinds,
            _spellings(tokens, key_words[tokens.key_ids], votes, vocabulary),
            Casing.learn(tokens, votes, vocabulary),
            Spacing.learn(tokens, votes),
            numbers.adapted(tokens.texts[piece] for piece in written),
        )

    @classmethod
    def pretokenised(cls, language: str, vocabulary: Vocabulary) -> Self:
        """For text that the user tokenises and cases, and whose tokens are all plain words."""
        nothing = np.zeros(vocabulary.size, np.uint8)
        casing = Casing(Vocabulary.of([]), nothing[:0], nothing[:0], nothing, False)
        tokeniser = Tokeniser(language, pretokenised=True)
        return cls(tokeniser, vocabulary, nothing, vocabulary.text, casing, Spacing({}), NumberStyle())

    @property
    def carried(self) -> Array:
        """By word: whether it stands for a number, placeholder or tag."""
        return self.kinds >= Kind.NUMBER

    def tokens(self, segments: Iterable[Segment]) -> Tokens:
        return Tokens.of(segments, self.tokeniser.pretokenised)

    def encode(self, tokens: Tokens) -> Ragged:
        if self.tokeniser.pretokenised:
            return Ragged(self.vocabulary.ids(tokens.keys)[tokens.key_ids], tokens.offsets)
        return self.casing.truecase(tokens, self.vocabulary)


def _spellings(tokens: Tokens, words: Array, votes: Array, vocabulary: Vocabulary) -> Ragged:
    if not len(words):
        return vocabulary.text
    pairs, firsts = distinct(pair_keys(words, tokens.piece_ids.values))
    commonest = firsts[heaviest(words[firsts], np.bincount(pairs, votes), vocabulary.size)]
    spellings = vocabulary.words()
    for word, piece in zip(
        words[commonest].tolist(), tokens.piece_ids.values[commonest].tolist(), strict=True
    ):
        spellings[word] = tokens.texts[piece]
    return Ragged.from_strings(spellings)
