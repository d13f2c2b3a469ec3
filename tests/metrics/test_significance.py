from random import Random

import numpy as np
import pytest
import sacrebleu

import dragoman
from dragoman.metrics.significance import chance_of_no_gain

REFERENCE = [" ".join(f"w{line + word}" for word in range(10)) for line in range(100)]


def system(seed, accuracy):
    random = Random(seed)
    return [
        " ".join(word if random.random() < accuracy else "x" for word in line.split()) for line in REFERENCE
    ]


def test_intervals_are_as_wide_as_sacrebleu_s():
    lines = system(0, 0.7)
    low, high = dragoman.compare({"one": lines}, REFERENCE).intervals()["one"]["bleu"]
    expected = sacrebleu.BLEU().corpus_score(lines, [REFERENCE], n_bootstrap=1000)
    assert low < expected.score < high
    assert (high - low) / 2 == pytest.approx(expected._ci, abs=1e-3)


def test_differences_either_way_are_significant_and_a_copy_is_not():
    systems = {
        "base": system(0, 0.7),
        "better": system(1, 0.8),
        "worse": system(2, 0.6),
        "copy": system(0, 0.7),
    }
    found = dragoman.compare(systems, REFERENCE, ["bleu", "wer"]).p_values()
    least = {"bleu": 1 / 1001, "wer": 1 / 1001}
    assert found == {"better": least, "worse": least, "copy": {"bleu": 1, "wer": 1}}


def test_three_lines_prove_nothing():
    systems = {"old": system(0, 0.3)[:3], "new": REFERENCE[:3]}
    assert dragoman.compare(systems, REFERENCE[:3], "wer").p_values() == {"new": {"wer": 0.25}}


def test_equally_good_systems_seldom_differ():
    pairs = ({"old": system(seed, 0.7), "new": system(-seed - 1000, 0.7)} for seed in range(100))
    chances = np.array([dragoman.compare(pair, REFERENCE, "wer").p_values()["new"]["wer"] for pair in pairs])
    assert (chances < 0.05).sum() <= 10
    assert 0.4 < chances.mean() < 0.6


def test_a_small_steady_gain_shows_because_the_draws_are_paired():
    before = np.random.default_rng(0).integers(100, size=(50, 1))
    assert chance_of_no_gain(before, before + 1, sum) == 1 / 1001
    assert chance_of_no_gain(before + 1, before, sum) == chance_of_no_gain(before, before, sum) == 1
