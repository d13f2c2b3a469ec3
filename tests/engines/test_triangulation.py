import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from reference.bitexts import aligned_pairs, corpus_of
from reference.triangulation import entries_of, naive_paths

from dragoman.align.words.lexicon import Lexicon
from dragoman.engines.phrase import scoring, triangulation
from dragoman.engines.phrase.aligned import Words, aligned_tokens
from dragoman.engines.phrase.triangulation import triangulate
from dragoman.kernels.ragged import Ragged
from dragoman.kernels.workers import Workers

corpora = st.lists(aligned_pairs(5), min_size=1, max_size=4)


def table_of(corpus, trust=1):
    source, target, links = corpus_of(corpus)
    sides = [Words(words, np.zeros(len(words.values), np.bool_)) for words in (source, target)]
    tokens = aligned_tokens(*sides, links, Lexicon.of(source.values, target.values, links))
    return scoring.phrase_table(*tokens, np.full(source.rows, trust, np.float32), Workers(1))


def word_pairs(*pairs):
    return table_of([([source], [target], {(0, 0)}) for source, target in pairs])


@given(corpora, corpora, st.sampled_from([1, 0.5]))
def test_equals_brute_force(one, other, trust):
    first, second = table_of(one), table_of(other, trust)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(scoring, "KEPT_TRANSLATIONS", 10**6)
        patch.setattr(triangulation, "_SHARD_PATHS", 5)
        table = triangulate(first, second, Workers(2))
    found, expected = entries_of(table), naive_paths(entries_of(first), entries_of(second))
    assert len(table.rows) == len(found)
    assert found.keys() == expected.keys()
    for (pair, entry), rarity in zip(found.items(), table.scores[:, 4], strict=True):
        probabilities, trusts, counts, links, orientations = map(np.array, zip(*expected[pair], strict=True))
        weights = probabilities[:, 2]
        assert entry.probabilities == pytest.approx(probabilities.sum(axis=0).clip(max=1), rel=1e-4)
        assert entry.trust == pytest.approx(np.average(trusts, weights=weights), abs=1e-5)
        assert (entry.count, rarity) == (counts.sum(), pytest.approx(-1 / counts.sum()))
        assert entry.links in list(links[weights > 0.9999 * weights.max()])
        assert entry.orientations == pytest.approx(np.average(orientations, 0, weights), rel=0.07)


def test_two_pivots_outweigh_one():
    first = word_pairs((3, 4), (3, 5), (3, 6))
    options = triangulate(first, word_pairs((4, 7), (5, 8), (6, 8)), Workers(1)).look_up(
        Ragged.from_rows([[3]])
    )
    assert options.words.lists() == [[8], [7]]
    assert np.exp(options.features[:, 2]) == pytest.approx([2 / 3, 1 / 3])


def test_only_the_best_translations_are_kept():
    first = word_pairs((3, 4), (3, 4), (3, 5))
    likely, unlikely = range(100, 130), range(200, 230)
    second = word_pairs(*((5, word) for word in unlikely), *((4, word) for word in likely))
    assert set(entries_of(triangulate(first, second, Workers(1)))) == {((3,), (word,)) for word in likely}


def test_tables_that_share_no_pivot_phrase_translate_nothing():
    table = triangulate(word_pairs((3, 4)), word_pairs((5, 6)), Workers(1))
    assert table.look_up(Ragged.from_rows([[3]])).features.shape == (0, 5)
