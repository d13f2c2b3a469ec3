import json

import pytest
from typer.testing import CliRunner

from dragoman import DragomanError, Progress
from dragoman.cli.main import app
from dragoman.formats.inputs import read_units


@pytest.fixture
def corpus(tmp_path, monkeypatch):
    """Runs a `corpus` command in a folder that has in.en and in.de."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in.en").write_text("the door\nthe door\n=1+1\nthe form\nthe red door\n", "utf-8")
    (tmp_path / "in.de").write_text("die Tür\ndie Tür\n\ndas Formular\ndie rote Tür\n", "utf-8")

    def run(command):
        result = CliRunner().invoke(app, ["corpus", *command.split()], catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return json.loads(result.stdout) if "--json" in command else result.stdout

    return run


def test_stats(corpus):
    assert corpus("stats in.en in.de --json")["de"]["train"] == {"segments": 4, "words": 9, "vocabulary": 5}
    assert "0.00%" in corpus("stats in.en in.de --dev in.de")


def test_clean_keeps_its_rejects_out_of_later_training(corpus, tmp_path):
    (tmp_path / "out").mkdir()
    figures = corpus("clean in.en in.de -o out/good.tmx.gz --json --threads 1")
    assert (figures["kept"], figures["rejected"]) == (3, {"duplicate": 1, "an empty side": 1})
    assert (tmp_path / "out" / "good-rejects.tsv").read_text("utf-8").splitlines() == [
        "reason\tlanguages\torigin\tline\ten\tde",
        "duplicate\t\tin.en\t2\tthe door\tdie Tür",
        'an empty side\t\tin.en\t3\t" =1+1"\t',
    ]
    assert len(list(read_units(["out"], None, Progress()))) == 3
    assert len(list(read_units(["out/good-rejects.tsv"], None, Progress()))) == 2


def test_split_leaves_no_part_of_an_earlier_one(corpus, tmp_path):
    assert corpus("split in.en in.de -o parts --dev 1 --test 1 --json")["train"] == 3
    assert corpus("split in.en in.de -o parts --dev 0 --test 1 --json")["train"] == 4
    assert (tmp_path / "parts" / "dev.de").read_text() == ""
    corpus("split in.en in.de -o packed --format lines.xz")
    assert sorted(path.name for path in (tmp_path / "packed").iterdir()) == ["train.de.xz", "train.en.xz"]


def test_select_from_text_in_one_language(corpus, tmp_path):
    (tmp_path / "sample.en").write_text("the form\nthe form\n")
    corpus("select in.en --like sample.en -o best.en --top 1 --threads 1")
    assert (tmp_path / "best.en").read_text() == "the form\n"
    assert (tmp_path / "best-scores.tsv").read_text().endswith("\tin.en\t4\n")


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("clean in.en in.de -o in", "overwrite the input"),
        ("clean . -o in.de", "overwrite the input"),
        ("clean in.en -o out", "all the text is in en"),
        ("clean in.en in.de -o out.xlsx", "cannot be written here"),
        ("clean in.en in.de -o -", "cannot be written here"),
        ("clean in.en in.de -o missing/out", "no such folder"),
        ("split in.en in.de -o out --dev 5", "none would be left"),
        ("split in.en in.de -o out --format pdf", "no format 'pdf'"),
        ("select in.en --like in.de -o out", "the sample has no text in en"),
        ("select in.en --like in.en -o out.tmx", "one language"),
        ("select in.en --like in.en -o out --top 0", "1 or more"),
    ],
)
def test_mistakes_write_nothing(corpus, tmp_path, command, message):
    with pytest.raises(DragomanError, match=message):
        corpus(command)
    assert len(list(tmp_path.iterdir())) == 2
