"""What the search chooses among: the ways to translate spans of a batch of sentences."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from dragoman.kernels.jit import kernel
from dragoman.kernels.ragged import Array, Ragged

MONOTONE, SWAP, JUMP = range(3)
ORIENTATIONS = 3
LINKED_WORDS = 8  # links are kept for this many words of each side of a phrase


class Options(NamedTuple):
    """Any provider can make these. Every source word needs at least one option of length 1."""

    starts: Array  # positions in the whole batch
    lengths: Array
    words: Ragged
    links: Array  # bit 8 * j + i links source word i to target word j
    features: Array  # [option, feature]
    reordering: Array  # [option, 6]: log-probabilities of the orientations before the phrase, then after it

    @classmethod
    def concatenate(cls, parts: Sequence["Options"]) -> Self:
        starts, lengths, words, links, features, reordering = zip(*parts, strict=True)
        join = np.concatenate
        return cls(
            join(starts),
            join(lengths),
            Ragged.concatenate(words),
            join(links),
            join(features),
            join(reordering),
        )

    def take(self, chosen: Array, origin: int = 0) -> "Options":
        """Some of the options, with their starts counted from `origin`."""
        numbers = self.links[chosen], self.features[chosen], self.reordering[chosen]
        return Options(self.starts[chosen] - origin, self.lengths[chosen], self.words.take(chosen), *numbers)

    def origins(self, chosen: Array) -> Array:
        """For each word of the chosen options: the first source position that it is linked to, or -1."""
        lengths = self.words.offsets[chosen + 1] - self.words.offsets[chosen]
        masks = _masks(self.links[chosen], lengths)
        firsts = np.repeat(self.starts[chosen], lengths) + np.bitwise_count(~masks & masks - 1)
        return np.where(masks, firsts, -1)

    def masks(self) -> Array:
        """For each word: a bit for each source word of its option that it is linked to."""
        return _masks(self.links, self.words.lengths)


def _masks(links: Array, lengths: Array) -> Array:
    masks = np.empty(lengths.sum(), np.uint16)
    _split_links(links, lengths, masks)
    return masks


@kernel
def _split_links(links: Array, lengths: Array, masks: Array) -> None:
    word = 0
    for option in range(len(links)):
        rest = links[option]
        for _ in range(lengths[option]):
            masks[word], rest = np.uint8(rest), rest >> np.uint64(LINKED_WORDS)
            word += 1


def linked_pairs(links: int) -> list[tuple[int, int]]:
    """The source and target word of each link."""
    return [
        (bit % LINKED_WORDS, bit // LINKED_WORDS) for bit in range(links.bit_length()) if links >> bit & 1
    ]
