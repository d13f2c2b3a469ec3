from itertools import permutations

import numpy as np
import pytest

from dragoman.metrics.agreement import ordinal_alpha
from dragoman.metrics.ratings import clustered_mean, student_t


def test_alpha_of_krippendorffs_worked_example():
    """Four observers and twelve units, from "Computing Krippendorff's Alpha-Reliability" (2011)."""
    observers = ["123321412...", "1233224125.3", ".3332342251.", "12332441251."]
    given = [(unit, int(grade)) for row in observers for unit, grade in enumerate(row) if grade != "."]
    assert ordinal_alpha(*np.array(given).T) == pytest.approx(0.815, abs=5e-4)


def test_alpha_is_that_of_counting_all_pairs():
    random = np.random.default_rng(1)
    units = random.integers(30, size=70)
    grades = (units % 4 + random.integers(2, size=70)) * 2
    groups = [own for unit in set(units) if len(own := grades[units == unit].tolist()) > 1]
    pooled = [grade for own in groups for grade in own]

    def distance(a, b):
        between = sum(min(a, b) <= grade <= max(a, b) for grade in pooled)
        return (between - (pooled.count(a) + pooled.count(b)) / 2) ** 2

    def disagreement(own):
        return sum(distance(*pair) for pair in permutations(own, 2)) / (len(own) - 1)

    expected = 1 - sum(map(disagreement, groups)) / disagreement(pooled)
    assert ordinal_alpha(units, grades) == pytest.approx(expected)


@pytest.mark.parametrize(("units", "grades"), [([], []), ([1, 2], [3, 4]), ([1, 1, 2], [5, 5, 1])])
def test_no_alpha_without_differing_ratings_of_shared_units(units, grades):
    assert ordinal_alpha(np.array(units), np.array(grades)) is None


@pytest.mark.parametrize(("freedom", "value"), [(1, 12.706), (2, 4.303), (10, 2.228), (1000, 1.962)])
def test_students_t_is_that_of_the_tables(freedom, value):
    assert student_t(freedom) == pytest.approx(value, abs=1e-3)


def test_one_raters_interval_is_students():
    values = np.array([1.0, 2, 4, 4, 5, 3])
    estimate = clustered_mean(values, np.arange(6), np.zeros(6))
    assert estimate.high - estimate.mean == pytest.approx(2.571 * values.std(ddof=1) / 6**0.5, abs=1e-3)


@pytest.mark.parametrize("values", [[1, 2, 3, 4], [5] * 9])
def test_too_little_to_go_by_gives_no_interval(values):
    assert clustered_mean(np.array(values, float), np.arange(len(values)), np.zeros(len(values))).low is None


@pytest.mark.parametrize(("leniency", "share"), [(0.5, 1), (0.5, 0.4), (0, 1)])
def test_intervals_cover_the_truth_though_ratings_cluster(leniency, share):
    random, covered = np.random.default_rng(2), []
    for _ in range(400):
        segments, raters = np.nonzero(random.random((50, 6)) < share)
        values = random.normal(0, 0.7, 50)[segments] + random.normal(0, leniency, 6)[raters]
        estimate = clustered_mean(values + random.normal(0, 0.6, len(values)), segments, raters)
        covered.append(estimate.low < 0 < estimate.high)
    assert 0.92 < np.mean(covered) < 0.99
