"""chrF (Popović 2015), as sacreBLEU computes it by default."""

from collections.abc import Sequence

import numpy as np

from dragoman.kernels.ragged import Array, Ragged
from dragoman.metrics.ngrams import count_matches, count_ngrams

ORDER = 6
_RECALL_WEIGHT = 4  # beta squared


def statistics(hypotheses: Sequence[str], references: Sequence[Sequence[str]], language: str) -> Array:
    """For each hypothesis, against its best reference: matches, its n-grams and the reference's, by order."""
    characters, sentences = characters_of(hypotheses), np.arange(len(hypotheses))
    choices = []
    for reference in map(characters_of, references):
        wanted = count_ngrams(reference.lengths, ORDER)
        offered = np.where(wanted > 0, count_ngrams(characters.lengths, ORDER), 0)
        choices.append(
            np.hstack([count_matches(characters, sentences, reference, 1, ORDER), offered, wanted])
        )
    return np.array(choices)[f_scores(np.array(choices)).argmax(axis=0), sentences]


def score(totals: Array) -> float:
    return float(f_scores(totals))


def f_scores(counts: Array) -> Array:
    matches, offered, wanted = np.split(counts, 3, axis=-1)
    orders = np.maximum(((offered > 0) & (wanted > 0)).sum(axis=-1), 1)
    precision, recall = (
        (matches / np.maximum(total, 1)).sum(axis=-1) / orders for total in (offered, wanted)
    )
    return (
        100
        * (1 + _RECALL_WEIGHT)
        * precision
        * recall
        / np.maximum(_RECALL_WEIGHT * precision + recall, 1e-16)
    )


def characters_of(lines: Sequence[str]) -> Ragged:
    packed = ["".join(line.split()) for line in lines]
    points = np.frombuffer(bytearray("".join(packed), "utf-32-le", "surrogatepass"), np.int32)
    return Ragged.from_lengths(points, np.fromiter(map(len, packed), np.int64))
