import numpy as np
import pytest

from dragoman.corpus.shifts import out_of_step
from dragoman.corpus.usable import faults
from dragoman.formats.files import read_lines

pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.parametrize("lost", [1, 3])
def test_lost_lines_are_found_on_either_side(data, lost):
    en, de = (
        np.array([len(line.split()) for line in read_lines(data / "bible" / f"train.{tag}.xz")[:1020]])
        for tag in ("en", "de")
    )
    assert not out_of_step(en, de).any()
    sides = en[:-lost], np.delete(de, range(200, 200 + lost))
    for found in (faults(*sides)["lines out of step"], out_of_step(*sides[::-1])):
        assert not found[:200].any()
        assert found[200:].mean() > 0.9


@pytest.mark.parametrize("size", [0, 1, 99, 500])
@pytest.mark.parametrize("length", [0, 7])
def test_constant_lengths_are_in_step(size, length):
    assert out_of_step(*np.full((2, size), length)).tolist() == [False] * size


@pytest.mark.parametrize("longer", [0.02, 0.1, 0.5])
def test_glossaries_are_in_step(longer):
    assert not out_of_step(*1 + np.random.default_rng(0).poisson(longer, (2, 300_000))).any()
