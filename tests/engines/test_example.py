import shutil
import subprocess
import sys

import pytest

import dragoman

PAIR = "en", "fr"
FAR = "Zebras yodel loudly underneath chandeliers."


@pytest.fixture
def model(town_hall, tmp_path):
    model = dragoman.load(shutil.copytree(town_hall.path, tmp_path / "model"))
    model.learn(
        "Sadly the library is closed for 12 days, dear friends.",
        "Hélas, chers amis, la bibliothèque est fermée pendant 12 jours !",
        *PAIR,
    )
    return model


def best(model, text, **options):
    return next(model.alternatives([text], *PAIR, engine="example", **options))[0]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Sadly the swimming pool is closed for 12 days, dear friends.",
            "Hélas, chers amis, la piscine est fermée pendant 12 jours !",
        ),
        (
            "  Sadly the swimming pool is closed for 1,500 days, dear friends. ",
            "  Hélas, chers amis, la piscine est fermée pendant 1 500 jours ! ",
        ),
        ("Sadly the library is closed, dear friends.", "Hélas, chers amis, la bibliothèque est fermée !"),
        (
            "Sadly the <b>swimming pool</b> is closed for 12 days, dear friends.",
            "Hélas, chers amis, la <b>piscine</b> est fermée pendant 12 jours !",
        ),
    ],
)
def test_only_the_parts_whose_sources_differ_are_changed(model, text, expected):
    assert best(model, text).text.replace("\u202f", " ").replace("\xa0", " ") == expected


def test_it_draws_on_the_training_text_and_links_its_words(town_hall):
    text = "You have not signed the parking permit."
    result = best(town_hall, text, explain=True)
    assert (result.engine, result.text) == ("example", "Vous n'avez pas signé la carte de stationnement.")
    assert ("signed", "signé") in {
        (link.source.of(text), link.target.of(result.text)) for link in result.links
    }
    assert result.match.percent < 100
    assert not best(town_hall, text).links


def test_a_term_replaces_the_examples_wording_even_where_the_sources_agree(model):
    result = best(model, "Sadly the library is closed, dear friends.", glossary={"library": "médiathèque"})
    assert "chers amis, la médiathèque est" in result.text
    assert "bibliothèque" not in result.text


def test_a_line_with_nothing_close_comes_out_empty_and_is_counted(town_hall):
    command = [sys.executable, "-m", "dragoman", "translate", town_hall.path, "--from", "en", "--to", "fr"]
    result = subprocess.run(
        [*command, "--engine", "example", "--no-check"],
        input=f"{FAR}\n\n***\nWhere is the swimming pool?\n",
        capture_output=True,
        encoding="utf-8",
    )
    assert result.stdout.split("\n")[:3] == ["", "", "***"]
    assert "piscine" in result.stdout
    assert "Flagged 1 of 4 segment(s): no example 1" in result.stderr


def test_a_document_keeps_what_is_not_translated(town_hall, tmp_path):
    kept = "<p>Zebras <b>yodel</b> <a href='x'>loudly underneath</a><br>chandeliers.</p>"
    (tmp_path / "in.html").write_text(f"{kept}<p>Where is the swimming pool?</p>")
    report = town_hall.translate_file(tmp_path / "in.html", tmp_path / "out.html", *PAIR, engine="example")
    assert (tmp_path / "out.html").read_text("utf-8").startswith(f"{kept}<p>Où")
    assert report.totals()["flags"] == {"no example": 2}


def test_as_a_voter_it_leaves_to_the_others_what_it_cannot_do(town_hall):
    texts = [FAR, "You have not signed the parking permit."]
    far, near = town_hall.alternatives(texts, *PAIR, engine="phrase,example", explain=True)
    assert "Zebras" in far[0].text
    assert len(near[0].voices) == 2
    assert "signé" in near[0].text


def test_it_serves_as_the_legs_of_a_chain(town_hall):
    texts = [
        "Vous n'avez pas signé la carte de stationnement.",
        "Des zèbres iodlent bruyamment sous quelques lustres",
    ]
    near, far = town_hall.translate(texts, "fr", "de", route="via:en", engine="example")
    assert ("Parkausweis" in near, far) == (True, "")
