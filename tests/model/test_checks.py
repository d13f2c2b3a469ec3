import pytest

from dragoman.engines.base import Request, Translation
from dragoman.model.glossary import load_glossary
from dragoman.model.layers import Layers

SOURCE = "Please bring your passport to room 12."
GOOD = "Veuillez apporter votre passeport à la salle 12."


class Saying:
    def __init__(self, text):
        self.text = text

    def translate(self, requests):
        return [[Translation(self.text, 0.0, "mock")] for _ in requests]


def flags(model, source, text, terms=None):
    library = model._library
    layers = Layers(library, ["en"], "fr", Saying(text), library.matrix.route("en", "fr"))
    engine = layers.engine(terms and load_glossary(terms, "en", "fr"), True)
    ((best,),) = engine.translate([Request(model.tokeniser("en").segment(source), "en", "fr")])
    return dict(best.flags)


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        (GOOD, {}),
        (GOOD.replace("12", "21"), {"numbers": "lost 12; added 21"}),
        (GOOD.replace("passeport", "passport"), {"untranslated": "passport"}),
        (GOOD.replace("passeport", "passeport passeport"), {"repeat": "passeport passeport"}),
        (GOOD.replace("votre", "%s votre"), {"placeholders": "added %s"}),
    ],
)
def test_each_fault_has_its_flag(town_hall, text, wanted):
    assert flags(town_hall, SOURCE, text) == wanted


def test_omissions_and_lengths(town_hall):
    assert "bring your passport" in flags(town_hall, SOURCE, "Veuillez à la salle 12.")["omission"]
    assert "length" in flags(
        town_hall, SOURCE, GOOD + " Le bureau est fermé le lundi, et il est ouvert le mardi matin."
    )


def test_what_is_right_is_not_flagged(town_hall):
    assert flags(town_hall, "Pay 3,000.50 euros to Anna Berg.", "Payez 3 000,50 euros à Anna Berg.") == {}
    assert "repeat" not in flags(town_hall, "very very very good", "très très très bon")


def test_a_term_that_an_engine_ignores_is_reported(town_hall):
    assert flags(town_hall, SOURCE, GOOD, {"passport": "livret"}) == {"term": "passport should be livret"}


def test_file_names_and_identifiers_are_not_untranslated_words(town_hall):
    assert not flags(town_hall, "Bring file_name and config.ini.", "Apportez file_name et config.ini.")
