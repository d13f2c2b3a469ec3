"""IBM Models 3 to 5 as Brown et al. (1993) write them, one whole alignment at a time.

An alignment gives each emitted word a given position, or `width` for the empty word.
"""

import itertools
import math
from collections import Counter
from dataclasses import dataclass

import numpy as np

from dragoman.align.words.fertility.limits import FIRST_CEPT, LONGEST, SAME_CEPT


@dataclass
class NaivePair:
    model: int
    emissions: np.ndarray  # [emitted word, given word and then the empty word]
    fertilities: np.ndarray  # [given word, fertility]
    insertion: float
    distortions: np.ndarray
    given_classes: np.ndarray
    emitted_classes: np.ndarray

    def __post_init__(self):
        self.height, self.width = len(self.emissions), len(self.fertilities)

    def alignments(self):
        return itertools.product(range(self.width + 1), repeat=self.height)

    def probability(self, links):
        *sizes, inserted = (links.count(i) for i in range(self.width + 1))
        if 2 * inserted > self.height or max(sizes) >= self.fertilities.shape[1]:
            return 0
        real = self.height - inserted
        result = (
            math.comb(real, inserted) * self.insertion**inserted * (1 - self.insertion) ** (real - inserted)
        )
        if self.model != 5:
            result *= math.factorial(inserted) / self.height**inserted
        if self.model == 3:
            result *= math.prod(map(math.factorial, sizes))
        for entry, rivals in self.events(links):
            result *= float(self.distortions[entry])
            if self.model == 5:
                result /= sum(float(self.distortions[rival]) for rival in rivals)
        emitted = self.emissions[range(self.height), links].prod()
        return result * emitted * self.fertilities[range(self.width), sizes].prod()

    def events(self, links):
        """Each word's entry in the distortion table, and those it could have had in Model 5."""
        vacant, centre, context = set(range(self.height)), -1, FIRST_CEPT
        for i in range(self.width):
            words = [j for j, link in enumerate(links) if link == i]
            for k, j in enumerate(words):
                origin = words[k - 1] if k else centre
                row = SAME_CEPT if k else context, self.emitted_classes[j]
                if self.model == 3:
                    yield (self.height - 1, math.floor((i + 0.5) * self.height / self.width), j), None
                elif self.model == 4:
                    yield (*row, LONGEST + j - origin), None
                else:
                    before = sum(v <= origin for v in vacant)
                    entries = {v: (*row, LONGEST + n - before) for n, v in enumerate(sorted(vacant), 1)}
                    roomy = [v for v in vacant if sum(w >= v for w in vacant) >= len(words) - k]
                    yield entries[j], [entries[v] for v in roomy if not k or v > origin]
                vacant.remove(j)
            if words:
                centre, context = math.ceil(sum(words) / len(words)), self.given_classes[i]

    def neighbourhood(self, links):
        """Of all the alignments, itself and those that are a move or a swap away."""
        for other in self.alignments():
            changed = [j for j in range(self.height) if other[j] != links[j]]
            if len(changed) < 2 or (len(changed) == 2 and Counter(other) == Counter(links)):
                yield other

    def climb(self, links):
        while True:
            best = max(self.neighbourhood(links), key=self.probability)
            if self.probability(best) <= self.probability(links):
                return links
            links = best

    def expectations(self, alignments):
        """The total probability, and the expected links, fertilities, insertions and distortions."""
        weights = {links: p for links in alignments if (p := self.probability(links))}
        total = sum(weights.values())
        beliefs, fertilities, distortions = (
            np.zeros(array.shape) for array in (self.emissions, self.fertilities, self.distortions)
        )
        for links, weight in weights.items():
            beliefs[range(self.height), links] += weight / total
            fertilities[range(self.width), [links.count(i) for i in range(self.width)]] += weight / total
            for entry, _ in self.events(links):
                distortions[entry] += weight / total
        inserted = beliefs[:, -1].sum()
        return total, beliefs, fertilities, np.array([self.height - 2 * inserted, inserted]), distortions
