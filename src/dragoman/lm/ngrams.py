"""A back-off language model as plain lists: the form that is estimated, read and written."""

from typing import NamedTuple

from dragoman.kernels.ragged import Array


class Level(NamedTuple):
    """The n-grams of one length. Unigrams are listed by word, and all have context and suffix 0."""

    words: Array  # the last word
    contexts: Array  # the n-gram without its last word, as a row of the level below
    suffixes: Array  # the n-gram without its first word, likewise
    scores: Array  # natural logs; -inf for a word of the vocabulary that the model lacks
    backoffs: Array  # natural logs


class Listing(NamedTuple):
    """A `Level` without its suffixes."""

    words: Array
    contexts: Array
    scores: Array
    backoffs: Array
