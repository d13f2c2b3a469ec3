import json
import subprocess
import sys

import pytest

FILES = {
    "ref.en": "the form is signed today\nwe left at noon\n",
    "good.en": "the form is signed today\nwe left at noon\n",
    "poor.en": "today the form is signed\n\n",
    "source.de": "das Formular ist unterschrieben\nwir gingen mittags\n",
    "short.en": "Save file\n",
}


@pytest.fixture
def score(tmp_path):
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)

    def run(command, status=0):
        arguments = [sys.executable, "-m", "dragoman", "score", *command.split()]
        result = subprocess.run(arguments, cwd=tmp_path, capture_output=True, encoding="utf-8")
        assert result.returncode == status, result.stderr
        return result

    return run


def test_json_has_plain_numbers_unless_more_is_asked_for(score):
    found = json.loads(score("poor.en --ref ref.en --metrics ter,wer,prf --json").stdout)
    expected = {"ter": 500 / 9, "wer": 600 / 9, "precision": 100, "recall": 500 / 9, "f": 500 / 7}
    assert found == {"poor.en": pytest.approx(expected)}


def test_json_has_all_that_is_asked_for_and_a_repeated_file_has_its_own_entry(score):
    command = (
        "good.en good.en --ref ref.en --metrics ter --confidence --paired --sentences --signatures --json"
    )
    found = json.loads(score(command).stdout)
    assert found["good.en"].pop("signatures")["ter"].startswith("nrefs:1|bs:1000|seed:12345|case:lc")
    assert found["good.en"] == {"ter": 0, "intervals": {"ter": [0, 0]}, "sentences": {"ter": [0, 0]}}
    assert found["good.en (2)"]["p_values"] == {"ter": 1}


def test_the_table_shows_intervals_p_values_and_signatures(score):
    table = score("good.en poor.en --ref ref.en --metrics ter --confidence --paired --signatures").stdout
    assert " ".join(table.split()).startswith(
        "File TER good.en 0.00 [0.00, 0.00] poor.en 55.56 [20.00, 100.00] p=0."
    )
    assert "\nTER: nrefs:1|" in table


def test_sentence_scores_are_tab_separated(score):
    rows = score("poor.en --ref ref.en --metrics ter,wer --sentences").stdout.splitlines()
    assert rows == ["file\tline\tter\twer", "poor.en\t1\t20.00\t40.00", "poor.en\t2\t100.00\t100.00"]


def test_short_lines_get_a_note(score):
    result = score("short.en --ref short.en")
    assert result.stdout.split() == ["File", "BLEU", "chrF", "short.en", "0.00", "100.00"]
    assert "use chrF" in result.stderr


def test_the_report_goes_to_a_file_or_alone_to_standard_output(score, tmp_path):
    command = "good.en poor.en --ref ref.en --source source.de --html"
    assert "poor.en" in score(f"{command} report.html").stdout
    report = (tmp_path / "report.html").read_text("utf-8")
    assert "wir gingen mittags" in report
    assert score(f"{command} -").stdout == report


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("short.en", "ref.en has 2 lines but short.en has 1"),
        ("good.en --source short.en --html report.html", "ref.en has 2 lines but short.en has 1"),
        ("good.en --source source.de --html source.de", "would overwrite the input"),
        ("good.en --source source.de", "add --html"),
        ("good.en --html - --json", "name a file"),
        ("good.en --paired", "two files or more"),
        ("good.en --sentences --confidence", "add --json"),
        ("good.en --metrics meteor", "choose from: bleu, chrf, ter, wer, prf"),
    ],
)
def test_mistakes_are_explained_and_write_nothing(score, tmp_path, command, message):
    assert message in score(f"{command} --ref ref.en", status=2).stderr
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == FILES
