"""A word-aligned corpus, with all that phrase extraction needs to know stored at each token."""

from typing import NamedTuple

import numpy as np

from dragoman.align.words.lexicon import Lexicon
from dragoman.align.words.links import Links
from dragoman.engines.phrase.linked import MASK_BITS
from dragoman.kernels.jit import kernel
from dragoman.kernels.ragged import Array, Ragged
from dragoman.lm.kneser_ney import with_markers

NOWHERE = np.iinfo(np.int32).max
_TOKEN = np.dtype(
    [
        ("word", "i4"),
        ("low", "i4"),  # its first and last link; NOWHERE and -1 without one
        ("high", "i4"),
        ("lexical", "f4"),  # its log-probability given the words that it is linked to
        ("mask", "u2"),  # its links, from `low` on
        ("barrier", "?"),  # no phrase holds it: a sentence marker, or a number that the other side lacks
    ],
    align=True,
)


class Words(NamedTuple):
    words: Ragged
    carried: Array  # by position: whether it is a number or placeholder


def aligned_tokens(source: Words, target: Words, links: Links, lexicon: Lexicon) -> tuple[Array, Array]:
    """The tokens of each side. The markers around a sentence are linked to those of its partner."""
    return _tokens(source, target, links, lexicon.reversed()), _tokens(
        target, source, links.reversed(), lexicon
    )


def _tokens(side: Words, other: Words, links: Links, lexicon: Lexicon) -> Array:
    marked = with_markers(side.words)
    tokens = np.zeros(len(marked.values), _TOKEN)
    tokens["word"], tokens["low"], tokens["high"], tokens["barrier"] = marked.values, NOWHERE, -1, True
    places, other_places = _places(side.words), _places(other.words)
    tokens["lexical"][places] = np.log(
        lexicon.token_probabilities(other.words.values, side.words.values, links.reversed())
    )
    twins = np.bincount(links.sources, other.carried[links.targets], len(places))
    tokens["barrier"][places] = side.carried & (twins == 0)
    here = np.concatenate([places[links.sources], _marker_places(side.words)])
    _add_links(here, np.concatenate([other_places[links.targets], _marker_places(other.words)]), tokens)
    return tokens


def _places(words: Ragged) -> Array:
    """Where each word is once the markers are in."""
    return np.arange(len(words.values), dtype=np.int32) + 2 * words.row_numbers() + 1


def _marker_places(words: Ragged) -> Array:
    edges = (words.offsets + 2 * np.arange(words.rows + 1)).astype(np.int32)
    return np.concatenate([edges[:-1], edges[1:] - 1])


@kernel
def _add_links(here: Array, there: Array, tokens: Array) -> None:
    for link in range(len(here)):
        token = tokens[here[link]]
        token.low, token.high = min(token.low, there[link]), max(token.high, there[link])
    for link in range(len(here)):
        token = tokens[here[link]]
        if there[link] - token.low < MASK_BITS:
            token.mask |= 1 << there[link] - token.low
