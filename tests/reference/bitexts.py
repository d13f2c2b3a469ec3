"""Seeded sentence pairs, and ways to put them and their matrices to the aligner's parts."""

import numpy as np
from hypothesis import strategies as st

from dragoman.align.words.grid import Bitext, Side, classify
from dragoman.align.words.links import Links
from dragoman.kernels.ragged import Ragged
from dragoman.kernels.workers import Workers


def noisy_pairs(seed, count, longest, words=12):
    """Word `sN` translates as `tN`, give or take a dropped, an added and two exchanged words."""
    random, pairs = np.random.default_rng(seed), []
    for _ in range(count):
        source = random.integers(words, size=random.integers(1, longest + 1)).tolist()
        target = [word for word in source if random.random() > 0.1]
        if not target or random.random() < 0.4:
            target.insert(random.integers(len(target) + 1), words)
        one, other = random.integers(len(target), size=2)
        target[one], target[other] = target[other], target[one]
        pairs.append(([f"s{word}" for word in source], [f"t{word}" for word in target]))
    return pairs


def sides(pairs):
    return [_side([pair[side] for pair in pairs]) for side in (0, 1)]


def bitext(pairs):
    return Bitext(*sides(pairs), Workers(1))


def infer(placement, grids, matrices):
    """The posteriors from a matrix of emissions for each pair, and their beliefs as such matrices."""
    cells = np.concatenate([matrix[:, :-1].ravel() for matrix in matrices], dtype=np.float32)
    nulls = np.concatenate([matrix[:, -1] for matrix in matrices], dtype=np.float32)
    found = placement.infer(grids, cells, nulls)
    rows = np.split(found.cells, grids.offsets[1:-1]), np.split(found.nulls, grids.emitted.offsets[1:-1])
    return found, [np.column_stack([a.reshape(len(b), -1), b]) for a, b in zip(*rows, strict=True)]


def random_emissions(seed, pairs, sharpness):
    random = np.random.default_rng(seed)
    matrices = [random.random((len(emitted), len(given) + 1)) ** sharpness for given, emitted in pairs]
    return [np.maximum(matrix, 1e-12).astype(np.float32).astype(float) for matrix in matrices]


def _side(sentences):
    types, numbers = classify([word for sentence in sentences for word in sentence])
    return Side(Ragged.from_lengths(numbers, np.array([len(sentence) for sentence in sentences])), types)


@st.composite
def aligned_pairs(draw, longest):
    source, target = (draw(st.lists(st.integers(3, 6), min_size=1, max_size=longest)) for _ in "st")
    links = draw(
        st.sets(st.tuples(st.integers(0, len(source) - 1), st.integers(0, len(target) - 1)), max_size=8)
    )
    return source, target, links


def corpus_of(pairs):
    """Both sides and their links, from what `aligned_pairs` draws."""
    source, target = (Ragged.from_rows([pair[side] for pair in pairs]) for side in (0, 1))
    points = [
        (source.offsets[n] + i, target.offsets[n] + j) for n, pair in enumerate(pairs) for i, j in pair[2]
    ]
    return source, target, Links(*np.array(points, np.int32).reshape(-1, 2).T.copy())
