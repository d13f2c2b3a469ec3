"""A second look at the search's best translations, by features that need each one whole."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from dragoman.engines.phrase.linked import Linked
from dragoman.engines.phrase.neural import Judges, Pairing
from dragoman.engines.phrase.parts import Parts
from dragoman.kernels.ragged import Array, places_in_rows
from dragoman.search.chart import Batch
from dragoman.search.decoder import Derivations, features_of
from dragoman.tune.tuner import Weights

_LISTED = 300
_LONGEST = 250  # words; a longer line's list is cut in proportion


class Reranker(NamedTuple):
    judges: Judges
    weights: Weights  # of the search's features and the judges'

    def best(
        self, parts: Parts, batch: Batch, listed: Derivations, wanted: Array
    ) -> tuple[Derivations, list[dict[str, float]]]:
        """The derivations that are best now, and what the judges gave each."""
        features, judges = all_features(self.judges, parts, batch, listed), list(self.judges.networks)
        scores = (features * [self.weights[name] for name in (*parts.features, *judges)]).sum(axis=1)
        order = np.lexsort([-scores, listed.sentences])
        kept = order[places_in_rows(np.bincount(listed.sentences)) < wanted[listed.sentences]]
        verdicts = [
            dict(zip(judges, own, strict=True)) for own in features[kept, len(parts.features) :].tolist()
        ]
        return Derivations(listed.options.take(kept), scores[kept], listed.sentences[kept]), verdicts


def list_lengths(batch: Batch, wanted: Array) -> Array:
    """How many derivations of each sentence to ask the search for."""
    return np.maximum(wanted, _LISTED * _LONGEST // batch.words.lengths.clip(min=_LONGEST))


def all_features(judges: Judges, parts: Parts, batch: Batch, listed: Derivations) -> Array:
    """The search's and the judges'."""
    candidates = Pairing.of(Linked.of_derivations(batch, listed))
    edges = np.searchsorted(listed.sentences, np.arange(batch.words.rows + 1))
    # Sentence by sentence, since a matrix product may round a row by where it stands.
    verdicts = [judges.scores(candidates.take(np.arange(*own))) for own in pairwise(edges)]
    return np.hstack([features_of(batch, parts.lms, listed).sums(), np.vstack(verdicts)])
