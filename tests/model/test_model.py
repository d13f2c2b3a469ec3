import pytest
from reference.samples import example_lines

from dragoman import DragomanError

SENTENCE = "Please bring your passport."


def test_alternatives_are_distinct_and_ranked(town_hall):
    (found,) = town_hall.alternatives([SENTENCE], "en", "fr", n_best=20, engine="phrase")
    assert found[0].text == town_hall.translate(SENTENCE, "en", "fr") == "Veuillez apporter votre passeport."
    assert len({translation.text for translation in found}) == len(found) > 15
    assert [t.score for t in found] == sorted((t.score for t in found), reverse=True)


def test_an_explanation_adds_up_and_links_characters(town_hall):
    weights = town_hall.engine("en", "fr").weights
    for translation in next(
        town_hall.alternatives([SENTENCE], "en", "fr", n_best=3, explain=True, engine="phrase")
    ):
        assert sum(phrase.score for phrase in translation.phrases) == pytest.approx(
            translation.score, abs=1e-3
        )
        total = sum(weights[name] * value for name, value in translation.features.items())
        assert total == pytest.approx(translation.score, abs=1e-3)
        links = {(link.source.of(SENTENCE), link.target.of(translation.text)) for link in translation.links}
        assert ("passport", "passeport") in links


def test_a_result_does_not_depend_on_the_batch(town_hall):
    lines = [" ".join(line.split()[::-1]) for line in example_lines("en")["en"][:40]] + ["", "WHO"]
    together = list(town_hall.alternatives(lines, "en", "de", n_best=5))
    assert together == [next(town_hall.alternatives([line], "en", "de", n_best=5)) for line in lines]


def test_a_segment_may_have_any_length(town_hall):
    text = town_hall.translate(" ".join([SENTENCE] * 2000), "en", "fr")
    assert text.count("passeport") == 2000


@pytest.mark.parametrize("engine", [None, "phrase"], ids=["memory", "phrase"])
def test_line_breaks_and_edges_are_kept(town_hall, engine):
    translated = town_hall.translate(f"  {SENTENCE}\r\n\n{SENTENCE} ", "en", "fr", engine=engine)
    assert translated == "  Veuillez apporter votre passeport.\r\n\nVeuillez apporter votre passeport. "
    assert town_hall.translate([], "en", "fr") == []


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        (("en", "sw"), {}, "no language 'sw' here; the languages are: de, en, fr"),
        (("de", "fr"), {"route": "direct"}, "no route direct from de to fr; its routes are: via:en"),
        (("en",), {}, "say which languages"),
        (("en", "fr"), {"engine": "magic"}, "the engines are: phrase, ngram, word"),
    ],
)
def test_a_mistake_lists_what_there_is(town_hall, arguments, options, message):
    with pytest.raises(DragomanError, match=message):
        town_hall.translate(SENTENCE, *arguments, **options)
