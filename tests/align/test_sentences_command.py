import json
import shutil
import subprocess
from pathlib import Path

import pytest
from reference.translations import documents, shapes
from typer.testing import CliRunner

import dragoman
from dragoman.cli.main import app
from dragoman.formats.beads import read_beads
from dragoman.formats.inputs import read_units
from dragoman.formats.units import Made

ENGLISH = (
    "The town hall is open from 9 to 17. Please bring your passport with you.\n"
    "A resident's card costs 40 euros. It is valid for 5 years.\nThis notice is not translated.\n"
)
FRENCH = (
    "<p>La mairie est ouverte de 9 à 17 heures. Veuillez apporter <b>votre passeport</b>.</p>"
    "<p>Une carte de résident coûte 40 euros, et elle est valable 5 ans.</p>"
)
BEADS = [((0,), (0,)), ((1,), (1,)), ((2, 3), (2,)), ((4,), ())]


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.txt").write_text(ENGLISH, "utf-8")
    Path("b.html").write_text(FRENCH, "utf-8")
    return lambda line: CliRunner().invoke(app, line.split(), catch_exceptions=False)


def test_documents_of_two_formats_give_beads_that_score_reads(run):
    assert "3 pair(s)" in run("align sentences a.txt b.html -o out").stderr
    assert shapes(read_beads("out")) == BEADS
    Path("gold").write_text("\ufeff[0]:[0]\r\n\r\n[1, 2]:[1]\r\n[3]:[2]\r\n[4]:[]\r\n", "utf-8")
    scores = json.loads(run("score out --gold gold --json").stdout)["out"]
    assert scores == pytest.approx({"precision": 50, "recall": 100 / 3, "f": 40})


@pytest.mark.parametrize("name", ["out.tmx", "out.tsv", "out.csv"])
def test_tables_and_memories_are_read_back_in_the_identified_languages(run, name):
    run(f"align sentences a.txt b.html -o {name}")
    units = list(read_units([name], None, dragoman.Progress()))
    assert units[1].texts == {
        "en": "Please bring your passport with you.",
        "fr": "Veuillez apporter votre passeport.",
    }
    assert "confidence" in Path(name).read_text("utf-8")
    if name == "out.tmx":
        assert [unit.made for unit in units] == [Made.BY_ALIGNMENT] * 3


@pytest.mark.parametrize(
    "names", [("x.cy", "x.ga"), ("fees_cy.txt", "fees_ga.txt"), ("cy/x.txt", "ga/x.txt")]
)
def test_names_give_the_languages(tmp_path, names):
    paths = [tmp_path / name for name in names]
    for path in paths:
        path.parent.mkdir(exist_ok=True)
        path.write_text("12.")
    assert dragoman.align_sentences(*paths).languages == ("cy", "ga")
    assert dragoman.align_sentences(*paths, "de").languages == ("de", "ga")


def test_blank_lines_keep_their_numbers(run):
    Path("a").write_text("\nRoom 12 is shut.\n\nPay 40 euros.\n", "utf-16")
    Path("b").write_text("La salle 12 est fermée.\r\nPayez 40 euros.\r\n \r\n", "utf-8", newline="")
    beads = json.loads(run("align sentences a b --lines --json").stdout)["beads"]
    assert [(bead["source"], bead["target"]) for bead in beads] == [
        ([0], []),
        ([1], [0]),
        ([2], []),
        ([3], [1]),
        ([], [2]),
    ]


def test_a_glossary_or_a_model_settles_what_lengths_cannot(train):
    source, target = ["The red door.", "The old tree.", "The big lamp."], ["Le vieil arbre."]
    model = train(
        en=["red door", "old tree", "big lamp", "old door"] * 3,
        fr=["porte rouge", "vieil arbre", "grande lampe", "vieille porte"] * 3,
    )
    assert ((1,), (0,)) not in shapes(dragoman.align_sentences(source, target).beads)
    for knowledge in ({"glossary": {"tree": "arbre", "old": "vieil"}}, {"model": model.path}):
        assert ((1,), (0,)) in shapes(dragoman.align_sentences(source, target, "en", "fr", **knowledge).beads)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("a.txt missing.txt", "missing.txt: cannot read it"),  # pitfall 15
        ("a.txt empty.txt", "empty.txt: it has no text"),
        ("a.txt b.html -o b.html", "would overwrite the input"),
        ("a.txt b.html --format xml", "no format 'xml'"),
        ("a.txt a.txt --format tsv", "both texts are taken to be in en"),
        ("a.txt digits.txt --format tmx", "digits.txt: its language cannot be told; give it with --to"),
        ("a.txt b.html --from english!", "not a language code"),
    ],
)
def test_mistakes_are_named(run, arguments, message):
    Path("empty.txt").write_text("\n")
    Path("digits.txt").write_text("9 17 40\n")
    with pytest.raises(dragoman.DragomanError, match=message):
        run(f"align sentences {arguments}")


def test_a_wrong_line_among_beads_is_named(run):
    Path("gold").write_text("[0]:[0]\n0-1\n")
    with pytest.raises(dragoman.DragomanError, match="gold, line 2: this is not a bead"):
        run("score gold --gold gold")


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium")
def test_the_page_shows_text_as_text(tmp_path):
    source, target, gold = documents(20, 1)
    source[0] += " </script><img src=x>"
    page = tmp_path / "page.html"
    page.write_text(dragoman.draw_beads(dragoman.align_sentences(source, target)), "utf-8")
    browser = [
        "chromium",
        "--headless",
        "--no-sandbox",
        f"--user-data-dir={tmp_path}",
        "--dump-dom",
        page.as_uri(),
    ]
    drawn = subprocess.run(browser, capture_output=True, encoding="utf-8", timeout=60).stdout
    assert "&lt;/script&gt;&lt;img src=x&gt;" in drawn
    assert "<img" not in drawn
    assert drawn.count('<td class="figure">') == len(gold)
