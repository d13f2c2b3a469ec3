"""Letter case. Models see a word as it is written inside a sentence, and the capital comes back after."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from dragoman.kernels.jit import kernel
from dragoman.kernels.ragged import Array, Ragged, heaviest
from dragoman.text.segments import Kind
from dragoman.text.tokens import Tokens
from dragoman.text.vocabulary import UNKNOWN, Vocabulary

STOPS = (".", "!", "?", "。", "！", "？", "؟", "।")
_OTHER, _STOP, _FULL_STOP, _ABBREVIATION = range(4)
_LONGEST_ACRONYM = 4


class Casing(NamedTuple):
    lower: Vocabulary
    usual: Array  # by lower-case word: its usual form inside a sentence
    seen_inside: Array  # by word: whether it is written so anywhere but at a sentence's start
    roles: Array  # by word: its part in ending a sentence
    capitalises: bool  # whether most segments start with a capital
    all_capitals: bool = False  # whether that is the usual way to write, as in Cherokee, and so no shouting

    @classmethod
    def learn(cls, tokens: Tokens, votes: Array, vocabulary: Vocabulary) -> Self:
        key_words = vocabulary.ids(tokens.keys)
        words, kinds = Ragged(key_words[tokens.key_ids], tokens.offsets), tokens.kinds
        small = np.array([key[0].islower() for key in tokens.keys])[tokens.key_ids]
        roles = _learn_roles(vocabulary, words, small, tokens.spaced & (kinds == Kind.WORD))
        starts = _sentence_starts(roles, words, kinds)
        lower = Vocabulary.of(map(str.lower, tokens.keys))
        lower_words = lower.ids(map(str.lower, vocabulary.words()))
        inside = np.bincount(words.values, votes * (~starts | small), vocabulary.size)
        anywhere = np.bincount(words.values, votes, vocabulary.size)
        usual = heaviest(lower_words, inside + anywhere / (anywhere + 1), lower.size)
        capitalises = votes[starts & small].sum() <= votes[starts].sum() / 2
        capitals = np.array([key.isupper() for key in tokens.keys])[tokens.key_ids]
        all_capitals = votes[capitals].sum() > 0.9 * votes[kinds == Kind.WORD].sum()
        return cls(lower, usual, inside > 0, roles, bool(capitalises), bool(all_capitals))

    def truecase(self, tokens: Tokens, vocabulary: Vocabulary) -> Ragged:
        """The words of the tokens. Capitals that start a sentence, or that the corpus never has, go."""
        exact = vocabulary.ids(tokens.keys)
        usual = self.usual[self.lower.ids(map(str.lower, tokens.keys))]
        capitals = np.array([len(key) if key.isupper() else 0 for key in tokens.keys], np.int64)
        inside = np.where(self.seen_inside[exact], exact, usual)
        initial = np.where(capitals > 1, inside, usual)
        words = Ragged(inside[tokens.key_ids], tokens.offsets)
        starts = self.sentence_starts(words, tokens.kinds)
        words.values[starts] = initial[tokens.key_ids[starts]]
        # WHO is not "who", unless the words around it are in capitals too.
        acronyms = ((capitals > 1) & (capitals <= _LONGEST_ACRONYM) & (exact == UNKNOWN))[tokens.key_ids]
        for segment in np.unique(words.row_numbers()[acronyms]):
            span = slice(*words.offsets[segment : segment + 2])
            keys = tokens.key_ids[span]
            if not is_shouted([tokens.keys[key] for key in keys], tokens.key_kinds[keys].tolist()):
                words.values[span][acronyms[span]] = UNKNOWN
        return words

    def sentence_starts(self, words: Ragged, kinds: Array) -> Array:
        """By position: whether this is the first word of a sentence."""
        return _sentence_starts(self.roles, words, kinds)


def is_shouted(tokens: Sequence[str], kinds: Sequence[int]) -> bool:
    """Whether a segment is written in capitals, give or take a name."""
    capitals = sum(len(t) for t, kind in zip(tokens, kinds, strict=True) if t.isupper() and kind == Kind.WORD)
    return capitals > _LONGEST_ACRONYM and 4 * capitals >= 3 * sum(
        len(token) for token, kind in zip(tokens, kinds, strict=True) if kind < Kind.MARK
    )


def capitalise(word: str, language: str) -> str:
    """The word at a sentence's start. Names such as iPhone stay as they are."""
    if word[1:] != word[1:].lower():
        return word
    if language.startswith("nl") and word.startswith("ij"):
        return "IJ" + word[2:]
    return _dotted(word[0], language).title() + word[1:]


def upper_case(word: str, language: str) -> str:
    return _dotted(word, language).upper()


def _dotted(text: str, language: str) -> str:
    return text.replace("i", "İ") if language.partition("-")[0] in ("tr", "az") else text


def _learn_roles(vocabulary: Vocabulary, words: Ragged, small: Array, spaced_word: Array) -> Array:
    """An abbreviation is a single letter, or a word whose full stop is often followed by a small letter."""
    ids, stops = words.values, vocabulary.ids(STOPS)
    rows = words.row_numbers()
    dotted = np.flatnonzero((ids[1:-1] == stops[0]) & spaced_word[2:] & (rows[:-2] == rows[2:]))
    seen = np.bincount(ids[dotted], minlength=vocabulary.size)
    continued = np.bincount(ids[dotted], small[dotted + 2], vocabulary.size)
    letters = np.array([len(word) == 1 and word.lower() != word.upper() for word in vocabulary.words()])
    roles = np.where(letters | (continued > 0.2 * seen), _ABBREVIATION, _OTHER).astype(np.uint8)
    roles[stops], roles[stops[0]], roles[UNKNOWN] = _STOP, _FULL_STOP, _OTHER
    return roles


def _sentence_starts(roles: Array, words: Ragged, kinds: Array) -> Array:
    starts = np.zeros(len(kinds), np.bool_)
    _mark_starts(roles[words.values], kinds, words.offsets, starts)
    return starts


@kernel
def _mark_starts(roles: Array, kinds: Array, offsets: Array, starts: Array) -> None:
    for segment in range(len(offsets) - 1):
        pending, shortened = True, False
        for position in range(offsets[segment], offsets[segment + 1]):
            role, kind = roles[position], kinds[position]
            if role == _STOP or (role == _FULL_STOP and not shortened):
                pending = True
            elif kind != Kind.MARK.value and kind != Kind.TAG.value:
                starts[position] = pending and kind == Kind.WORD.value
                pending = False
            shortened = role == _ABBREVIATION
