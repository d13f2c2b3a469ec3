"""Models 1 and 2, the diagonal model and the HMM, from their definitions.

A pair is (given words, emitted words). Beliefs are a matrix with a row for each emitted word and a column
for each given one, and then one for the empty word, which is `None` in a table.
"""

import math
from collections import defaultdict

import numpy as np


def emissions(table, given, emitted):
    return np.array([[table[source, word] for source in [*given, None]] for word in emitted])


def train(pairs, schedule, estimate=lambda count, total, kinds: count / total):
    """The table after some passes with each model, whose own parameters are trained in place."""
    words = {word for _, emitted in pairs for word in emitted}
    table = defaultdict(lambda: 1 / len(words))
    for model, passes in schedule:
        for _ in range(passes):
            counts = defaultdict(lambda: defaultdict(float))
            for given, emitted in pairs:
                beliefs, _ = model.infer(emissions(table, given, emitted))
                for (j, i), belief in np.ndenumerate(beliefs):
                    counts[[*given, None][i]][emitted[j]] += belief
            table = {
                (source, word): max(estimate(count, sum(row.values()), len(row)), 1e-12)
                for source, row in counts.items()
                for word, count in row.items()
            }
            model.maximise()
    return table


def variational(count, total, kinds, concentration=0.01):
    return math.exp(_digamma(count + concentration) - _digamma(total + kinds * concentration))


def _digamma(x):
    return (math.lgamma(x + 1e-6) - math.lgamma(x - 1e-6)) / 2e-6


class Model1:
    def priors(self, height, width):
        return np.full((height, width + 1), 1 / (width + 1))

    def infer(self, emissions):
        """The beliefs, and the log-probability of the emitted words."""
        joint = emissions * self.priors(len(emissions), emissions.shape[1] - 1)
        return joint / joint.sum(axis=1, keepdims=True), np.log(joint.sum(axis=1)).sum()

    def maximise(self):
        pass


class Model2(Model1):
    def __init__(self):
        self.positions, self.counts = {}, defaultdict(float)

    def priors(self, height, width):
        return self.positions.get((height, width + 1), super().priors(height, width))

    def infer(self, emissions):
        beliefs, score = super().infer(emissions)
        self.counts[beliefs.shape] += beliefs
        return beliefs, score

    def maximise(self):
        self.positions = {shape: c / c.sum(axis=1, keepdims=True) for shape, c in self.counts.items()}
        self.counts.clear()


class Diagonal(Model1):
    def priors(self, height, width):
        rows = []
        for j in range(1, height + 1):
            weights = [math.exp(-4 * abs(i / width - j / height)) for i in range(1, width + 1)]
            rows.append([0.92 * weight / sum(weights) for weight in weights] + [0.08])
        return np.array(rows)


class Hmm:
    """Position 0 is the start and `width + 1` the end. A state is a position, and whether it is silent:
    the empty word emits, and the position is the one remembered.
    """

    NEAR, NULL = range(-7, 9), 0.2
    FIRST_COUNTS = (*(30 * 0.6 ** abs(jump - 1) for jump in NEAR), 9)

    def __init__(self):
        self.counts = np.zeros(len(self.NEAR) + 1)
        self.maximise()

    def maximise(self):
        counts = self.counts + self.FIRST_COUNTS
        *near, far = counts / counts.sum() + 1e-3
        self.weights = [*near, min(far / len(near), *near)]
        self.counts = np.zeros_like(counts)

    def kind(self, jump):
        return self.NEAR.index(jump) if jump in self.NEAR else len(self.NEAR)

    def jump(self, origin, goal, width):
        weights = {i: self.weights[self.kind(i - origin)] for i in range(1, width + 2)}
        return (1 - self.NULL) * weights[goal] / sum(weights.values())

    def step(self, origin, state, width):
        goal, silent = state
        return self.NULL * (goal == origin) if silent else self.jump(origin, goal, width)

    def infer(self, emissions):
        height, width = len(emissions), emissions.shape[1] - 1
        states = [(i, True) for i in range(width + 1)] + [(i, False) for i in range(1, width + 2)]
        steps = np.array([[self.step(origin, state, width) for state in states] for origin, _ in states])
        columns = [width if silent else i - 1 for i, silent in states[:-1]]
        # The last state is the end, which alone emits a word after the last.
        emits = np.zeros((height + 1, len(states)))
        emits[:-1, :-1], emits[-1, -1] = emissions[:, columns], 1
        forward, backward = [np.eye(len(states))[0]], [np.ones(len(states))]
        for j in range(height + 1):
            forward.append(forward[-1] @ steps * emits[j])
            backward.insert(0, steps @ (emits[height - j] * backward[0]))
        total, beliefs = forward[-1].sum(), np.zeros_like(emissions)
        for j in range(height):
            np.add.at(beliefs[j], columns, (forward[j + 1] * backward[j + 1] / total)[:-1])
        made = (
            sum(np.outer(forward[j], emits[j] * backward[j + 1]) for j in range(height + 1)) * steps / total
        )
        for (one, other), amount in np.ndenumerate(made):
            if not states[other][1]:
                self.counts[self.kind(states[other][0] - states[one][0])] += amount
        return beliefs, math.log(total)
