"""How to combine some systems: a method and its weights, as given, tuned or saved."""

import json
import math
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import median
from typing import NamedTuple

from dragoman.combination.evidence import Evidence
from dragoman.combination.method import Method
from dragoman.combination.selection import MinimumRisk, Rescoring, Selection
from dragoman.combination.voting import Vote
from dragoman.errors import DragomanError
from dragoman.formats.arrays import as_json, from_json
from dragoman.formats.files import AnyPath, read_text

METHODS: dict[str, type[Method]] = {
    "network": Vote,
    "mbr": MinimumRisk,
    "select": Selection,
    "rescore": Rescoring,
}
SINGLE = "single"  # the first choice of the system with the highest standing
_FORMAT = 1
_OF_ONE = re.compile(r"(.+) of ([0-9]+)")  # as `Setting.of_each_system` names its features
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
        """For other systems. Those that it has keep their weights, and the rest stand as its middle one."""
        shared = {name: weight for name, weight in self.weights.items() if not _OF_ONE.fullmatch(name)}
        own = {
            f"{found[1]} of {place + 1}": self.weights[found[0]]
            for found in filter(None, map(_OF_ONE.fullmatch, self.weights))
            for place, system in enumerate(systems)
            if system == self.systems[int(found[2]) - 1]
        }
        known = dict(zip(self.systems, self.standing, strict=True))
        standing = [known.get(system, median(self.standing)) for system in systems]
        standing = standing if any(standing) else [1.0] * len(systems)
        return self._replace(systems=list(systems), standing=standing, weights=shared | own)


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
