import math
from functools import cache

import numpy as np
import pytest
from reference.bitexts import bitext, infer, noisy_pairs, random_emissions, sides
from reference.fertility import NaivePair

from dragoman.align.words import grid
from dragoman.align.words.aligner import Aligner, Settings
from dragoman.align.words.fertility import estimates
from dragoman.align.words.fertility.limits import CLASSES, LONGEST, MOST_FERTILE
from dragoman.align.words.fertility.models import Model3, Model4, Model5
from dragoman.align.words.grid import FORWARD
from dragoman.align.words.hmm import Hmm
from dragoman.align.words.independent import Model1
from dragoman.kernels.workers import Workers

each_model = pytest.mark.parametrize("kind", [Model3, Model4, Model5])
each_method = pytest.mark.parametrize("method", ["ibm3", "ibm4", "ibm5"])
CORPUS = noisy_pairs(0, 200, 9, words=30)


def shaped_pairs(*shapes):
    random = np.random.default_rng(0)
    return [tuple([f"w{n}" for n in random.integers(6, size=size)] for size in shape) for shape in shapes]


def random_model(kind, pairs):
    """With parameters that differ in every entry, so that no wrong look-up can pass."""
    corpus, random = bitext(pairs), np.random.default_rng(1)
    model = kind(corpus, FORWARD, [Model1(corpus, FORWARD, ())])
    model.maximise()
    for name in "fertility counts", "class fertilities", "distortions":
        model.values[name] = random.uniform(0.05, 1, len(model.values[name])).astype(np.float32)
    model.values["insertion"][0] = 0.25
    return model, corpus.chunks[0]


def twins(model, grids, matrices):
    values = model.values
    for matrix, given, emitted in zip(matrices, grids.given.lists(), grids.emitted.lists(), strict=True):
        classes = values["given classes"][given], values["emitted classes"][emitted]
        counts = values["fertility counts"].reshape(-1, MOST_FERTILE + 1)[given]
        priors = values["class fertilities"].reshape(CLASSES, -1)[classes[0]]
        fertilities = estimates.smoothed(counts, priors, estimates.FERTILITY_PRIOR).astype(float)
        table = values["distortions"].reshape(model.SHAPE)
        yield NaivePair(model.MODE, matrix, fertilities, float(values["insertion"][0]), table, *classes)


def best_for_model_1(twin):
    """Word by word, with the empty word taking at most half."""
    links = []
    for line in twin.emissions:
        full = links.count(twin.width) == twin.height // 2
        links.append(int(np.argmax(line[:-1] if full else line)))
    return tuple(links)


def assert_expectations(found, beliefs, expected, tolerance):
    totals, matrices, fertilities, insertions, distortions = zip(*expected, strict=True)
    assert found.scores == pytest.approx(np.log(totals), abs=tolerance)
    for ours, theirs in zip(beliefs, matrices, strict=True):
        assert ours == pytest.approx(theirs, abs=tolerance)
    assert found.evidence.fertilities == pytest.approx(np.concatenate(fertilities), abs=tolerance)
    assert found.evidence.insertions == pytest.approx(sum(insertions), abs=5 * tolerance)
    assert np.abs(found.evidence.distortions - sum(distortions)).max() < 2 * tolerance


@each_model
@pytest.mark.parametrize("sharpness", [1, 8])
def test_search_and_counts_equal_those_from_enumeration(kind, sharpness):
    pairs = shaped_pairs(*[(w, h) for w in range(1, 5) for h in range(1, 6)], (6, 3), (2, 7), (5, 4), (1, 11))
    (model, grids), matrices = random_model(kind, pairs), random_emissions(2, pairs, sharpness)
    expected, climbed = [], 0
    for twin in twins(model, grids, matrices):
        summit = twin.climb(best_for_model_1(twin))
        climbed += summit != best_for_model_1(twin)
        expected.append(twin.expectations(twin.neighbourhood(summit)))
    assert climbed >= 5
    assert_expectations(*infer(model, grids, matrices), expected, tolerance=2e-3)


@each_model
def test_counts_are_exact_where_every_alignment_is_a_neighbour(kind):
    pairs = shaped_pairs((1, 1), (4, 1), (LONGEST, 1), (1, 2))
    (model, grids), matrices = random_model(kind, pairs), [m + 0.1 for m in random_emissions(3, pairs, 1)]
    matrices[-1][:, -1] = 1e-2, 1e-2
    expected = [twin.expectations(twin.alignments()) for twin in twins(model, grids, matrices)]
    assert_expectations(*infer(model, grids, matrices), expected, tolerance=1e-5)


@each_model
def test_the_longest_pairs_get_their_alignments_probability(kind):
    pairs = shaped_pairs((LONGEST, LONGEST), (20, LONGEST), (LONGEST, 20))
    (model, grids), random = random_model(kind, pairs), np.random.default_rng(4)
    links = [random.permutation(max(map(len, pair)))[: len(pair[1])] % (len(pair[0]) + 1) for pair in pairs]
    matrices = [np.eye(len(pair[0]) + 1)[own] + 1e-30 for pair, own in zip(pairs, links, strict=True)]
    found, _ = infer(model, grids, matrices)
    expected = [
        math.log(twin.probability(own.tolist()))
        for twin, own in zip(twins(model, grids, matrices), links, strict=True)
    ]
    assert found.scores == pytest.approx(expected, abs=1e-4)


def test_model_5_wastes_no_probability_on_positions():
    pairs = [(["a", "b", "c"], ["x"] * 5)]  # one word, so that any placing gives this sentence
    [twin] = twins(*random_model(Model5, pairs), [np.ones((5, 4))])
    same_fertilities = [links for links in twin.alignments() if sorted(links) == [0, 0, 2, 2, 3]]
    one_inserted = 4 * 0.25 * 0.75**3
    expected = one_inserted * twin.fertilities[[0, 1, 2], [2, 0, 2]].prod()
    assert sum(map(twin.probability, same_fertilities)) == pytest.approx(expected)


@each_model
def test_the_first_pass_counts_the_best_alignments_of_the_model_before(kind):
    pairs = shaped_pairs((3, 4), (4, 5), (2, 5))
    (before, grids), matrices = random_model(Model3, pairs), random_emissions(5, pairs, 4)
    model = kind(bitext(pairs), FORWARD, [Model1(bitext(pairs), FORWARD, ()), before])
    found, beliefs = infer(model, grids, matrices)
    assert np.array_equal(found.cells, infer(before, grids, matrices)[0].cells)
    counted = [
        twin.expectations([tuple(matrix.argmax(axis=1))])
        for twin, matrix in zip(twins(model, grids, matrices), beliefs, strict=True)
    ]
    assert np.array_equal(found.evidence.fertilities, np.concatenate([counts[2] for counts in counted]))
    assert np.array_equal(found.evidence.distortions, sum(counts[4] for counts in counted))


@each_model
def test_parameters_are_the_smoothed_counts(kind):
    pairs = [(["a", "b"], ["x", "y", "z", "-"])] * 3000
    corpus = bitext(pairs)
    [grids], model = corpus.chunks, kind(corpus, FORWARD, [Model1(corpus, FORWARD, ())])
    matrices = [np.eye(3)[[1, 0, 0, 2]] + 1e-9] * len(pairs)
    model.collect(grids, infer(model, grids, matrices)[0].evidence)
    model.maximise()
    twin = next(twins(model, grids, matrices))
    assert twin.fertilities[[0, 1], [2, 1]] == pytest.approx(1, abs=1e-3)
    assert twin.insertion == pytest.approx(1 / 3, abs=1e-3)
    seen = [twin.distortions[entry] for entry, _ in twin.events((1, 0, 0, 2))]
    assert seen == pytest.approx([0.44, 0.43, 0.8] if kind is Model3 else [0.77, 0.8, 0.77], abs=0.03)
    totals = twin.distortions.sum(axis=-1)
    assert totals[totals > 0] == pytest.approx(1, abs=1e-5)


@each_model
def test_pairs_beyond_the_model_keep_the_hmms_beliefs(kind):
    pairs = shaped_pairs((LONGEST + 1, 5), (5, LONGEST + 1), (1, 19), (2, 37), (1, 18), (2, 36))
    corpus, matrices = bitext(pairs), random_emissions(6, pairs, 4)
    [grids], hmm = corpus.chunks, Hmm(corpus, FORWARD, ())
    model = kind(corpus, FORWARD, [hmm])
    model.maximise()
    (found, ours), (guide, theirs) = infer(model, grids, matrices), infer(hmm, grids, matrices)
    assert list(map(np.array_equal, ours, theirs)) == [True] * 4 + [False] * 2
    assert np.array_equal(found.scores[:4], guide.scores[:4])
    assert np.isfinite(found.scores).all()
    assert np.concatenate([ours[4].sum(axis=0), ours[5].sum(axis=0)]) == pytest.approx([9, 9, 9, 9, 18])
    assert found.evidence.fertilities.sum() == pytest.approx(3)


@cache
def trained(method):
    return Aligner(*sides(CORPUS), Settings(method), Workers(1)).train()


def restored(method, pairs):
    return Aligner(*sides(pairs), Settings(method), Workers(1)).restore(trained(method).parameters())


@each_method
def test_words_are_linked_to_their_translations(method):
    links = trained(method).align("intersect").links.lists()
    words = [(s[link[0]], t[link[1]]) for (s, t), row in zip(CORPUS, links, strict=True) for link in row]
    right = sum(source[1:] == target[1:] for source, target in words)
    assert right > 0.98 * len(words)
    assert right > 0.95 * sum(word != "t30" for _, target in CORPUS for word in target)


@pytest.mark.parametrize("method", ["ibm1", "ibm2", "diagonal", "hmm", "ibm3", "ibm4", "ibm5"])
def test_a_restored_model_aligns_alike_among_other_pairs(method):
    strangers = [(["new"] * 70, ["s1", "neu"] * 20), *noisy_pairs(7, 5, 30, words=60)]
    ours = restored(method, strangers + CORPUS[::-3]).align("union")
    theirs = trained(method).align("union")
    assert ours.links.lists()[len(strangers) :] == theirs.links.lists()[::-3]
    assert ours.scores[len(strangers) :] == pytest.approx(theirs.scores[::-3])
    assert np.isfinite(ours.scores).all()


@each_method
def test_unknown_words_are_linked_by_their_place(method):
    pairs = [(["s1", "s2", "new", "s4"], ["t1", "t2", "neu", "t4"]), (["only"], ["nur"])]
    links = restored(method, pairs).align("intersect").links.lists()
    assert [[link[:2] for link in row] for row in links] == [[(n, n) for n in range(4)], [(0, 0)]]


def test_threads_do_not_change_the_model(monkeypatch):
    monkeypatch.setattr(grid, "_CHUNK_CELLS", 1000)
    one, three = (
        Aligner(*sides(CORPUS), Settings("ibm5", passes=[2]), Workers(threads)).train().parameters()
        for threads in (1, 3)
    )
    assert all(np.array_equal(one[name].values, three[name].values) for name in one)
