from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from reference.bitexts import aligned_pairs, corpus_of
from reference.phrases import naive_phrases

from dragoman.align.words.lexicon import Lexicon
from dragoman.engines.phrase import scoring
from dragoman.engines.phrase.aligned import Words, aligned_tokens
from dragoman.kernels.ragged import Ragged
from dragoman.kernels.workers import Workers
from dragoman.search.options import linked_pairs


def table_of(sources, targets, alignments, trust=1):
    source, target, links = corpus_of(list(zip(sources, targets, alignments, strict=True)))
    sides = [Words(words, np.zeros(len(words.values), np.bool_)) for words in (source, target)]
    tokens = aligned_tokens(*sides, links, Lexicon.of(source.values, target.values, links))
    return scoring.phrase_table(*tokens, np.full(source.rows, trust, np.float32), Workers(1))


def entries(table):
    for row, scores in zip(table.rows, table.scores, strict=True):
        source = table.source_words[row["source_start"] :][: row["source_length"]]
        target = table.target_words[row["target_start"] :][: row["target_length"]]
        yield (tuple(source.tolist()), tuple(target.tolist())), row, np.exp(scores)


@given(st.lists(aligned_pairs(9), min_size=1, max_size=4))
def test_counts_and_orientations_equal_brute_force(corpus):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(scoring, "KEPT_TRANSLATIONS", 10**6)
        patch.setattr(scoring, "_SHARD_TOKENS", 5)
        table = table_of(*zip(*corpus, strict=True))
    counts, orientations = naive_phrases(*zip(*corpus, strict=True))
    of_source, of_target = Counter(), Counter()
    for (source, target), count in counts.items():
        of_source[source] += count
        of_target[target] += count
    assert sorted(pair for pair, _, _ in entries(table)) == sorted(counts)
    for pair, row, scores in entries(table):
        count = counts[pair]
        assert scores[[0, 2]] == pytest.approx(
            [count / of_target[pair[1]], count / of_source[pair[0]]], rel=1e-5
        )
        smoothed = [(seen + 0.5) / (count + 1.5) for seen in orientations[pair]]
        assert np.exp(table.reorderings[row["reordering"]]) == pytest.approx(smoothed, rel=1e-5)


def test_lexical_weights_and_links():
    table = table_of(
        [[3, 4], [3], [3]], [[5, 6, 7], [5], [8, 7]], [{(0, 1), (1, 0), (1, 1)}, {(0, 0)}, {(0, 0)}]
    )
    row, scores = next((row, scores) for pair, row, scores in entries(table) if pair == ((3, 4), (5, 6, 7)))
    assert linked_pairs(int(row["links"])) == [(1, 0), (0, 1), (1, 1)]
    assert scores[1] == pytest.approx(1 / 2 * (1 / 2 + 1 / 2) / 2)
    assert scores[3] == pytest.approx(1 / 2 * (1 / 3 + 1 / 2) / 2 * 1)


def test_look_up_finds_each_span_within_its_sentence():
    table = table_of([[3, 4]], [[5, 6]], [{(0, 0), (1, 1)}])
    options = table.look_up(Ragged.from_rows([[3, 4, 3], [4, 9]]))
    found = list(zip(options.starts.tolist(), options.lengths.tolist(), options.words.lists(), strict=True))
    assert found == [(0, 1, [5]), (0, 2, [5, 6]), (1, 1, [6]), (2, 1, [5]), (3, 1, [6])]


def test_an_occurrence_counts_for_its_sentence_s_trust():
    table = table_of([[3]] * 3, [[5], [6], [6]], [{(0, 0)}] * 3, trust=[1, 0.1, 0.2])
    scores = {pair[1]: own[[2, 4, 5]] for pair, _, own in entries(table)}
    assert scores[5,] == pytest.approx([1 / 1.3, np.exp(-1), 1])
    assert scores[6,] == pytest.approx([0.3 / 1.3, np.exp(-1), 0.15])


def test_doubted_text_only_fills_gaps():
    table = table_of([[3]] * 6 + [[4]], [[5]] * 5 + [[6], [7]], [{(0, 0)}] * 7, trust=[1] * 5 + [0.1, 0.1])
    assert {pair for pair, _, _ in entries(table)} == {((3,), (5,)), ((4,), (7,))}
