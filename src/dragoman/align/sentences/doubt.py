"""Lowers the confidence of beads among texts that do not read as translations at all."""

import numpy as np

from dragoman.align.sentences.rounds import Round
from dragoman.kernels.ragged import Array

_NEIGHBOURS = 10  # beads on either side
# In log odds:
_LUCK = 1.2  # what a bead of the best path scores even between unrelated texts
_MOST_SAY = 6.0  # of one bead
_BENEFIT_OF_DOUBT = 4.0


def doubted(latest: Round) -> Round:
    """A path takes it that the texts are translations. Each bead's neighbours must bear that out."""
    paired = np.flatnonzero(latest.path.paired)
    documents, places = latest.judge.sides[0].documents[latest.path.sources[paired]], np.arange(len(paired))
    firsts = np.maximum(places - _NEIGHBOURS, np.searchsorted(documents, documents))
    ends = np.minimum(places + _NEIGHBOURS + 1, np.searchsorted(documents, documents, "right"))
    totals = np.append(0, np.cumsum((latest.scores[paired] - _LUCK).clip(-_MOST_SAY, _MOST_SAY)))
    confidence = latest.confidence.copy()
    confidence[paired] *= chance_of(totals[ends] - totals[firsts] + _BENEFIT_OF_DOUBT)
    return latest._replace(confidence=confidence)


def chance_of(log_odds: Array) -> Array:
    return (1 + np.tanh(log_odds / 2)) / 2
