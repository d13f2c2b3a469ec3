"""A pair's memory as units, for writing to a file."""

from collections.abc import Iterator, Sequence

import numpy as np

from dragoman.formats.units import Made, Unit
from dragoman.kernels.ragged import Array
from dragoman.markup.stripping import untagged
from dragoman.memory.coded import without_tags
from dragoman.memory.corrections import Correction
from dragoman.memory.keys import normal
from dragoman.memory.learnt import Learnt
from dragoman.memory.search import PairMemory
from dragoman.memory.trained import Trained

_BLOCK = 5000  # segments decoded at once


class UnitsInForce:
    """The training segments that no correction replaces, then the corrections. It can be read again."""

    def __init__(self, memory: PairMemory, pair: tuple[str, str]) -> None:
        self._pair, self._trained = pair, [own for own in memory.holdings if isinstance(own, Trained)]
        learnt = (holding.corrections for holding in memory.holdings if isinstance(holding, Learnt))
        self._corrections = _in_force([own for corrections in learnt for own in corrections])
        self._corrected = {_text(own.source) for own in self._corrections}

    def __iter__(self) -> Iterator[Unit]:
        for holding in self._trained:
            rows = np.flatnonzero(holding.usable)
            for start in range(0, len(rows), _BLOCK):
                yield from self._of_training(holding, rows[start : start + _BLOCK])
        for own in self._corrections:
            texts = self._texts(without_tags(own.source), without_tags(own.target))
            yield Unit(texts, "the corrections", own.number, own.date, own.key)

    def _of_training(self, holding: Trained, rows: Array) -> Iterator[Unit]:
        memory, units = holding.memory, holding.source.units[rows]
        columns = (
            own.tolist() for own in (memory.origins[units], memory.lines[units], memory.how_made(units))
        )
        for entry, file, line, made in zip(holding.entries(rows), *columns, strict=True):
            if not self._corrected or _text(entry.source) not in self._corrected:
                texts = self._texts(entry.source, entry.target)
                yield Unit(texts, memory.files[file], line, entry.date, entry.context.key, made=Made(made))

    def _texts(self, *texts: str) -> dict[str, str]:
        return dict(zip(self._pair, texts, strict=True))


def _in_force(corrections: Sequence[Correction]) -> list[Correction]:
    """One is superseded when later ones win in every place where it would."""
    taken, kept = set[tuple[str, str, str]](), []
    for own in reversed(corrections):
        text = _text(own.source)
        places = {(text, "", ""), (text, own.key, ""), (text, "", own.before)}
        if not places <= taken:
            kept.append(own)
        taken |= places
    return kept[::-1]


def _text(source: str) -> str:
    return normal(untagged(source))
