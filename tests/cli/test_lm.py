import json
import re
import subprocess
import sys

import pytest

import dragoman

TEXT = "the form is signed\nthe form is late\n\nis the form signed ?\n"


@pytest.fixture
def lm(tmp_path):
    """Runs an `lm` command in a folder that has `text` and its `model`."""
    (tmp_path / "text").write_text(TEXT)
    dragoman.train_lm(tmp_path / "text", 3).save(tmp_path / "model")

    def run(command, stdin="", status=0):
        arguments = [sys.executable, "-m", "dragoman", "lm", *command.split()]
        result = subprocess.run(arguments, input=stdin.encode(), cwd=tmp_path, capture_output=True)
        assert result.returncode == status, result.stderr
        return result.stdout.decode(), result.stderr.decode()

    return run


def test_scores_have_the_layout_of_query(lm):
    number = r"-\d+(?:\.\d+)?"
    match = re.fullmatch(
        rf"the=3 2 ({number})\tcat=0 1 ({number})\t</s>=2 1 ({number})\tTotal: ({number}) OOV: 1\n"
        r"Perplexity including OOVs:\t([\d.]+)\nPerplexity excluding OOVs:\t([\d.]+)\nOOVs:\t1\nTokens:\t3\n",
        lm("score model", "the cat")[0],
    )
    the, cat, end, total, including, excluding = map(float, match.groups())
    expected = the + cat + end, 10 ** (-total / 3), 10 ** (-(the + end) / 2)
    assert (total, including, excluding) == pytest.approx(expected, rel=1e-5)
    assert lm("score model --level sentence --no-markers", "\n")[0] == "Total: 0 OOV: 0\n"


def test_json_has_a_line_for_each_sentence_and_the_summary(lm):
    *sentences, summary = map(json.loads, lm("score model text --json")[0].splitlines())
    assert [len(sentence["words"]) for sentence in sentences] == [5, 5, 1, 6]
    assert summary["log10"] == pytest.approx(sum(sentence["log10"] for sentence in sentences))


def test_arpa_goes_through_pipes_and_converts_both_ways(lm, tmp_path):
    arpa, _ = lm("train --order 3 -o -", TEXT)
    lm("convert - -o binary", arpa)
    lm("convert binary -o again --format arpa")
    assert (tmp_path / "again").read_text().startswith(arpa[: arpa.index("\\1-grams")])
    scores = [dragoman.load_lm(tmp_path / name).score("the form ?") for name in ("model", "binary", "again")]
    assert scores == pytest.approx([scores[0]] * 3)


def test_interpolating_tells_the_weights_it_chose(lm, tmp_path):
    lm("train -o other.arpa --prune 0,1", "a cat\n")
    assert re.search(
        r"Weights: 0\.9\d+,0\.0\d+", lm("interpolate model other.arpa --dev - -o mix", TEXT + "cat")[1]
    )
    assert "cat" in dragoman.load_lm(tmp_path / "mix")


def test_only_line_feeds_end_lines_and_other_spaces_stay_in_words(lm):
    text = "one\rtwo\u2028three\r\n10\xa0km\tto go\n"
    lm("train -o odd", text)
    lines = lm("score odd --level word,sentence", text)[0].split("\n")
    words = [re.findall(r"([^\t]+)=[1-9]", line) for line in lines]
    assert words == [["one\rtwo\u2028three", "</s>"], ["10\xa0km", "to", "go", "</s>"], []]


def test_reserved_looking_words_survive(lm):
    text = "Box [2] | R&D <s> ||| &amp; \\end\\ ok\n"
    assert "holds 1 of <s>" in lm("train -o odd", text)[1]
    assert lm("score odd --level sentence", text)[0].endswith("OOV: 0\n")
    assert "train with --symbols" in lm("convert odd -o odd.arpa", status=2)[1]


@pytest.mark.parametrize("name", ["lm", "lm.arpa"])
def test_threads_do_not_change_a_byte(lm, tmp_path, name):
    (tmp_path / "long").write_text(
        "".join(f"{n % 97} {n % 1009} and {n % 13} {'x' * 40}\n" for n in range(60_000))
    )
    for threads in (1, 16):
        lm(f"train long -o {threads}{name} --threads {threads}")
    assert (tmp_path / f"1{name}").read_bytes() == (tmp_path / f"16{name}").read_bytes()
    assert lm(f"score 1{name} long --threads 1")[0] == lm(f"score 1{name} long --threads 16")[0]


def test_repetitive_text_falls_back_once_and_sums_to_one(lm):
    assert lm("train --order 4 -o small", "the form is signed\n" * 3)[1].count("too small or repetitive") == 1
    text = "".join(f"<s> the form {word}\n" for word in ["the", "form", "is", "signed", "</s>", "<unk>"])
    lines = lm("score small --no-markers --level word --json", text)[0].splitlines()
    assert sum(10 ** json.loads(line)["words"][-1]["log10"] for line in lines) == pytest.approx(1, abs=1e-5)


@pytest.mark.parametrize(
    ("command", "stdin", "message"),
    [
        ("train -o new", "\n\n", "standard input: there are no words"),
        ("train text -o text", "", "would overwrite the input"),
        ("convert model -o model", "", "would overwrite the input"),
        ("interpolate model model -o model", "", "would overwrite the input"),
        ("train text -o 3", "", "--order 3"),
        ("train -o absent/new", "", "cannot write it"),
        ("train text -o new --vocabulary -", "\n", "the vocabulary is empty"),
        ("train -o new --vocabulary -", TEXT, "only once"),
        ("train text -o new.gz", "", "cannot be compressed"),
        ("train text -o new --order 0", "", "the order must be"),
        ("train text -o new --prune 1,0", "", "counts that never fall"),
        ("train text -o new --prune x", "", "whole numbers"),
        ("score model text --level line", "", "no level 'line'"),
        ("score absent text", "", "absent: cannot read it"),
        (
            "score - text",
            "\\data\\\nngram 1=2\n\\1-grams:\n-1 <s>\n1 </s>\n",
            "line 5: '1' is not a log-prob",
        ),
        ("interpolate model model -o new --weights 1", "", "2 models and 1 weights"),
        ("interpolate model model -o new --weights 1,nan", "", "weights must be 0 or more"),
        ("interpolate model model -o new --dev -", "", "no text to fit"),
    ],
)
def test_a_mistake_gets_one_line(lm, tmp_path, command, stdin, message):
    output, errors = lm(command, stdin, status=2)
    assert message in errors.splitlines()[-1]
    assert (output, sorted(path.name for path in tmp_path.iterdir())) == ("", ["model", "text"])


@pytest.mark.parametrize(
    ("command", "name", "message"),
    [("train -o text", "text", "would overwrite"), ("score - text", "model", "cannot be piped in")],
)
def test_a_redirected_file_is_recognised(lm, tmp_path, command, name, message):
    with (tmp_path / name).open("rb") as stdin:
        arguments = [sys.executable, "-m", "dragoman", "lm", *command.split()]
        assert (
            message
            in subprocess.run(arguments, stdin=stdin, cwd=tmp_path, capture_output=True).stderr.decode()
        )
    assert (tmp_path / "text").read_text() == TEXT


def test_symbols_that_arpa_cannot_hold_are_refused_before_estimating(lm):
    errors = lm("train -o new.arpa", "a <unk> b\n", status=2)[1]
    assert "ARPA cannot hold" in errors
    assert "Estimating" not in errors
    lm("train -o new.arpa --prune 1", "a a <unk> a\n")


def test_one_number_prunes_every_order():
    one, listed = (dragoman.train_lm(TEXT.splitlines(), 3, prune=prune) for prune in (1, [1, 1, 1]))
    assert "late" not in one
    assert one.score("the form") == listed.score("the form")
