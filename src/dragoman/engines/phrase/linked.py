"""Source words, their translation and the links between them, in one form for training and translating."""

from typing import NamedTuple, Self

import numpy as np

from dragoman.align.words.links import Links
from dragoman.kernels.jit import Scalar, inline
from dragoman.kernels.ragged import Array, Ragged
from dragoman.search.chart import Batch
from dragoman.search.decoder import Derivations
from dragoman.search.options import Options

MASK_BITS = 16


class Linked(NamedTuple):
    """Stretches of a source with their translations: sentences, or options."""

    source: Array  # words
    starts: Array  # by stretch
    lengths: Array
    target: Ragged  # a row of words for each stretch
    lows: Array  # by target word: the position in `source` that its mask starts at
    masks: Array  # a bit for each source word that it is linked to

    @classmethod
    def of_options(cls, source: Array, options: Options) -> Self:
        lows = np.repeat(options.starts.astype(np.int32), options.words.lengths)
        return cls(source, options.starts, options.lengths, options.words, lows, options.masks())

    @classmethod
    def of_derivations(cls, batch: Batch, derivations: Derivations) -> Self:
        steps = cls.of_options(batch.words.values, batch.options.take(derivations.options.values))
        starts, lengths = batch.offsets[derivations.sentences], batch.words.lengths[derivations.sentences]
        target = Ragged(steps.target.values, steps.target.offsets[derivations.options.offsets])
        return cls(steps.source, starts, lengths, target, steps.lows, steps.masks)

    @classmethod
    def of_corpus(cls, source: Ragged, target: Ragged, links: Links) -> Self:
        lows = np.full(len(target.values), len(source.values), np.int32)
        masks = np.zeros(len(target.values), np.uint16)
        np.minimum.at(lows, links.targets, links.sources)
        steps = (links.sources - lows[links.targets]).clip(max=MASK_BITS)
        np.add.at(masks, links.targets, (1 << steps).astype(np.uint16))
        return cls(source.values, source.offsets[:-1], source.lengths, target, lows, masks)

    def take(self, rows: Array) -> "Linked":
        lows, masks = (self.target.with_values(own).take(rows).values for own in (self.lows, self.masks))
        return Linked(self.source, self.starts[rows], self.lengths[rows], self.target.take(rows), lows, masks)


@inline
def mask_of(linked: Linked, word: int) -> Scalar:
    return np.int64(linked.masks[word])
