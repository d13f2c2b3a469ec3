import pytest
from reference.samples import EXAMPLE, SIX_EN, SIX_FR

import dragoman


def translations(dictionary, word):
    return [entry.target for entry in dictionary.entries if entry.source == word]


def test_six_sentences_give_their_dictionary():
    dictionary = dragoman.lexicon({"en": SIX_EN, "fr": SIX_FR})
    assert dictionary[:2] == ("en", "fr")
    assert translations(dictionary, "dog") == ["chien"]
    assert translations(dictionary, "talk") == ["parlent", "parle"]
    assert translations(dictionary, ".") == []
    parle = next(entry for entry in dictionary.entries if entry.target == "parle")
    assert (parle.count, parle.probability, parle.inverse_probability) == (1, pytest.approx(1 / 3), 1)


def test_a_model_serves_the_reverse_of_its_pair_too(train):
    model = train(en=SIX_EN, fr=SIX_FR)
    for pair in (("en", "fr"), ("fr", "en")):
        afresh = dragoman.lexicon({"en": SIX_EN, "fr": SIX_FR}, *pair, examples=2)
        assert dragoman.lexicon(model, *pair, examples=2) == afresh


@pytest.mark.parametrize("trained", [True, False])
def test_examples_show_each_translation(town_hall, notes, trained):
    inputs = town_hall.path if trained else EXAMPLE
    entries = dragoman.lexicon(
        inputs, "en", "de", words=["Form", "zebra"], examples=3, progress=notes
    ).entries
    assert entries[0].target == "Formular" or entries[0].target.endswith("formular")
    assert len(notes.having("'zebra'")) == 1
    assert len({example.source for example in entries[0].examples}) == 3
    for entry in entries:
        for example in entry.examples:
            assert "form" in example.source
            assert entry.target.lower() in example.target.lower()
            assert example.origin.startswith("town-hall.tmx, line")


def test_top_and_min_count_trim_the_entries(town_hall):
    entries = dragoman.lexicon(town_hall, "fr", "en", top=1, min_count=5).entries
    assert len({entry.source for entry in entries}) == len(entries) > 10
    assert min(entry.count for entry in entries) >= 5


@pytest.mark.parametrize(
    ("pair", "message"), [(("en", None), "say which two"), (("de", "fr"), "no links join")]
)
def test_the_pair_must_be_clear(town_hall, pair, message):
    with pytest.raises(dragoman.DragomanError, match=message):
        dragoman.lexicon(town_hall, *pair)
