"""The segments that a model was trained on, with where each came from."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple, Self

import numpy as np

from dragoman.corpus.columns import Column
from dragoman.formats.units import Made, Unit
from dragoman.kernels.ragged import Array, Ragged

_NONE = np.zeros(0, np.uint8)


class Memory(NamedTuple):
    columns: dict[str, Column]  # by language tag, as the input has it
    files: list[str]
    origins: Array  # by unit: its file
    lines: Array
    dates: Column
    contexts: Column
    made: Array = _NONE  # by unit: a `Made`; empty in older models, whose units are all by hand

    @classmethod
    def of(cls, units: Iterable[Unit]) -> Self:
        columns: dict[str, _GrowingColumn] = defaultdict(_GrowingColumn)
        files: dict[str, int] = {}
        origins, lines, dates, contexts = array("i"), array("i"), _GrowingColumn(), _GrowingColumn()
        made = array("B")
        for number, unit in enumerate(units):
            for language, text in unit.texts.items():
                columns[language].add(number, text)
            origins.append(files.setdefault(unit.origin, len(files)))
            lines.append(unit.line)
            made.append(unit.made)
            if unit.date:
                dates.add(number, unit.date)
            if unit.context:
                contexts.add(number, unit.context)
        finished = {language: column.finish() for language, column in columns.items()}
        return cls(
            finished,
            list(files),
            np.array(origins),
            np.array(lines),
            dates.finish(),
            contexts.finish(),
            np.array(made),
        )

    def column(self, variants: Sequence[str]) -> Column:
        """Each unit's text in the first of the variants that it has."""
        columns = [self.columns[variant] for variant in variants] or [_GrowingColumn().finish()]
        if len(columns) == 1:
            return columns[0]
        units = np.concatenate([column.units for column in columns])
        joined = Column(units, Ragged.concatenate([column.texts for column in columns]))
        written = np.argsort(joined.texts.lengths == 0, kind="stable")  # an empty variant hides no other
        return joined.take(written[np.unique(units[written], return_index=True)[1]])

    def how_made(self, units: Array) -> Array:
        """The `Made` of each."""
        return self.made[units] if len(self.made) else np.full(len(units), Made.BY_HAND, np.uint8)

    def place(self, unit: int) -> str:
        return f"{self.files[self.origins[unit]] or 'input'}, line {self.lines[unit]}"


class _GrowingColumn:
    def __init__(self) -> None:
        self._units, self._text, self._offsets = array("i"), bytearray(), array("q", [0])

    def add(self, unit: int, text: str) -> None:
        self._units.append(unit)
        self._text += text.encode(errors="surrogatepass")
        self._offsets.append(len(self._text))

    def finish(self) -> Column:
        return Column(
            np.array(self._units), Ragged(np.frombuffer(self._text, np.uint8), np.array(self._offsets))
        )
