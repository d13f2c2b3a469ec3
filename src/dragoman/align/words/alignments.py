"""Word links for many sentence pairs, and the ways to make them from posteriors."""

import json
import math
from collections.abc import Iterable
from typing import NamedTuple, Self

import numpy as np

from dragoman.align.words.grid import Grids, grid_row
from dragoman.formats.links import LINK, spell_links
from dragoman.kernels.jit import inline, kernel
from dragoman.kernels.ragged import Array, Ragged


class Alignments(NamedTuple):
    links: Ragged  # a row of `LINK`s for each pair, in order of source and then target position
    scores: Array  # by pair: the mean log-probability of a word; NaN for a pair that was not aligned

    @classmethod
    def concatenate(cls, parts: Iterable["Alignments"]) -> Self:
        links, scores = zip(cls.blank(0), *parts, strict=True)
        return cls(Ragged.concatenate(links), np.concatenate(scores))

    @classmethod
    def blank(cls, pairs: int) -> Self:
        return cls(Ragged(np.empty(0, LINK), np.zeros(pairs + 1, np.int64)), np.full(pairs, np.nan))

    def cut(self, rows: slice) -> "Alignments":
        return Alignments(self.links.cut(rows), self.scores[rows])

    def spread(self, aligned: Array) -> "Alignments":
        """With a blank pair wherever `aligned` is false."""
        lengths, scores = np.zeros(len(aligned), np.int64), np.full(len(aligned), np.nan)
        lengths[aligned], scores[aligned] = self.links.lengths, self.scores
        return Alignments(Ragged.from_lengths(self.links.values, lengths), scores)

    def positions(self) -> list[list[tuple[int, int]]]:
        """Each pair's links, source position first."""
        return self.links.with_values(self.links.values[["source", "target"]]).lists()

    def link_scores(self) -> list[list[float]]:
        """Each link's posterior probability: the mean of the directions that were trained."""
        return self.links.with_values(self.links.values["score"].astype(np.float64).round(3)).lists()

    def lines(self) -> list[str]:
        """Each pair's links as `i-j`."""
        return spell_links(self.links).decode().splitlines()

    def text(self, scores: bool = False, as_json: bool = False) -> bytes:
        """A line for each pair: its links, then with `scores` its own score and those of its links."""
        if not scores and not as_json:
            return spell_links(self.links)
        of_pairs = [None if math.isnan(score) else score for score in self.scores.round(4).tolist()]
        if as_json:
            rows = zip(self.positions(), of_pairs, self.link_scores(), strict=True)
            lines = [
                json.dumps({"links": links, "score": own, "link_scores": each}) for links, own, each in rows
            ]
        else:
            lines = [
                "" if own is None else " ".join([links, "|||", str(own), "|||", *map(str, each)])
                for links, own, each in zip(self.lines(), of_pairs, self.link_scores(), strict=True)
            ]
        return "\n".join([*lines, ""]).encode()


def links_of_cells(grids: Grids, cells: Array, scores: Array) -> Ragged:
    """The links of the cells with these numbers, in grids that face forward. `scores` is by cell."""
    pairs = np.searchsorted(grids.offsets, cells, side="right") - 1
    targets, sources = np.divmod(cells - grids.offsets[pairs], grids.given.lengths[pairs])
    order = np.argsort(pairs << 32 | sources << 16 | targets)
    links = np.empty(len(cells), LINK)
    links["source"], links["target"], links["score"] = sources[order], targets[order], scores[cells[order]]
    return Ragged.from_lengths(links, np.bincount(pairs, minlength=len(grids.offsets) - 1))


def likeliest_cells(grids: Grids, cells: Array, nulls: Array) -> Array:
    """By cell: 1 for each emitted word's likeliest source, unless that is the empty word.

    Of equally likely sources, the one nearest the diagonal wins.
    """
    chosen = np.zeros(len(cells), np.float32)
    _choose(grids, cells, nulls, chosen)
    return chosen


@inline
def _off_diagonal(i: int, j: int, width: int, height: int) -> int:
    return abs((2 * i + 1) * height - (2 * j + 1) * width)


@kernel
def _choose(grids: Grids, cells: Array, nulls: Array, chosen: Array) -> None:
    for pair in range(len(grids.offsets) - 1):
        first = grids.emitted.offsets[pair]
        height = grids.emitted.offsets[pair + 1] - first
        for j in range(height):
            line, best, most, least = grid_row(cells, grids, pair, j), -1, nulls[first + j], 0
            for i in range(len(line)):
                if line[i] >= most:
                    distance = _off_diagonal(i, j, len(line), height)
                    if best < 0 or line[i] > most or distance < least:
                        best, most, least = i, line[i], distance
            if best >= 0:
                grid_row(chosen, grids, pair, j)[best] = 1
