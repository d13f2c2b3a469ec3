"""Expectation-maximisation for every method, and links from the trained model."""

from collections.abc import Iterator, Sequence
from itertools import cycle
from typing import Any, NamedTuple, Self

import numpy as np

from dragoman.align.words.alignments import Alignments, likeliest_cells, links_of_cells
from dragoman.align.words.components import Component, Placement, Posteriors
from dragoman.align.words.grid import BACKWARD, FORWARD, Bitext, Grids, Side, transposed
from dragoman.align.words.methods import DEFAULT_METHOD, METHODS
from dragoman.align.words.names import POSTERIOR, SYMMETRISATIONS
from dragoman.align.words.symmetrise import symmetrise
from dragoman.errors import DragomanError, require_choice
from dragoman.kernels.jit import kernel
from dragoman.kernels.machine import prefetch
from dragoman.kernels.ragged import Array
from dragoman.kernels.tally import Tally
from dragoman.kernels.workers import Workers

_AGREED_POSTERIOR = 0.1
_LOOKAHEAD = 64
_Emissions = dict[int, tuple[Array, Array]]


class Settings(NamedTuple):
    method: str = DEFAULT_METHOD
    directions: tuple[int, ...] = (FORWARD, BACKWARD)
    passes: Sequence[int] = ()  # of each placement in turn, in place of the method's own numbers

    @classmethod
    def of(cls, method: str, symmetrisation: str, passes: Sequence[int] = ()) -> Self:
        """With only the directions that the symmetrisation needs."""
        require_choice("symmetrisation", symmetrisation, SYMMETRISATIONS)
        if len(passes) not in (0, 1, models := len(METHODS[method].schedule)):
            cause = f"{method} has {models} model{'s' * (models > 1)}, not {len(passes)}"
            raise DragomanError(f"{cause}; give --passes one number for each, or one for all")
        alone = {"forward": (FORWARD,), "backward": (BACKWARD,)}
        both = METHODS[method].joint or symmetrisation not in alone
        return cls(method, (FORWARD, BACKWARD) if both else alone[symmetrisation], passes)

    @property
    def schedule(self) -> list[tuple[type[Placement], int]]:
        own = METHODS[self.method].schedule
        return list(zip([kind for kind, _ in own], cycle(self.passes or [passes for _, passes in own])))


class Aligner:
    """A method's model of some sentence pairs, none of whose sides is empty. It folds case itself."""

    def __init__(self, source: Side, target: Side, settings: Settings, workers: Workers) -> None:
        self._method, self._workers = METHODS[settings.method], workers
        self._schedule = settings.schedule
        self._directions = (FORWARD, BACKWARD) if self._method.joint else settings.directions
        source, target = (side.folded(str.casefold) for side in (source, target))
        self._bitext = Bitext(source, target, workers)
        self._lexical = self._method.lexical(self._bitext, self._directions)
        self._placements: dict[int, list[Placement]] = {direction: [] for direction in self._directions}

    @staticmethod
    def steps(settings: Settings) -> int:
        """Of progress, for making, training and aligning."""
        return 2 + sum(passes for _, passes in settings.schedule)

    def train(self, sentences: int | None = None) -> "Aligner":
        """Pairs after the first `sentences` are dictionary entries, which say nothing of word order."""
        ordered = self._first_pairs(sentences)
        for kind, passes in self._schedule:
            self._add_placement(kind)
            for _ in range(passes):
                self._learn(ordered)
        return self

    def parameters(self) -> dict[str, Tally]:
        """What `restore` needs to align any other sentences. Entries that say nothing new are left out."""
        saved = {}
        for label, component in self._components():
            for name, values in component.values.items():
                kept = np.flatnonzero(values > component.LEAST_SAVED)
                saved[f"{label}: {name}"] = Tally.of(component.keys(name)[kept], values[kept])
        return saved

    def restore(self, parameters: dict[str, Tally]) -> "Aligner":
        for kind, _ in self._schedule:
            self._add_placement(kind)
        for label, component in self._components():
            for name in component.values:
                component.values[name] = parameters[f"{label}: {name}"].get(
                    component.keys(name), component.unseen(name)
                )
        return self

    def align(self, symmetrisation: str, pairs: int | None = None) -> Alignments:
        """All pairs, or the first so many. The symmetrisation needs no direction that was not trained."""
        wanted, emissions = self._first_pairs(pairs), self._lexical.emissions(self._workers)

        def link(chunk: int) -> Alignments:
            grids = wanted[chunk]
            return self._link(
                emissions, grids, self._bitext.cells(chunk)[: grids.offsets[-1]], symmetrisation
            )

        return Alignments.concatenate(self._workers.map(link, list(wanted)))

    def _first_pairs(self, pairs: int | None) -> dict[int, Grids]:
        """By chunk. One that is wanted whole is the bitext's own."""
        left, found = pairs or self._bitext.sides[0].words.rows, {}
        for chunk, grids in enumerate(self._bitext.chunks):
            if left >= grids.given.rows:
                found[chunk] = grids
            elif left > 0:
                rows = slice(0, left)
                found[chunk] = Grids(
                    grids.given.cut(rows), grids.emitted.cut(rows), grids.offsets[: left + 1]
                )
            left -= grids.given.rows
        return found

    def _add_placement(self, kind: type[Placement]) -> None:
        for direction, earlier in self._placements.items():
            earlier.append(kind(self._bitext, direction, tuple(earlier)))

    def _components(self) -> Iterator[tuple[str, Component]]:
        yield "lexical", self._lexical
        for direction, placements in self._placements.items():
            for step, placement in enumerate(placements):
                yield f"placement {step} facing {direction}", placement

    def _learn(self, ordered: dict[int, Grids]) -> None:
        emissions = self._lexical.emissions(self._workers)

        def expect(chunk: int) -> tuple[Any, dict[int, Posteriors], dict[int, Posteriors]]:
            grids, cells = self._bitext.chunks[chunk], self._bitext.cells(chunk)
            posteriors = placed = self._infer(emissions, grids, cells)
            if (part := ordered.get(chunk)) is not grids:
                placed = self._infer(emissions, part, cells[: part.offsets[-1]]) if part else {}
            return self._lexical.digest(cells, posteriors), posteriors, placed

        # Counts are added in the order of the chunks, so the sums do not depend on the threads.
        results = self._workers.map(expect, range(len(self._bitext.chunks)))
        for chunk, (digested, posteriors, placed) in enumerate(results):
            self._lexical.collect(self._bitext.chunks[chunk], digested, posteriors)
            for direction, beliefs in placed.items():
                self._placements[direction][-1].collect(ordered[chunk].facing(direction), beliefs.evidence)
        emissions.clear()
        self._lexical.maximise()
        for placements in self._placements.values():
            placements[-1].maximise()

    def _infer(self, emissions: _Emissions, grids: Grids, cells: Array) -> dict[int, Posteriors]:
        """Each direction's posteriors, with the cells facing forward."""
        posteriors = {}
        for direction, (pairs, nulls) in emissions.items():
            facing, probabilities = (
                grids.facing(direction),
                _turned(grids, _resolved(pairs, cells), direction),
            )
            found = self._placements[direction][-1].infer(facing, probabilities, nulls[facing.emitted.values])
            posteriors[direction] = found._replace(cells=_turned(facing, found.cells, direction))
        return posteriors

    def _link(self, emissions: _Emissions, grids: Grids, cells: Array, symmetrisation: str) -> Alignments:
        posteriors = self._infer(emissions, grids, cells)
        beliefs = [found.cells for found in posteriors.values()]
        belief = (beliefs[0] + beliefs[-1]) / 2
        scores = np.mean(
            [found.scores / grids.facing(d).emitted.lengths for d, found in posteriors.items()], axis=0
        )
        if symmetrisation == POSTERIOR:
            agreed = np.flatnonzero(beliefs[0] * beliefs[1] > _AGREED_POSTERIOR)
            return Alignments(links_of_cells(grids, agreed, belief), scores)
        directed = []
        for direction, found in posteriors.items():
            facing = grids.facing(direction)
            chosen = likeliest_cells(facing, _turned(grids, found.cells, direction), found.nulls)
            directed.append(
                links_of_cells(grids, np.flatnonzero(_turned(facing, chosen, direction) > 0), belief)
            )
        return Alignments(symmetrise(directed[0], directed[-1], symmetrisation), scores)


def _resolved(table: Array, cells: Array) -> Array:
    """As `take`, but without waiting for memory."""
    values = np.empty(len(cells), table.dtype)
    _resolve(table, cells, values)
    return values


@kernel
def _resolve(table: Array, cells: Array, values: Array) -> None:
    for cell in range(len(cells)):
        prefetch(table, cells[min(cell + _LOOKAHEAD, len(cells) - 1)])
        values[cell] = table[np.uint32(cells[cell])]


def _turned(grids: Grids, cells: Array, direction: int) -> Array:
    return cells if direction == FORWARD else transposed(grids, cells)
