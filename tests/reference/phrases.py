"""Phrase extraction by trying every pair of spans."""

from collections import Counter, defaultdict


def naive_phrases(sources, targets, alignments, longest=7):
    """Counts of each pair, and of its orientations before and after."""
    counts, orientations = Counter(), defaultdict(lambda: [0] * 6)
    for source, target, links in zip(sources, targets, alignments, strict=True):
        points = {*links, (-1, -1), (len(source), len(target))}
        for a, b in _spans(len(source), longest):
            for c, d in _spans(len(target), longest):
                inside = [(a <= i < b, c <= j < d) for i, j in links]
                if (True, True) in inside and all(x == y for x, y in inside):
                    pair = tuple(source[a:b]), tuple(target[c:d])
                    counts[pair] += 1
                    orientations[pair][_way((a - 1, c - 1) in points, (b, c - 1) in points)] += 1
                    orientations[pair][3 + _way((b, d) in points, (a - 1, d) in points)] += 1
    return counts, orientations


def _spans(size, longest):
    return [(start, end) for start in range(size) for end in range(start + 1, min(start + longest, size) + 1)]


def _way(straight, crossed):
    return 0 if straight and not crossed else 1 if crossed and not straight else 2
