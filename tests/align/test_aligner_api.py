import random
import time

import numpy as np
import pytest

import dragoman
from dragoman.align.words import corpus, grid
from dragoman.align.words.methods import METHODS
from dragoman.align.words.names import HEURISTICS, POSTERIOR
from dragoman.align.words.trained import FORMAT
from dragoman.formats import tokenised
from dragoman.kernels.ragged import Ragged
from dragoman.kernels.workers import Workers


def made_up(pairs, seed=0):
    """Word for word, but with the first two swapped."""
    draw = random.Random(seed)
    sentences = [draw.sample(range(40), draw.randint(4, 9)) for _ in range(pairs)]
    source = [" ".join(f"s{word}" for word in words) for words in sentences]
    return source, [" ".join(f"t{word}" for word in [b, a, *rest]) for a, b, *rest in sentences]


def right_links(source):
    return [[(0, 1), (1, 0), *((k, k) for k in range(2, line.count(" ") + 1))] for line in source]


@pytest.fixture
def small_parts(monkeypatch):
    monkeypatch.setattr(grid, "_CHUNK_CELLS", 300)
    monkeypatch.setattr(corpus, "_BLOCK_CELLS", 1000)
    monkeypatch.setattr(tokenised, "_BYTES_IN_MEMORY", 100)
    monkeypatch.setattr(tokenised, "_WINDOW_BITS", 4)


@pytest.mark.parametrize("symmetrise", [None, POSTERIOR, *HEURISTICS])
def test_links_have_the_source_first(symmetrise):
    source, target = made_up(200)
    found = dragoman.align_words([*source, "s1 s2"], [*target, "x t1 t2"], symmetrise=symmetrise).positions()
    assert found[:-1] == right_links(source)
    assert {(0, 1), (1, 2)} <= set(found[-1])


@pytest.mark.parametrize("method", METHODS)
def test_a_saved_aligner_gives_the_same_links_in_any_batch(method, tmp_path, small_parts):
    source, target = made_up(60)
    before = dragoman.align_words(source, target, method=method, save=tmp_path)
    aligner = dragoman.load_aligner(tmp_path)
    after = aligner.align([*source, "s1 new s2"], [*target, "neu t1 t2"])
    assert after.positions()[:-1] == before.positions()
    np.testing.assert_allclose(after.scores[:-1], before.scores, rtol=1e-4)
    assert np.isfinite(after.scores[-1])
    assert list(map(aligner.align_pair, source[:10], target[:10])) == before.positions()[:10]


@pytest.mark.parametrize("method", METHODS)
def test_threads_do_not_change_the_bytes(method, small_parts):
    one, many = (dragoman.align_words(*made_up(20), method=method, threads=n) for n in (1, 16))
    assert one.text(scores=True) == many.text(scores=True)


def test_one_pair_takes_milliseconds(tmp_path):
    source, target = made_up(1000)
    dragoman.align_words(source, target, save=tmp_path)
    aligner = dragoman.load_aligner(tmp_path)
    assert aligner.align_pair("", "t1") == []
    aligner.align_pair("s1", "t1")
    start = time.process_time()
    assert list(map(aligner.align_pair, source, target)) == right_links(source)
    assert time.process_time() - start < 10


def test_a_classic_method_trains_only_the_direction_asked_for(tmp_path):
    texts = made_up(50)
    alone = dragoman.align_words(*texts, method="hmm", symmetrise="backward", save=tmp_path / "one")
    dragoman.align_words(*texts, method="hmm", save=tmp_path / "both")
    one, both = (dragoman.load_aligner(tmp_path / name) for name in ("one", "both"))
    assert "lexical: pairs 0" in set(both.parameters) - set(one.parameters)
    assert alone.lines() == one.align(*texts).lines() == both.align(*texts, symmetrise="backward").lines()
    with pytest.raises(dragoman.DragomanError, match="trained only backward"):
        one.align(*texts, symmetrise="union")


def test_an_aligner_of_another_version_is_refused(tmp_path):
    dragoman.align_words(["a ||| x"], save=tmp_path)
    dragoman.load_aligner(tmp_path)._replace(format=FORMAT + 1).save(tmp_path)
    with pytest.raises(dragoman.DragomanError, match="another version"):
        dragoman.load_aligner(tmp_path)


def test_a_sample_is_spread_evenly_and_all_is_aligned(tmp_path, small_parts):
    source, target = made_up(400)
    dragoman.align_words(source[::4], target[::4], save=tmp_path)
    expected = dragoman.load_aligner(tmp_path).align(source, target).text(scores=True)
    sampled = dragoman.align_words(["", *source], ["t1", *target], sample=100)
    assert sampled.text(scores=True) == b"\n" + expected


@pytest.mark.parametrize("method", METHODS)
def test_a_dictionary_decides_links(method):
    pairs = ["a b ||| x y", "c d ||| z w"]
    found = dragoman.align_words(pairs, prior=[["A ||| y"], ["b\tx"]], method=method).lines()
    assert (len(found), found[0]) == (2, "0-1 1-0")


def test_a_dictionary_decides_rare_words_and_leaves_word_order_alone(tmp_path, small_parts):
    source, target = made_up(500)
    texts = [*source, "s1 s2 s3 cat dog"], [*target, "t2 t1 t3 inu neko"]
    entries = ["cat ||| neko", "dog ||| inu", *(f"u{n} ||| v{n}" for n in range(500))]
    assert dragoman.align_words(*texts, save=tmp_path / "plain").lines()[-1].endswith("3-3 4-4")
    assert (
        dragoman.align_words(*texts, prior=[entries], save=tmp_path / "prior").lines()[-1].endswith("3-4 4-3")
    )
    jumps = [
        dragoman.load_aligner(tmp_path / name).parameters["placement 1 facing 0: jumps"]
        for name in ("plain", "prior")
    ]
    np.testing.assert_allclose(jumps[0].values, jumps[1].values, atol=0.01)


def test_a_larger_corpus_is_learnt_from_but_not_printed(small_parts):
    source, target = made_up(203)
    prior = [f"{one} ||| {other}" for one, other in zip(source[3:], target[3:], strict=True)]
    assert dragoman.align_words(source[:3], target[:3], prior=[prior]).positions() == right_links(source[:3])


def test_a_mismatched_pair_scores_lowest():
    source, target = made_up(200)
    found = dragoman.align_words([*source, source[0]], [*target, target[1]])
    assert found.scores.argmin() == 200
    assert all(0.5 < score <= 1 for score in found.link_scores()[0])


@pytest.mark.parametrize("method", ["diagonal", "ibm1", "ibm2", "hmm", "ibm4"])
def test_unknown_words_are_placed_by_position(method, tmp_path):
    dragoman.align_words(["a b ||| x y", "a c ||| x z", "b c ||| y z"], method=method, save=tmp_path)
    assert dragoman.load_aligner(tmp_path).align_pair("q r s", "w u v") == [(0, 0), (1, 1), (2, 2)]
    dragoman.align_words(*made_up(200), method=method, save=tmp_path)
    links = dragoman.load_aligner(tmp_path).align_pair("s1 new s2 s3", "neu t1 t2 t3")
    assert links == [(0, 1), (1, 0), (2, 2), (3, 3)]


def test_long_pairs_keep_to_the_bound_on_kept_cells(monkeypatch):
    monkeypatch.setattr(grid, "_CHUNK_CELLS", 10)
    monkeypatch.setattr(grid, "_KEPT_CELLS", 250)
    side = grid.Side(Ragged.from_rows([list(range(10))] * 5), list("abcdefghij"))
    bitext = grid.Bitext(side, side, Workers(1))
    assert len(bitext._kept.values) == 200
    np.testing.assert_array_equal(bitext.cells(len(bitext.chunks) - 1), bitext.cells(0))


def test_a_prior_may_be_a_list_of_lines():
    assert dragoman.align_words(["a b ||| x y"], prior=["a ||| y", "b\tx"]).lines() == ["0-1 1-0"]


def test_lists_of_tokens_are_refused():
    with pytest.raises(dragoman.DragomanError, match="one string for each line"):
        dragoman.align_words([["a", "b"]], [["x", "y"]])
