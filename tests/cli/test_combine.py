import json
import subprocess
import sys

import pytest
from lxml import etree

from dragoman.formats.files import read_lines

LINES = {
    "a.en": "The cat sat on a mat.\n\n<b>Tom</b> & Jerry\n",
    "b.en": "The dog sat on the mat.\n\n<b>Tom</b> & Jerry\n",
    "c.en": "The cat sits on the mat.\r\n\r\n<b>Tom</b> and Jerry\r\n",
    "short.en": "One line.\n",
    "moses.en": "0 ||| the red car ||| lm= -1 ||| -1.5\n0 ||| the red auto ||| lm= -2 ||| -2.5\n",
    "ours.en": "1\t-3.000\ta blue auto\n1\t-4.000\tthe red auto\n",
}
SYSTEMS = ["a.en", "b.en", "c.en"]


@pytest.fixture
def run(tmp_path):
    for name, text in LINES.items():
        (tmp_path / name).write_bytes(text.encode())

    def run(*arguments):
        command = [sys.executable, "-m", "dragoman", *map(str, arguments)]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8")

    return run


def test_one_line_out_for_each_line_in(run):
    assert run("combine", *SYSTEMS).stdout == "The cat sat on the mat.\n\n<b>Tom</b> & Jerry\n"
    assert run("combine", *SYSTEMS, "--weights", "1,1,9,words=-1.5").stdout == LINES["c.en"].replace("\r", "")


def test_n_best_lists_are_read_in_both_layouts(run):
    assert run("combine", "moses.en", "ours.en", "--method", "select").stdout == "the red auto\n"


def test_the_votes_are_drawn(run, tmp_path):
    assert "cat 0.67" in run("combine", *SYSTEMS, "--explain").stdout
    first = json.loads(run("combine", *SYSTEMS, "--json").stdout.split("\n")[0])
    assert first["slots"][1]["words"] == ["cat", "dog", "cat"]
    for name, parser in (("votes.svg", etree.XMLParser()), ("votes.html", etree.HTMLParser())):
        run("combine", *SYSTEMS, "--explain", "-o", name)
        text = "".join(etree.parse(tmp_path / name, parser).getroot().itertext())
        assert "cat 0.67" in text and "<b>Tom</b> & Jerry" in text


def test_tuned_weights_are_saved_and_reused(run, data):
    folder = data / "syscomb" / "wmt22-de-en"
    files = [folder / "systems" / f"Online-{letter}.en" for letter in "ABG"]
    dev = [word for file in files for word in ("--dev-hyp", file)]
    tuned = run("combine", *files, *dev, "--dev-ref", folder / "refA.en", "--save", "weights.json")
    assert "Using network" in tuned.stderr
    assert tuned.stdout.count("\n") == len(read_lines(files[0]))
    assert run("combine", *files[::-1], "--weights", "weights.json").stdout == tuned.stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["a.en", "short.en"], "a.en has 3 lines but short.en has 1"),
        ([*SYSTEMS, "-o", "a.en"], "overwrite"),
        ([*SYSTEMS, "--save", "a.en"], "overwrite"),
        ([*SYSTEMS, "--weights", "b.en"], "not combination weights"),
        ([*SYSTEMS, "--weights", "1,x,2"], "cannot read the weights"),
        ([*SYSTEMS, "--dev-hyp", "a.en", "--dev-ref", "b.en"], "3 --dev-hyp files, not 1"),
        (["a.en", "b.en", "--dev-hyp", "b.en", "--dev-hyp", "a.en", "--dev-ref", "c.en"], "another order"),
        (["a.en", "--dev-hyp", "a.en", "--dev-ref", "c.en"], "20 lines or more"),
    ],
)
def test_mistakes_exit_2_with_their_cause(run, arguments, message):
    result = run("combine", *arguments)
    assert (result.returncode, result.stdout) == (2, "")
    assert message in result.stderr


def test_translate_reads_other_sources(run, town_hall, tmp_path):
    (tmp_path / "in.fr").write_text("Veuillez apporter votre passeport.\n", "utf-8")
    (tmp_path / "in.de").write_text("Bitte bringen Sie Ihren Reisepass mit.\n", "utf-8")
    command = ["translate", town_hall.path, "in.fr", "--from", "fr", "--to", "en", "--also"]
    assert "passport" in run(*command, "de=in.de").stdout
    assert "from de" in run(*command, "de=in.de", "--explain", "--engine", "phrase").stdout
    assert "in.fr has 1 lines but a.en has 3" in run(*command, "de=a.en").stderr


def test_a_broken_n_best_list_is_refused_by_line(run, tmp_path):
    (tmp_path / "moses.en").write_text("0 ||| a ||| f ||| -inf\n \n0 ||| b\n")
    assert "moses.en, line 3" in run("combine", "moses.en", "short.en").stderr
