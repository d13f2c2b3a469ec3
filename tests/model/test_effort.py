import pytest
from reference.samples import SIX_EN, SIX_FR, contents, example_lines
from threadpoolctl import threadpool_limits

import dragoman
from dragoman.model import stages


@pytest.fixture(scope="module")
def parts():
    texts = example_lines("en", "de")
    return [{tag: lines[part] for tag, lines in texts.items()} for part in (slice(120, None), slice(120))]


@pytest.fixture(scope="module")
def high(parts, tmp_path_factory):
    return dragoman.train(
        parts[0], tmp_path_factory.mktemp("high"), pairs="en-de", dev=parts[1], effort="high"
    )


@pytest.mark.parametrize("effort", ["fast", "high"])
def test_six_sentences_are_enough_at_any_effort(train, effort):
    model = train({"effort": effort}, en=SIX_EN, fr=SIX_FR)
    assert model.translate(["I talk to the girl.", ""]) == ["Je parle à la fille.", ""]


def test_an_unknown_effort_is_refused(train):
    with pytest.raises(dragoman.DragomanError, match="no effort 'max'; choose from: fast, default, high"):
        train({"effort": "max"}, en=SIX_EN, fr=SIX_FR)


def test_networks_have_the_same_bytes_for_any_threads(high, parts, tmp_path):
    with threadpool_limits(3):
        dragoman.train(parts[0], tmp_path, pairs="en-de", dev=parts[1], effort="high", threads=1)
    assert contents(tmp_path) == contents(high.path)


def test_reranked_results_are_ordered_explained_and_independent_of_the_batch(high, parts):
    lines, weights = parts[1]["en"][:30], high.engine().reranker.weights
    together = list(high.alternatives(lines, n_best=5, explain=True, engine="phrase"))
    assert [next(high.alternatives([line], engine="phrase"))[0][:2] for line in lines] == [
        best[:2] for best, *_ in together
    ]
    for translations in together:
        scores = [translation.score for translation in translations]
        assert scores == sorted(scores, reverse=True)
        totals = [sum(weights[name] * value for name, value in t.features.items()) for t in translations]
        assert totals == pytest.approx(scores, abs=1e-2)
    assert together[0][0].features["network"] != 0


def test_raising_the_effort_reuses_the_alignment(tmp_path, notes):
    for effort in ("fast", "default"):
        notes.stages.clear()
        dragoman.train({"en": SIX_EN, "fr": SIX_FR}, tmp_path, pairs="en-fr", effort=effort, progress=notes)
    assert notes.stages == ["Tuples en-fr", "Tuning en-fr"]


def test_a_corpus_that_is_aligned_in_parts_translates_as_well(parts, train, monkeypatch):
    def bleu():
        translated = train(**parts[0]).translate(parts[1]["en"], engine="phrase")
        return dragoman.score(translated, parts[1]["de"])["bleu"]

    whole = bleu()
    monkeypatch.setattr(stages, "_PART_CELLS", 100_000)
    assert bleu() > whole - 3
