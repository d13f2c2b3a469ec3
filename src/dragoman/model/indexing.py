"""The stage that indexes one language of the memory."""

import numpy as np

from dragoman.corpus.columns import Column
from dragoman.corpus.untagging import without_tags
from dragoman.kernels.ragged import Array
from dragoman.memory.keys import Keys, key_hashes
from dragoman.memory.shelf import Shelf
from dragoman.model.stages import Text as Text


def shelf(column: Column, learnt: Array, text: Text) -> Shelf:
    """`text` starts with the units `learnt`, so only the others, such as the dev set, are tokenised."""
    whole = without_tags(column)
    orthography, words = text.orthography, text.words.cut(slice(0, len(learnt)))
    kinds, contents = orthography.kinds[words.values], np.zeros(len(words.values), np.uint32)
    carried = orthography.carried[words.values]
    contents[carried] = text.contents[: carried.sum()]
    tokens = words.with_values(key_hashes(orthography.vocabulary.words(), orthography.kinds)[words.values])
    known = np.isin(whole.units, learnt)
    ours, others = (whole.texts.take(np.flatnonzero(rows)).strings() for rows in (known, ~known))
    rest = Keys.of(others, orthography.tokens(map(orthography.tokeniser.segment, others)))
    keys = Keys.concatenate([Keys.of_rows(ours, tokens, kinds, contents), rest])
    return Shelf.of(keys.take(np.argsort(np.argsort(~known, kind="stable"))))
