"""Decoding by listing every derivation."""

import math


def naive_translations(size, options, lms, weights, limit):
    """The best score of each wording. `options` are (start, end, words, features, reordering)."""
    own = len(options[0][3])
    distortion, reordering, lm_weights = weights[own], weights[own + 1 : own + 7], weights[own + 7 :]
    best = {}

    def extend(covered, last, words, score):
        if len(covered) == size:
            for lm, weight in zip(lms, lm_weights, strict=True):
                score += weight * sum(
                    math.log(lm.probability((1, *words[:at]), word)) for at, word in enumerate((*words, 2))
                )
            best[words] = max(best.get(words, -math.inf), score)
            return
        gap = min(set(range(size)) - covered)
        for option in options:
            start, end, target, features, orientations = option
            span, jump = set(range(start, end)), abs(start - (last[1] if last else 0))
            if span & covered or jump > limit or (start != gap and end - gap > limit):
                continue
            way = 0 if not jump else 1 if last and end == last[0] else 2
            gain = features @ weights[:own] - distortion * jump + reordering[way] * orientations[way]
            gain += reordering[3 + way] * last[4][3 + way] if last else 0
            extend(covered | span, option, words + target, score + gain)

    extend(set(), None, (), 0.0)
    return best
