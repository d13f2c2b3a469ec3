"""Phrases from the memory that a request brings along, for an engine to favour."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from dragoman.kernels.ragged import Array
from dragoman.search.options import LINKED_WORDS
from dragoman.text.segments import Link, Segment

HINT = np.dtype(
    [
        ("start", "i4"),  # tokens of the request
        ("end", "i4"),
        ("example", "i4"),
        ("low", "i4"),  # tokens of that example's target
        ("high", "i4"),
        ("bonus", "f4"),  # in units of the language models' weight
        ("novelty", "f4"),  # a further bonus, for this very phrase and not for its words
        ("links", "u8"),  # as in `Options`
    ]
)


class Hints(NamedTuple):
    targets: Sequence[Segment]
    names: Sequence[
        frozenset[str]
    ]  # by example: the words that its source has too, and so are no common ones
    phrases: Array

    def carried_over(self, source: Segment, pivot: Segment, links: Sequence[Link]) -> "Hints":
        """For a translation of the request: the phrases whose words alone became one stretch of it."""
        phrases = self.phrases
        ours, theirs = (
            _token_numbers(source, [link.source for link in links]),
            _token_numbers(pivot, [link.target for link in links]),
        )
        inside = (phrases["start"][:, None] <= ours) & (ours < phrases["end"][:, None])
        starts = np.where(inside, theirs, len(pivot.pieces)).min(axis=1, initial=len(pivot.pieces))
        ends = np.where(inside, theirs, -1).max(axis=1, initial=-1) + 1
        reached = (starts[:, None] <= theirs) & (theirs < ends[:, None])
        kept = (starts < ends) & (ends - starts <= LINKED_WORDS) & (reached == inside).all(axis=1)
        phrases, starts, (numbers, used) = phrases[kept], starts[kept], np.nonzero(inside[kept])
        steps = np.zeros((len(phrases), LINKED_WORDS, LINKED_WORDS), np.uint8)
        steps[numbers, ours[used] - phrases["start"][numbers], theirs[used] - starts[numbers]] = 1
        before = np.unpackbits(phrases["links"].astype("<u8").view(np.uint8), bitorder="little").reshape(
            steps.shape
        )
        phrases["links"] = np.packbits((before @ steps).ravel() > 0, bitorder="little").view("<u8")
        phrases["start"], phrases["end"] = starts, ends[kept]
        return self._replace(phrases=phrases[phrases["links"] > 0])


def _token_numbers(segment: Segment, spans: Sequence[tuple[int, int]]) -> Array:
    ends = np.cumsum(list(map(len, segment.pieces)))
    return ends.searchsorted([start for start, _ in spans], "right")
