import itertools
import math

import numpy as np
import pytest
from reference import alignment as naive
from reference.bitexts import bitext, infer, noisy_pairs, random_emissions, sides

from dragoman.align.words.aligner import Aligner, Settings
from dragoman.align.words.grid import BACKWARD, FORWARD, word_keys, word_pair_keys
from dragoman.align.words.hmm import Hmm
from dragoman.align.words.independent import Diagonal, Model1, Model2
from dragoman.kernels.workers import Workers

# The longest outrun the HMM's band.
PAIRS = [
    (["s0"], ["t0"]),
    (["s1"], ["t1"] * 5),
    (["s2"] * 20, ["t2"]),
    *noisy_pairs(0, 20, 5),
    *noisy_pairs(1, 4, 24),
]
TWINS = {Model1: naive.Model1, Model2: naive.Model2, Diagonal: naive.Diagonal, Hmm: naive.Hmm}


@pytest.mark.parametrize("sharpness", [1, 30])
@pytest.mark.parametrize("kind", TWINS)
def test_posteriors_and_scores_equal_the_twins_pass_after_pass(kind, sharpness):
    corpus = bitext(PAIRS)
    [grids], model, twin = corpus.chunks, kind(corpus, FORWARD, ()), TWINS[kind]()
    matrices = random_emissions(0, PAIRS, sharpness)
    for _ in range(3):
        found, beliefs = infer(model, grids, matrices)
        for matrix, ours, score in zip(matrices, beliefs, found.scores, strict=True):
            expected, expected_score = twin.infer(matrix)
            assert ours == pytest.approx(expected, abs=1e-4)
            assert score == pytest.approx(expected_score, abs=1e-3)
        model.collect(grids, found.evidence)
        model.maximise()
        twin.maximise()


@pytest.mark.parametrize("sharpness", [1, 30, 300])
def test_the_hmm_counts_jumps_as_its_twin_does(sharpness):
    corpus, twin, matrices = bitext(PAIRS), naive.Hmm(), random_emissions(1, PAIRS, sharpness)
    found, _ = infer(Hmm(corpus, FORWARD, ()), corpus.chunks[0], matrices)
    for matrix in matrices:
        twin.infer(matrix)
    assert twin.counts[-1] > 1
    assert found.evidence == pytest.approx(twin.counts, abs=0.01)


def test_the_hmm_twin_sums_over_every_alignment():
    twin, [matrix], width = naive.Hmm(), random_emissions(2, [("abc", "wxyz")], 1), 3
    expected = np.zeros_like(matrix)
    for links in itertools.product(range(width + 1), repeat=len(matrix)):
        path = [0, *(i + 1 for i in links if i < width), width + 1]
        jumps = math.prod(twin.jump(origin, goal, width) for origin, goal in itertools.pairwise(path))
        cells = range(len(matrix)), links
        expected[cells] += jumps * twin.NULL ** links.count(width) * matrix[cells].prod()
    beliefs, score = twin.infer(matrix)
    assert math.exp(score) == pytest.approx(expected[0].sum())
    assert beliefs == pytest.approx(expected / expected[0].sum())


@pytest.mark.parametrize("direction", [FORWARD, BACKWARD])
@pytest.mark.parametrize(
    ("method", "kinds"),
    [("ibm1", [Model1]), ("ibm2", [Model1, Model2]), ("diagonal", [Diagonal]), ("hmm", [Model1, Hmm])],
)
def test_training_gives_the_twins_parameters(method, kinds, direction):
    saved = Aligner(*sides(PAIRS), Settings(method, (direction,), [3]), Workers(1)).train().parameters()
    pairs = [(pair[direction], pair[1 - direction]) for pair in PAIRS]
    schedule = [(TWINS[kind](), 3) for kind in kinds]
    table = naive.train(pairs, schedule, *[naive.variational] * (method == "diagonal"))
    ours = {pair: saved_probability(saved, direction, *pair) for pair in table}
    assert ours == pytest.approx(table, rel=5e-3, abs=1e-6)
    if method == "hmm":
        assert saved[f"placement 1 facing {direction}: jumps"].values == pytest.approx(
            schedule[-1][0].weights, abs=1e-4
        )


def saved_probability(saved, direction, given, emitted):
    if given is None:
        name, keys = "nulls", word_keys([emitted])
    else:
        words = (given, emitted) if direction == FORWARD else (emitted, given)
        name, keys = "pairs", word_pair_keys(*(word_keys([word]) for word in words))
    return saved[f"lexical: {name} {direction}"].get(keys, np.zeros(1))[0]
