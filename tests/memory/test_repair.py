import pytest

import dragoman

PAIRS = {
    "Page 2 of 9": "Von 9 Seiten Seite 2",
    "Sheet 2 of 2": "Von 2 Blättern Blatt 2",
    "Pay 1,500.50 euros to {name} today": "Heute 1.500,50 Euro an {name} zahlen",
    "Wait 2 days": "Zwei Tage warten",
    "Copy %s to %s": "%s nach %s kopieren",
}


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    return dragoman.train(
        {"en": list(PAIRS), "de": list(PAIRS.values())}, tmp_path_factory.mktemp("repair"), pairs="en-de"
    )


@pytest.mark.parametrize(
    ("query", "wanted"),
    [
        ("Page 4 of 7", "Von 7 Seiten Seite 4"),
        ("Page 9 of 2", "Von 2 Seiten Seite 9"),
        ("Sheet 5 of 5", "Von 5 Blättern Blatt 5"),
        ("Pay 3,000.25 euros to {owner} today", "Heute 3.000,25 Euro an {owner} zahlen"),
        ("Copy {a} to {b}", "{a} nach {b} kopieren"),
    ],
)
def test_numbers_are_replaced_by_what_they_say(model, query, wanted):
    ((result,),) = model.alternatives([query])
    assert (result.text, result.match.kind, list(result.flags)) == (wanted, "repaired", [])
    assert result.match.percent < 100


@pytest.mark.parametrize("query", ["Sheet 4 of 7", "Wait 5 days"])
def test_an_unclear_repair_is_flagged_and_left_to_the_engine(model, query):
    ((result,),) = model.alternatives([query])
    assert (result.engine, result.match.kind) == ("phrase", "fuzzy")
    assert any("ambiguous" in flag.detail for flag in result.flags)


def test_a_fuzzy_match_is_repaired_too(model):
    ((match,),) = model.matches("Pay 20 euros to {name} tomorrow", least=60)
    assert (match.percent, match.kind, match.translation) == (66, "fuzzy", "Heute 20 Euro an {name} zahlen")


def test_a_stored_pair_that_breaks_its_variables_or_numbers_is_only_offered(train):
    model = train(
        en=["open {file} now", "%s: %d left", "wait 15 days"],
        de=["öffnen jetzt", "%d: %s übrig", "14 Tage warten"],
    )
    texts = ["open {file} now", "%s: %d left", "wait 15 days"]
    assert [(own.percent, own.doubt) for own, *_ in model.matches(texts)] == [(100, "suspect")] * 3
    opened, left, waited = model.translate(texts)
    assert "{file}" in opened
    assert left.index("%s") < left.index("%d")
    assert "15" in waited
