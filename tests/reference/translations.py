"""A made-up language and its word-for-word translation, which shares no spelling with it."""

import random

from dragoman.formats.beads import Bead


def _words(generator, letters):
    return ["".join(generator.choices(letters, k=generator.randint(3, 8))) for _ in range(600)]


_GENERATOR = random.Random(0)
OURS, THEIRS = _words(_GENERATOR, "abcdefg"), _words(_GENERATOR, "лмнопрту")
_FREQUENCIES = [1 / (rank + 5) for rank in range(len(OURS))]


def sentence_pairs(count, seed):
    generator = random.Random(seed)
    rows = (
        generator.choices(range(len(OURS)), _FREQUENCIES, k=generator.randint(4, 25)) for _ in range(count)
    )
    return [
        tuple(" ".join(side[word] for word in row).capitalize() + "." for side in (OURS, THEIRS))
        for row in rows
    ]


def documents(count, seed, untranslated=()):
    """Two sides and their beads. Some sentences are merged, and those numbered in `untranslated` are lone."""
    generator, pairs = random.Random(seed), sentence_pairs(count, seed)
    source, target, beads, at = [], [], [], 0
    while at < count:
        size = 1 if {at, at + 1, at + 2} & set(untranslated) else generator.choices([1, 2, 3], [17, 2, 1])[0]
        sides = [list(side) for side in zip(*pairs[at : at + size], strict=True)]
        merged = generator.randrange(2)
        sides[merged] = [" ".join(sides[merged])]
        ours, theirs = sides[0], [] if at in untranslated else sides[1]
        beads.append(Bead(_after(source, ours), _after(target, theirs)))
        source, target, at = source + ours, target + theirs, at + size
    return source, target, beads


def _after(earlier, added):
    return tuple(range(len(earlier), len(earlier) + len(added)))


def shapes(beads):
    return [bead[:2] for bead in beads]


def is_partition(beads, source, target):
    sides = [sorted(at for bead in beads for at in bead[side]) for side in (0, 1)]
    return sides == [list(range(len(source))), list(range(len(target)))]
