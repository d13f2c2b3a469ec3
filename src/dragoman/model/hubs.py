"""Which engines a multilingual memory needs: those to and from a few hub languages, which serve as pivots."""

from collections.abc import Mapping, Sequence
from itertools import combinations

import numpy as np

from dragoman.corpus.columns import Column
from dragoman.kernels.ragged import Ragged

Pair = tuple[str, str]
Shared = Mapping[Pair, int]
"""By pair, both ways round: how many units have text in both languages."""

HUBS = 4
_RICHER = 2  # times the data of its best pivot, from which on a pair gets an engine of its own
_SAMPLE = 2000  # texts


def shared_units(columns: Mapping[str, Column]) -> Shared:
    size = max((column.units.max(initial=0) + 1 for column in columns.values()), default=0)
    has = {
        tag: np.bincount(own.units[own.texts.lengths > 0], minlength=size) > 0 for tag, own in columns.items()
    }
    counts = {
        (one, other): int(np.count_nonzero(has[one] & has[other])) for one, other in combinations(columns, 2)
    }
    return counts | {pair[::-1]: count for pair, count in counts.items()}


def choose_hubs(
    columns: Mapping[str, Column], shared: Shared, wanted: Sequence[Pair], earlier: Sequence[str]
) -> list[str]:
    """Those that join the wanted pairs by the most data. Of near equals, those whose words vary the least.

    The `earlier` hubs stay, so that adding a language trains only what is new.
    """
    reach = {tag: sum(_through(shared, pair, tag) for pair in wanted) for tag in columns}
    most = max(reach.values(), default=0)
    merits = {
        tag: (round(5 * reach[tag] / most), -_variety(columns[tag].texts)) for tag in columns if reach[tag]
    }
    return sorted(merits, key=lambda tag: (tag in earlier, merits[tag]), reverse=True)[:HUBS]


def engines_for(wanted: Sequence[Pair], hubs: Sequence[str], shared: Shared) -> list[Pair]:
    """The pairs to train, so that each wanted pair is served through every hub that has data for it."""
    engines: list[Pair] = []
    for source, target in wanted:
        through = {hub: _through(shared, (source, target), hub) for hub in hubs}
        is_hub = source in hubs or target in hubs
        if shared[source, target] > (0 if is_hub else _RICHER * max(through.values(), default=0)):
            engines.append((source, target))
        engines += (leg for hub in hubs if through[hub] for leg in ((source, hub), (hub, target)))
    return list(dict.fromkeys(engines))


def _through(shared: Shared, pair: Pair, pivot: str) -> int:
    return min(shared.get((pair[0], pivot), 0), shared.get((pivot, pair[1]), 0))


def _variety(texts: Ragged) -> float:
    """The share of different words in a sample. An engine errs less in a language of few word forms."""
    words = (
        " ".join(texts.take(np.arange(0, texts.rows, texts.rows // _SAMPLE + 1)).strings()).lower().split()
    )
    return len(set(words)) / max(len(words), 1)
