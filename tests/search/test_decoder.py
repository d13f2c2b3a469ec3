import numpy as np
import pytest
from reference.kneser_ney import NaiveKneserNey
from reference.search import naive_translations

from dragoman import Progress
from dragoman.kernels.ragged import Ragged
from dragoman.lm.automaton import LanguageModel
from dragoman.lm.kneser_ney import estimate
from dragoman.search import decoder
from dragoman.search.chart import Batch
from dragoman.search.decoder import SearchSettings, decode, features_of, words_of
from dragoman.search.options import Options


def random_options(random, size):
    spans = [(start, start + 1) for start in range(size)] * (1 + (size < 5))
    spans += [
        (start, end) for start in range(size) for end in range(start + 2, size + 1) if random.random() < 0.4
    ]
    return [
        (
            *span,
            tuple(random.integers(3, 8, random.integers(0, 3)).tolist()),
            -random.random(2),
            -random.random(6),
        )
        for span in spans
    ]


def as_options(listed):
    starts, ends, words, features, reordering = zip(*listed, strict=True)
    numbers = (np.array(values, np.float32) for values in (features, reordering))
    lengths = np.array(ends) - starts
    return Options(
        np.array(starts), lengths, Ragged.from_rows(words), np.zeros(len(starts), np.uint64), *numbers
    )


@pytest.mark.parametrize("seed", range(24))
def test_an_unpruned_search_lists_what_brute_force_does(seed, monkeypatch):
    monkeypatch.setattr(decoder, "_WIDTH", 1e4)
    random = np.random.default_rng(seed)
    size, limit, orders = 1 + seed % 5, (0, 2, 3, 6)[seed % 4], [3, 2][: 1 + seed % 2]
    corpus = [[3, 4, 5, 6, 7], *random.integers(3, 8, (6, 4)).tolist()]
    lms = tuple(LanguageModel.compile(estimate(Ragged.from_rows(corpus), 8, n, Progress())) for n in orders)
    listed, weights = random_options(random, size), random.random(9 + len(lms))
    expected = naive_translations(size, listed, [NaiveKneserNey(corpus, n) for n in orders], weights, limit)

    options = as_options(listed)
    batch = Batch.of(
        Ragged.from_rows([[3] * size]), np.zeros(size, np.bool_), options, lms, [options.words] * len(lms)
    )
    found = decode(batch, lms, weights, SearchSettings(2000, limit), np.array([10]))

    assert found.scores == pytest.approx(sorted(expected.values(), reverse=True)[:10], abs=1e-3)
    assert found.scores == pytest.approx(
        [expected[tuple(w)] for w in words_of(batch, found).lists()], abs=1e-3
    )
    assert features_of(batch, lms, found).sums() @ weights == pytest.approx(found.scores, abs=1e-3)
