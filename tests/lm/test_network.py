import numpy as np

from dragoman.lm.network import Learner


def test_a_network_learns_a_rule_of_two_symbols_and_stays_normalised():
    random = np.random.default_rng(0)
    contexts = random.integers(1, 7, (100_000, 2), np.int32)
    labels = contexts.sum(axis=1, dtype=np.int32) % 6
    parts = np.arange(7, dtype=np.int32)[:, None].copy()
    learner = Learner(parts, parts, 2, np.bincount(labels, minlength=7), seed=0)
    learner.learn(contexts, labels, (0, 1))
    network, some = learner.network(), contexts[:200]
    chances = np.exp([network.score(some, np.full(len(some), label)) for label in range(6)])
    assert (chances.argmax(axis=0) == labels[:200]).all()
    assert np.abs(np.log(chances.sum(axis=0))).mean() < 0.5
    assert not network.score(some, np.full(len(some), 6)).any()
