"""What a model hands to the kernels, and what it gets back."""

from typing import NamedTuple

from dragoman.align.words.grid import Grids
from dragoman.kernels.ragged import Array


class Chunk(NamedTuple):
    """What the model knows of some pairs' words."""

    grids: Grids
    cells: Array  # emission probabilities
    nulls: Array
    given_classes: Array  # by token
    emitted_classes: Array
    fertilities: Array  # [given token, fertility]
    null_fertilities: Array  # [emitted words, how many of them the empty word emits]


class Counts(NamedTuple):
    fertilities: Array  # [given token, fertility]
    insertions: Array  # how many words of real cepts brought none from the empty word, and how many one
    distortions: Array
