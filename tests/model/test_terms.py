import pytest

import dragoman

ENGLISH = [
    ("the board is here", "le conseil est ici"),
    ("the boards are here", "les conseils sont ici"),
    ("the card is here", "la carte est ici"),
    ("the cards are here", "les cartes sont ici"),
    ("the table is new", "la table est neuve"),
    ("the tables are new", "les tables sont neuves"),
    ("the list is new", "la liste est neuve"),
    ("the lists are new", "les listes sont neuves"),
    ("the news is here", "le journal est ici"),
    ("a member left with a keyboard .", "un membre a quitté avec un clavier ."),
    ("a member left", "un membre a quitté"),
    ("with a keyboard", "avec un clavier"),
    ("the green lane", "la voie verte"),
]


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    en, fr = map(list, zip(*ENGLISH * 3, strict=True))
    return dragoman.train({"en": en, "fr": fr}, tmp_path_factory.mktemp("terms"), pairs="en-fr")


def test_longest_match_on_whole_words_and_a_kept_name(small):
    glossary = {"board": "conseil", "board member": "administrateur", "Green Lane": "Green Lane"}
    ((best,),) = small.alternatives(["A board member left Green Lane with a keyboard."], glossary=glossary)
    assert [term.wording for term in best.terms] == ["administrateur", "Green Lane"]
    assert all(word in best.text for word in ("administrateur", "Green Lane", "clavier"))
    assert "conseil" not in best.text
    assert not best.flags


@pytest.mark.parametrize(
    ("text", "glossary", "wanted"),
    [
        ("Board", {"board": "comité"}, "Comité"),
        ("THE BOARD IS HERE", {"board": "comité"}, "COMITÉ"),
        ("the board is here", {"Board": "Comité"}, "le comité"),
        ("the board is here", {"BOARD": "COMITÉ"}, "le comité"),
        ("the board is here", {"board": "Conseil d’État n° 2"}, "Conseil d’État n° 2"),
        ("the green lane", {"Green Lane": "Green Lane"}, "voie verte"),
        ("npm is here", {"npm": "npm"}, "npm est"),
        ("the list is new", {"LIST": "XYZ"}, "liste"),
        ("the cafe\u0301 is here", {"café": "bistro"}, "bistro"),
        ("the  card\xa0table is new", {"card table": "guéridon"}, "guéridon"),
        ("the boards are here", {"board": "carte"}, "cartes"),
        ("the boards are here", {"board": "comité"}, "comité"),
        ("the entries are here", {"entry": "carte"}, "cartes"),
        ("the codes are here", {"cod": "morue"}, "codes"),
        ("the news is here", {"new": "récent"}, "journal"),
    ],
)
def test_case_spelling_and_inflection(small, text, glossary, wanted):
    assert wanted in small.translate(text, glossary=glossary, engine="phrase")


@pytest.mark.parametrize("options", [{}, {"engine": "phrase,ngram,word"}, {"pivot_texts": 3}])
@pytest.mark.parametrize("source", ["en", "fr"])
def test_every_route_honours_a_term(town_hall, source, options):
    text, term = {
        "en": ("Please bring your passport today.", "passport"),
        "fr": ("Veuillez apporter votre passeport ici.", "passeport"),
    }[source]
    (listed,) = town_hall.alternatives(
        [text], source, "de", n_best=3, glossary={term: "rotes Reiseheft"}, **options
    )
    assert all(own.text.count("rotes Reiseheft") == 1 and "Reisepass" not in own.text for own in listed)


def test_a_pivot_uses_its_own_entry_and_hides_what_it_cannot_follow(town_hall, tmp_path):
    (tmp_path / "terms.csv").write_text(
        "fr;en;de\npasseport;travel booklet;Reiseheft\nzorglub;;Zork\nfoo;;Fu\n"
    )
    text = "Veuillez apporter votre passeport et zorglub."
    ((best,),) = town_hall.alternatives([text], "fr", "de", explain=True, glossary=tmp_path / "terms.csv")
    assert "travel booklet" in best.legs[0].text
    assert "Reiseheft" in best.text
    assert "Zork" in best.text


def test_other_sources_do_not_outvote_a_term(town_hall):
    also = {"fr": "Veuillez apporter votre passeport ici."}
    for method in ("network", "select"):
        options = {"also": also, "method": method, "glossary": {"passport": "Reiseheft"}}
        assert "Reiseheft" in town_hall.translate("Please bring your passport today.", "en", "de", **options)


def test_a_model_keeps_its_glossary_and_a_given_one_comes_first(train):
    en, fr = map(list, zip(*ENGLISH, strict=True))
    model = dragoman.load(train({"glossary": {"board": "comité", "list": "rôle"}}, en=en, fr=fr).path)
    assert model.info()["glossary_entries"] == 2
    assert model.translate(["board", "list"]) == ["comité", "rôle"]
    assert model.translate(["board", "list"], glossary={"board": "planche"}) == ["planche", "rôle"]


def test_a_glossary_in_other_languages_is_refused(small, tmp_path):
    (tmp_path / "terms.csv").write_text("de,it\nHaus,casa\n")
    with pytest.raises(dragoman.DragomanError, match="its languages are: de, it"):
        small.translate("the board", glossary=tmp_path / "terms.csv")


def test_lines_without_a_term_are_as_they_were(town_hall):
    lines = ["Please bring your passport today.", "The office is closed on Monday."]
    assert town_hall.translate(lines, "en", "fr", glossary={"passport": "livret"})[1] == town_hall.translate(
        lines[1], "en", "fr"
    )
