"""The three models as placements: their parameters, and how each starts from the one before."""

from abc import abstractmethod
from collections.abc import Sequence

import numpy as np

from dragoman.align.words.components import Placement, Posteriors
from dragoman.align.words.fertility import estimates
from dragoman.align.words.fertility.exchange import Chunk, Counts
from dragoman.align.words.fertility.limits import (
    ABSOLUTE,
    CLASSES,
    LONGEST,
    MOST_FERTILE,
    RELATIVE,
    SAME_CEPT,
    VACANCIES,
)
from dragoman.align.words.grid import Bitext, Grids, word_keys, word_pair_keys
from dragoman.kernels.ragged import Array

_SIZES = MOST_FERTILE + 1


class FertilityModel(Placement):
    """The first pass counts its events in the best alignments of the model before; later ones climb."""

    LEAST_SAVED = 0
    MODE: int
    SHAPE: tuple[int, int, int]  # of the distortion table

    def __init__(self, bitext: Bitext, direction: int, earlier: Sequence[Placement]) -> None:
        self._given, self._emitted = bitext.sides[direction], bitext.sides[1 - direction]
        self._before = earlier[-1]
        # Climbs start from the last model that needs no search, which also takes the pairs beyond this one.
        self._guide = next(model for model in reversed(earlier) if not isinstance(model, FertilityModel))
        self.values = {
            "given classes": estimates.frequency_classes(self._given),
            "emitted classes": estimates.frequency_classes(self._emitted),
        }
        self._counts = Counts(np.zeros((len(self._given.types), _SIZES)), np.zeros(2), np.zeros(self.SHAPE))
        self.maximise()
        self.values["trained"][0] = 0

    def keys(self, name: str) -> Array:
        if name == "fertility counts":
            words = word_keys(self._given.types)
            return word_pair_keys(words[:, None], np.arange(_SIZES, dtype=np.uint64)).ravel()
        if name in ("given classes", "emitted classes"):
            return word_keys((self._given if name == "given classes" else self._emitted).types)
        return super().keys(name)

    def unseen(self, name: str) -> Array:
        """An unknown word has no counts and is in the class of the rarest."""
        return np.zeros_like(self.values[name])

    def infer(self, grids: Grids, cells: Array, nulls: Array) -> Posteriors:
        # Imported late, so that the other methods do not pay for loading these kernels.
        from dragoman.align.words.fertility.counting import expect

        trained = bool(self.values["trained"][0])
        guide = (self._guide if trained else self._before).infer(grids, cells.copy(), nulls.copy())
        chunk, table = self._describe(grids, cells, nulls), self.values["distortions"].reshape(self.SHAPE)
        return expect(chunk, self.MODE, table, guide, climbing=trained)

    def collect(self, grids: Grids, evidence: Counts) -> None:
        np.add.at(self._counts.fertilities, grids.given.values, evidence.fertilities)
        self._counts.insertions[:] += evidence.insertions
        self._counts.distortions[:] += evidence.distortions

    def maximise(self) -> None:
        counts = self._counts
        estimated = {
            "fertility counts": counts.fertilities,
            "class fertilities": estimates.class_fertilities(
                counts.fertilities, self.values["given classes"]
            ),
            "insertion": estimates.insertion(counts.insertions),
            "distortions": self._estimate_distortions(counts.distortions),
            "trained": np.ones(1),
        }
        self.values |= {name: np.ravel(values).astype(np.float32) for name, values in estimated.items()}
        for array in counts:
            array[:] = 0

    @abstractmethod
    def _estimate_distortions(self, counts: Array) -> Array: ...

    def _describe(self, grids: Grids, cells: Array, nulls: Array) -> Chunk:
        values, given = self.values, grids.given.values
        classes = values["given classes"][given], values["emitted classes"][grids.emitted.values]
        fertilities = estimates.smoothed(
            values["fertility counts"].reshape(-1, _SIZES)[given],
            values["class fertilities"].reshape(-1, _SIZES)[classes[0]],
            estimates.FERTILITY_PRIOR,
        )
        of_null = estimates.null_fertilities(float(values["insertion"][0]), deficient=self.MODE != VACANCIES)
        return Chunk(grids, cells, nulls, *classes, fertilities, of_null)


class Model3(FertilityModel):
    """A word's position depends on its sentence's length, and on where the diagonal puts its given word."""

    MODE, SHAPE = ABSOLUTE, (LONGEST, LONGEST, LONGEST)

    def _estimate_distortions(self, counts: Array) -> Array:
        return estimates.positions(counts)


class Model4(FertilityModel):
    """A cept's first word jumps from the centre of the cept before, and each other from the word before."""

    MODE, SHAPE = RELATIVE, (SAME_CEPT + 1, CLASSES, 2 * LONGEST + 1)

    def _estimate_distortions(self, counts: Array) -> Array:
        return estimates.jumps(counts)


class Model5(Model4):
    """Model 4 with jumps over vacant positions only, so that no probability goes to impossible sentences."""

    MODE = VACANCIES
