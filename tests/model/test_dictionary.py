import pytest
from reference.samples import EXAMPLE, SIX_EN, SIX_FR

import dragoman
from dragoman.formats.glossary import read_glossary
from dragoman.model.dictionary import Dictionary, Entry, Example
from dragoman.progress import Progress
from dragoman.views.dictionary import layout_of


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


def test_terms_are_whole_noun_phrases(town_hall):
    entries = dragoman.lexicon(town_hall, "en", "de", terms=True).entries
    terms = {entry.source: entry.target for entry in entries}
    assert terms["identity card"] == "Personalausweis"
    assert terms["proof of address"] == "Wohnsitznachweis"
    assert terms["yellow bin"] == "gelbe Tonne"
    assert list(terms).index("identity card") < list(terms).index("yellow bin")
    edges = {word for term in terms for word in (term.split()[0], term.split()[-1])}
    assert not edges & {"the", "a", "of", "your", "for", "is", "to"}
    assert min(entry.count for entry in entries) >= 3


def test_a_compound_is_a_term_and_can_be_looked_up(town_hall):
    entries = dragoman.lexicon(town_hall, "de", "en", terms=True, words="ausweis").entries
    assert {entry.target for entry in entries} >= {"identity card", "library card"}
    for entry in entries:
        assert len(entry.examples) == 2
        assert all(entry.source in example.source for example in entry.examples)


def test_too_little_text_gives_no_terms(notes):
    assert not dragoman.lexicon({"en": SIX_EN, "fr": SIX_FR}, terms=True, progress=notes).entries
    assert notes.having("no such term")


@pytest.mark.parametrize("suffix", ["tbx", "csv", "tsv"])
@pytest.mark.parametrize("languages", [("en", "de"), ("id", "no"), ("bzd", "pt-BR")])
def test_what_is_written_reads_back_as_a_glossary(tmp_path, suffix, languages):
    pairs = [("=sum, total", '"Summe" <&>'), ("'til", "-bis"), ("'til", "@bis"), ("keep", "behalten")]
    entries = [Entry(*pair, 3, 1.0, 1.0, [Example("do not translate", "no", "")]) for pair in pairs]
    path = tmp_path / f"terms.{suffix}"
    path.write_bytes(layout_of(None, path)(Dictionary(*languages, entries)).encode())
    read = [[concept.terms[tag] for tag in languages] for concept in read_glossary([path], None, Progress())]
    assert read == [
        [["=sum, total"], ['"Summe" <&>']],
        [["'til"], ["-bis", "@bis"]],
        [["keep"], ["behalten"]],
    ]
