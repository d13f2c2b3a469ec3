import json
import re
import subprocess
import sys

import pytest
from reference.samples import SIX_EN, SIX_FR

COMMAND = [sys.executable, "-m", "dragoman"]


def run(*arguments, stdin="", folder=None):
    return subprocess.run(
        [*COMMAND, *map(str, arguments)], input=stdin, cwd=folder, capture_output=True, encoding="utf-8"
    )


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cli")
    for name, lines in {
        "six.en": SIX_EN,
        "six.fr": SIX_FR,
        "short.en": SIX_EN,
        "short.fr": SIX_FR[:4],
    }.items():
        (folder / name).write_text("\n".join(lines) + "\n", "utf-8")
    (folder / "bad.en-fr.txt").write_text("a ||| b ||| c\n")
    trained = run("train", "six.en", "six.fr", "-o", "model", folder=folder)
    assert (trained.returncode, trained.stdout) == (0, "")
    return folder


def translate(folder, *options, stdin="I talk to the girl.\n"):
    return run(
        "translate", "model", "--from", "en", "--to", "fr", *options, stdin=stdin, folder=folder
    ).stdout


def test_one_line_out_for_each_line_in(folder):
    assert translate(folder, stdin="I talk to the girl.\n\nthe dog") == "Je parle à la fille.\n\nle chien\n"


def test_files_in_and_out(folder):
    assert translate(folder, "six.en", "-o", "out.fr", "--engine", "phrase") == ""
    scores = json.loads(run("score", "out.fr", "--ref", "six.fr", "--json", folder=folder).stdout)
    assert scores == {"out.fr": {"bleu": pytest.approx(100), "chrf": pytest.approx(100)}}


def test_alternatives_explanations_and_json(folder):
    ranked = translate(folder, "--n-best", 3).splitlines()
    assert len(ranked) == 3
    assert re.fullmatch(r"1\t-?[\d.]+\tJe parle à la fille\.", ranked[0])
    assert re.search(r"girl +fille +1\.00", translate(folder, "--explain", "--engine", "word"))
    assert [[14, 18], [14, 19]] in [
        [list(link[side].values()) for side in ("source", "target")]
        for link in json.loads(translate(folder, "--json"))["translations"][0]["links"]
    ]


def test_info(folder):
    assert "as confidential as" in run("info", folder / "model").stdout
    assert [
        pair["segments"] for pair in json.loads(run("info", folder / "model", "--json").stdout)["pairs"]
    ] == [6, 6]


def test_export_and_import(folder):
    assert run("export", "model", "--from", "en", "-o", "moses", folder=folder).returncode == 0
    run("import", "moses", "moses/moses.ini", "--from", "en", "--to", "fr", "-o", "back", folder=folder)
    assert (
        run("translate", "back", stdin="I talk to the girl .", folder=folder).stdout
        == "Je parle à la fille .\n"
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("train short.en short.fr -o m", "short.en has 6 lines but short.fr has 4"),
        ("train missing.tmx -o m", "missing.tmx: no such file"),
        ("train bad.en-fr.txt -o m", "bad.en-fr.txt, line 1"),
        ("train six.en six.fr --pairs en-de -o m", "no language 'de'"),
        ("translate model --from en --to xx", "no language 'xx'"),
        ("translate model missing.en --from en", "missing.en: cannot read"),
        ("translate model six.en --from en -o six.en", "would overwrite the input"),
        ("translate nowhere", "nowhere: no such model"),
        ("score short.fr --ref six.fr", "six.fr has 6 lines but short.fr has 4"),
    ],
)
def test_a_mistake_is_one_line_and_exit_2(folder, arguments, message):
    result = run(*arguments.split(), folder=folder)
    assert (result.returncode, result.stdout) == (2, "")
    assert message in result.stderr
    assert result.stderr.count("\n") == 1


def test_a_killed_training_leaves_the_model_and_is_resumed(tmp_path):
    unit = '<tu><tuv xml:lang="en"><seg>the dog</seg></tuv><tuv xml:lang="fr"><seg>le {}</seg></tuv></tu>\n'
    for name, count in (("toutou", 1), ("chien", 300_000)):
        (tmp_path / f"{name}.tmx").write_text(f"<tmx><body>{unit.format(name) * count}</body></tmx>")
    run("train", "toutou.tmx", "-o", "m", folder=tmp_path)
    arguments = ["train", "chien.tmx", "-o", "m"]
    with subprocess.Popen(
        [*COMMAND, *arguments], cwd=tmp_path, stderr=subprocess.PIPE, text=True
    ) as training:
        next(line for line in training.stderr if re.match(r"Reading: [\d.]+ s", line))
        training.kill()
    assert training.returncode != 0
    assert run("translate", "m", "--from", "en", stdin="the dog", folder=tmp_path).stdout == "le toutou\n"
    resumed = run(*arguments, folder=tmp_path).stderr
    assert "Reading" not in resumed
    assert "reused" in resumed
    assert run("translate", "m", "--from", "en", stdin="the dog", folder=tmp_path).stdout == "le chien\n"
