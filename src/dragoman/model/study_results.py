"""What the ratings of a study come to."""

import codecs
from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from dragoman.formats.files import encode_lines
from dragoman.formats.rows import delimited_lines
from dragoman.metrics.agreement import ordinal_alpha
from dragoman.metrics.ratings import Estimate, clustered_mean
from dragoman.model.studies import Item, Study

SCALES = ("adequacy", "fluency")
WORST, BEST = 1, 5


class Rating(NamedTuple):
    rater: str
    item: Item
    grades: tuple[int, ...]  # for each of the `SCALES`


Grades = dict[tuple[int, str], tuple[int, ...]]  # one system's, by segment and rater


def results(study: Study, ratings: Sequence[Rating]) -> dict[str, Any]:
    """The systems from the best down, each with its `lead` over the next where the same rater saw both."""
    by_system: dict[str, Grades] = {name: {} for name in study.systems}
    for rater, item, grades in ratings:
        for system in study.authors(item):
            by_system[study.systems[system]][item.segment, rater] = grades
    ranked = sorted(by_system.items(), key=lambda own: -np.mean([*own[1].values()] or 0))
    runners_up = [grades for _, grades in ranked[1:]] + [{}]
    return {
        "systems": [
            {"name": name, "ratings": len(own), "means": _means(own), "lead": _lead(own, below)}
            for (name, own), below in zip(ranked, runners_up, strict=True)
        ],
        "raters": dict(Counter(rating.rater for rating in ratings)),
        "rated_twice": sum(count > 1 for count in Counter(rating.item for rating in ratings).values()),
        "agreement": _agreement(study, ratings),
    }


def ratings_csv(study: Study, ratings: Sequence[Rating]) -> bytes:
    """A row for each rating and each system that wrote the output."""
    headings = ["line", "system", "rater", *SCALES, "source", "output"] + ["reference"] * bool(
        study.references
    )
    rows = []
    for rater, item, grades in sorted(ratings, key=lambda rating: rating.item):
        at = item.segment
        texts = study.sources[at], study.output(item), *study.references[at : at + 1]
        rows += [[study.lines[at], study.systems[own], rater, *grades, *texts] for own in study.authors(item)]
    return codecs.BOM_UTF8 + encode_lines("".join(delimited_lines(headings, rows, ",")))


def _estimates(grades: Grades) -> dict[str, Estimate]:
    if not grades:
        return {}
    segments, raters = map(np.array, zip(*grades, strict=True))
    columns = np.array([*grades.values()], float).T
    return {scale: clustered_mean(own, segments, raters) for scale, own in zip(SCALES, columns, strict=True)}


def _means(grades: Grades) -> dict[str, Any]:
    return {scale: _within(own, WORST, BEST) for scale, own in _estimates(grades).items()}


def _lead(ours: Grades, theirs: Grades) -> dict[str, Any]:
    gaps = {key: tuple(np.subtract(own, theirs[key])) for key, own in ours.items() if key in theirs}
    return {scale: _within(own, WORST - BEST, BEST - WORST) for scale, own in _estimates(gaps).items()}


def _within(estimate: Estimate, least: int, most: int) -> dict[str, float | None]:
    named = estimate._asdict().items()
    return {name: value if value is None else min(max(value, least), most) for name, value in named}


def _agreement(study: Study, ratings: Sequence[Rating]) -> dict[str, float | None]:
    units = np.array([item.segment * len(study.systems) + item.system for _, item, _ in ratings])
    return {
        scale: ordinal_alpha(units, np.array([rating.grades[at] for rating in ratings]))
        for at, scale in enumerate(SCALES)
    }
