"""How to combine some systems: a method and its weights, as given, tuned or saved."""

import json
import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from dragoman.combination.evidence import Evidence
from dragoman.combination.method import Method
from dragoman.combination.selection import MinimumRisk, Selection
from dragoman.combination.voting import Vote
from dragoman.errors import DragomanError
from dragoman.formats.arrays import as_json, from_json
from dragoman.formats.files import AnyPath, read_text

METHODS: dict[str, type[Method]] = {"network": Vote, "mbr": MinimumRisk, "select": Selection}
SINGLE = "single"  # the first choice of the system with the highest standing
_FORMAT = 1
_SPREAD = 5.0  # BLEU points over which a system's standing falls by a factor of e
_SHORTLIST = 12  # systems; more weights than theirs would fit noise


class Recipe(NamedTuple):
    method: str
    systems: list[str]  # their names
    standing: list[float]  # their weights
    weights: Mapping[str, float] = {}  # of the features that differ from the method's defaults
    language: str = ""
    dev_scores: Mapping[str, float] = {}  # by method: BLEU on dev text that its weights were not tuned on
    evidence: Evidence = Evidence()

    @classmethod
    def parse(cls, text: str | bytes) -> "Recipe":
        tree = json.loads(text)
        if tree["format"] > _FORMAT:
            raise DragomanError("a newer version of Dragoman saved these weights; upgrade it")
        return from_json(tree, Recipe)

    def encode(self) -> bytes:
        tree = {"format": _FORMAT, **as_json(self)}
        return json.dumps(tree, ensure_ascii=False, indent=1).encode(errors="backslashreplace") + b"\n"

    def among(self, systems: Sequence[str]) -> "Recipe":
        """For some of its systems, in any order."""
        places = [self.systems.index(name) for name in systems]
        numbers = {str(old + 1): str(new + 1) for new, old in enumerate(places)}
        weights = {}
        for name, weight in self.weights.items():
            feature, of, system = name.rpartition(" of ")
            if not of or not system.isdigit() or system in numbers:
                weights[feature + of + numbers.get(system, system)] = weight
        standing = [self.standing[place] for place in places]
        standing = standing if any(standing) else [1.0] * len(places)
        return self._replace(systems=list(systems), standing=standing, weights=weights)


def standing_by_score(scores: Sequence[float]) -> list[float]:
    """From each system's BLEU on a dev set."""
    ranked = sorted(range(len(scores)), key=lambda system: -scores[system])
    return [
        round(math.exp((score - max(scores)) / _SPREAD), 4) if system in ranked[:_SHORTLIST] else 0.0
        for system, score in enumerate(scores)
    ]


def load_recipe(path: AnyPath) -> Recipe:
    try:
        recipe = Recipe.parse(read_text(path))
        numbers = [
            *recipe.standing,
            *recipe.weights.values(),
            *recipe.evidence.habits.values(),
            *recipe.evidence.synonyms.values(),
        ]
        texts = [
            *recipe.systems,
            recipe.language,
            *recipe.evidence.names.values(),
            *recipe.evidence.marks.values(),
        ]
        if all(map(math.isfinite, numbers)) and all(isinstance(text, str) for text in texts):
            return recipe
    except (ValueError, KeyError, TypeError, AttributeError):
        pass
    raise DragomanError(
        "these are not combination weights; give a file that `combine --save` wrote", Path(path)
    )
