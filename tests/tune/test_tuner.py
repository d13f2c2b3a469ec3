import numpy as np

from dragoman import Progress
from dragoman.tune.tuner import Candidates, tune


def lists_ranked_by(features, gains):
    def decode(weights, n_best):
        order = np.argsort(-features @ weights, axis=1)[:, :n_best]
        rows = np.repeat(np.arange(len(features)), order.shape[1])
        statistics = np.stack([gains[rows, order.ravel()], np.ones(len(rows))], axis=1)
        return Candidates(rows, features[rows, order.ravel()], statistics)

    return decode


def mean_gain(totals):
    return 100 * totals[0] / totals[1]


def test_the_tuner_finds_the_useful_feature_and_leaves_a_constant_one():
    features = np.random.default_rng(0).normal(size=(300, 20, 3)).astype(np.float32)
    features[:, :, 2] = 1
    decode = lists_ranked_by(features, 1 / (1 + np.exp(-features[:, :, 0])))
    weights = tune({"useful": -0.2, "noise": 1.0, "constant": 0.5}, decode, mean_gain, Progress())
    assert weights["useful"] > 10 * abs(weights["noise"])
    assert abs(weights["constant"] - 0.5) < 0.05


def test_weights_stay_unless_a_real_decode_beats_them():
    features = np.random.default_rng(0).normal(size=(300, 20, 2)).astype(np.float32)
    start = {"a": 0.0, "b": 1.0}
    honest = lists_ranked_by(features, 1 / (1 + np.exp(-features[:, :, 0])))

    def decode(weights, n_best):
        found = honest(weights, n_best)
        found.statistics[:, 0] *= 1 if weights.tolist() == [0, 1] else 0.1
        return found

    assert tune(start, decode, mean_gain, Progress()) == start
