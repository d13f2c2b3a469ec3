"""Numbers and placeholders are linked by what they say, not by statistics."""

import numpy as np

from dragoman.align.words.links import Links
from dragoman.kernels.hashing import distinct, hash_table_rows
from dragoman.kernels.ragged import Array, Ragged, group, places_in_rows


def link_carried(
    links: Links, source: Ragged, target: Ragged, source_contents: Array, target_contents: Array
) -> Links:
    """Gives each carried token one link, to its twin in the other sentence.

    One with no twin keeps its links to plain words, so that "one" beside 1 is not taken for a needless word.
    """
    here, there = np.flatnonzero(source_contents), np.flatnonzero(target_contents)
    identities = _identities(source, source_contents, here), _identities(target, target_contents, there)
    _, ours, theirs = np.intersect1d(*identities, assume_unique=True, return_indices=True)
    plain = (source_contents[links.sources] == 0) | (target_contents[links.targets] == 0)
    plain &= ~np.isin(links.sources, here[ours]) & ~np.isin(links.targets, there[theirs])
    sources = np.concatenate([links.sources[plain], here[ours]], dtype=np.int32)
    targets = np.concatenate([links.targets[plain], there[theirs]], dtype=np.int32)
    return Links(sources, targets)


def _identities(words: Ragged, contents: Array, positions: Array) -> Array:
    """A hash of each token's sentence, its content, and how many like it come before it there."""
    columns = np.zeros((len(positions), 3), np.uint32)
    columns[:, 0], columns[:, 1] = (
        np.searchsorted(words.offsets, positions, side="right"),
        contents[positions],
    )
    likes = group(distinct(hash_table_rows(columns))[0], 0)
    columns[likes.values, 2] = places_in_rows(likes.lengths)
    return hash_table_rows(columns)
