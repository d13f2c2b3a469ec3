import re

import pytest

from dragoman.engines.base import Request, Translation
from dragoman.engines.consensus import ConsensusEngine
from dragoman.text.segments import Tokeniser

SOURCE = "Please bring your passport to the library."
FRENCH = "Veuillez apporter votre passeport à la bibliothèque."


def said(model, text, target="fr", **options):
    return model.translate(text, "en", target, route="mt", **options)


@pytest.mark.parametrize(
    "translate",
    [
        str.upper,
        lambda text: re.sub(r"\[X(\d)X\]", r"[ x\1x ]", text.upper()),
        lambda text: re.sub(r"\[X\dX\]", "", text.upper()),
        lambda text: re.sub(r"\[X\dX\]", r"\g<0> \g<0>", text.upper()),
    ],
    ids=["kept", "mangled", "lost", "doubled"],
)
def test_placeholders_survive_whatever_the_engine_does_to_them(add, server, translate):
    model = add()
    server.translate = translate
    text = "Dear {name}, give %s and [X7X] to https://example.org/a?b&copy=1 or X1X now."
    assert said(model, text) == "DEAR {name}, GIVE %s AND [X7X] TO https://example.org/a?b&copy=1 OR X1X NOW."
    assert not any("example" in text for text in server.texts())


def test_sums_are_not_taken_for_stand_ins(add):
    assert said(add(), "Buy %s of 2 x 1 x 3 or [x 1 x].") == "BUY %s OF 2 X 1 X 3 OR [x 1 x]."


def test_a_placeholder_may_come_back_as_itself(add, server):
    model = add("chat")
    server.translate = lambda text: "Bonjour {name} !"
    assert said(model, "Hello {name}!") == "Bonjour {name} !" and len(server.calls) == 1


def test_only_named_placeholders_may_change_places(add, server):
    model = add()
    server.translate = lambda text: " ".join(reversed(text.upper().split()))
    assert said(model, ["{a} likes {b}", "%s likes %d"]) == ["{b} LIKES {a}", "%s LIKES %d"]


def test_each_sentence_goes_alone_and_once_and_the_layout_stays(add, server):
    assert said(add(), "  Stop! Is it 5?\tStop!  ") == "  STOP! IS IT 5?\tSTOP!  "
    assert server.texts() == ["Stop!", "Is it 5?"]


def test_an_endless_sentence_is_sent_in_parts(add, server):
    text = " ".join(f"word{number} %s" for number in range(900))
    assert said(add(), text) == text.replace("word", "WORD")
    assert max(map(len, server.texts())) < 700


def test_a_reply_cannot_add_lines(add, server):
    model = add()
    server.translate = lambda text: "un\ndeux\r\n"
    assert said(model, "One two") == "un deux"


def test_tags_and_terms_follow_the_recovered_links(add, server):
    model = add()
    server.translate = {SOURCE: FRENCH}.get
    tagged = said(model, SOURCE.replace("passport", "<b>passport</b>"), glossary={"library": "médiathèque"})
    assert tagged == "Veuillez apporter votre <b>passeport</b> à la médiathèque."
    assert server.texts() == [SOURCE]


def test_a_language_without_data_has_tags_and_terms_too(add):
    model = add(pairs="en-ga")
    assert (
        said(model, "Open the <b>red</b> gate.", "ga", glossary={"gate": "geata"})
        == "OPEN THE <b>RED</b> geata."
    )


def test_a_term_crosses_a_leg_without_data(add, server):
    model = add(pairs="ga-en")
    server.translate = lambda text: text.replace("Cá bhfuil an", "Where is the").replace(
        "pas", "old passport"
    )
    french = model.translate("Cá bhfuil an pas?", "ga", "fr", route="via:en@mt", glossary={"pas": "sésame"})
    assert "sésame" in french and "passeport" not in french and "old" not in french


def test_a_declined_text_with_no_other_way_is_copied_and_flagged(add, server, notes):
    model = add(pairs="en-ga")
    server.translate = lambda text: "" if "gate" in text else text.upper()
    (kept,), (done,) = model.alternatives(["Open the gate.", "Go."], "en", "ga", route="mt", progress=notes)
    assert (kept.text, kept.flags[0].kind, done.text) == ("Open the gate.", "untranslated", "GO.")
    assert notes.having("left as it was")


class Saying:
    def __init__(self, text):
        self.text = text

    def translate(self, requests):
        if self.text is None:
            raise OSError("down")
        return [[Translation(self.text, 0.0, "mock")] for _ in requests]


RIGHT, DROPPED, LOOPING = "Arrêtez ! Est-ce 5 ?", "Est-ce 5 ?", "Arrêtez ! Est-ce 5 5 5 ?"
CHATTY = "Arrêtez ! Est-ce 5 ? Le comité a adopté le rapport sans vote lors de sa séance plénière."
STOP = Request(Tokeniser("en").segment("Stop! Is it 5?"), "en", "fr")


@pytest.mark.parametrize("method", ["network", "mbr", "select"])
@pytest.mark.parametrize(
    "others", [[DROPPED, LOOPING], [DROPPED], [LOOPING], [CHATTY], [RIGHT + " Est-ce 5 ?" * 4], ["", None]]
)
def test_an_engine_that_drops_repeats_or_fails_does_not_win_even_among_two(others, method):
    voters = {str(number): Saying(text) for number, text in enumerate([*others, RIGHT])}
    ((best,),) = ConsensusEngine.of(voters, "fr", method).translate([STOP])
    assert best.text == RIGHT


@pytest.mark.parametrize(
    ("text", "kinds"),
    [
        (FRENCH, set()),
        ("Veuillez.", {"length"}),
        (FRENCH[:-1] + " bibliothèque" * 2, {"repeat"}),
        (FRENCH + " 5", {"numbers"}),
    ],
)
def test_what_an_outside_engine_drops_or_repeats_is_flagged(add, server, text, kinds):
    model = add()
    server.translate = lambda _: text
    source = SOURCE.replace("library", "library of the town hall on Monday") if "length" in kinds else SOURCE
    ((best,),) = model.alternatives([source], "en", "fr", route="mt")
    found = {flag.kind for flag in best.flags}
    assert found >= kinds and bool(found) == bool(kinds)
