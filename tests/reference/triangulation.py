"""Triangulation by trying every two rows."""

from collections import defaultdict
from itertools import product
from typing import NamedTuple

import numpy as np

from dragoman.search.options import linked_pairs


class Entry(NamedTuple):
    probabilities: np.ndarray  # Moses's four
    trust: float  # a log
    count: int
    links: set
    orientations: np.ndarray


def entries_of(table):
    """By source and target phrase."""
    entries = {}
    for row, scores in zip(table.rows, table.scores.astype(float), strict=True):
        source = table.source_words[row["source_start"] :][: row["source_length"]]
        target = table.target_words[row["target_start"] :][: row["target_length"]]
        entries[tuple(source.tolist()), tuple(target.tolist())] = Entry(
            np.exp(scores[:4]),
            scores[5:].sum(),
            int(row["counts"][2]),
            set(linked_pairs(int(row["links"]))),
            np.exp(table.reorderings[row["reordering"]]),
        )
    return entries


def naive_paths(first, second):
    """By source and target phrase: an entry for each pivot phrase through which they are linked."""
    paths = defaultdict(list)
    for ((source, pivot), a), ((same, target), b) in product(first.items(), second.items()):
        if pivot == same and (links := {(i, k) for i, j in a.links for j2, k in b.links if j == j2}):
            halves = (_orientations(a.orientations[half], b.orientations[half]) for half in np.s_[:3, 3:])
            paths[source, target].append(
                Entry(
                    a.probabilities * b.probabilities,
                    a.trust + b.trust,
                    min(a.count, b.count),
                    links,
                    np.concatenate(list(halves)),
                )
            )
    return paths


def _orientations(one, other):
    both = np.zeros(3)
    for a, b in product(range(3), repeat=2):
        both[2 if 2 in (a, b) else a ^ b] += one[a] * other[b]
    return both
