import random

import numpy as np
import pytest

from dragoman.kernels.ragged import Ragged
from dragoman.memory.fuzzy import most_similar
from dragoman.memory.keys import Keys
from dragoman.memory.shelf import Shelf


def similarity(one, other):
    row = list(range(len(other) + 1))
    for word in one:
        before, row = row, [row[0] + 1]
        for at, theirs in enumerate(other):
            row.append(min(before[at] + (word != theirs), before[at + 1] + 1, row[at] + 1))
    return 1 - row[-1] / max(len(one), len(other), 1)


@pytest.mark.parametrize("least", [0.3, 0.5, 0.7, 0.95])
def test_the_index_finds_what_an_exhaustive_search_does(least):
    chance = random.Random(1)
    rows = [[int(chance.paretovariate(0.6)) % 5000 for _ in range(chance.randrange(14))] for _ in range(400)]
    queries = [[chance.choice([word] * 5 + [1, 9999]) for word in chance.choice(rows)] for _ in range(60)]
    usable, nothing = np.arange(len(rows)) % 7 > 0, np.zeros(len(rows), np.uint64)
    shelf = Shelf.of(Keys(Ragged.from_rows(rows, np.uint32), nothing, nothing))
    found = most_similar(shelf, usable, Ragged.from_rows(queries, np.uint32), least, 3)
    assert (found.rows >= 0).sum() > 10
    for query, numbers in zip(queries, found.rows.tolist(), strict=True):
        ranked = sorted(
            ((similarity(query, row), n) for n, row in enumerate(rows) if usable[n] and query), reverse=True
        )
        assert [n for n in numbers if n >= 0] == [n for value, n in ranked[:3] if value >= least - 1e-9]
