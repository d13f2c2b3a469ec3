import csv
import io
import json
import sys
from pathlib import Path

import pytest
from lxml import etree, html

from dragoman.align.words.corpus import LONGEST_SENTENCE
from dragoman.align.words.methods import METHODS
from dragoman.cli.main import main

TWO = "a b ||| x y\na c ||| x z\n"


@pytest.fixture
def run(tmp_path, monkeypatch, capfd):
    """Writes the files that the keywords name, and gives the status, the output and the notes."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("dragoman.cli.main.gc.freeze", lambda: None)
    monkeypatch.setattr("dragoman.cli.main.gc.set_threshold", lambda _: None)

    def command(line, **files):
        for name, content in files.items():
            Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
        monkeypatch.setattr(sys, "argv", ["dragoman", *line.split()])
        with pytest.raises(SystemExit) as stopped:
            main()
        output, notes = capfd.readouterr()
        return stopped.value.code, output, [note for note in notes.splitlines() if "Compiling" not in note]

    return command


def test_an_empty_side_gets_an_empty_line_and_changes_nothing(run):
    _, without, _ = run("align words b --scores", b="red door ||| porte rouge\nred ||| rouge\n")
    result = run("align words b --scores", b="red door ||| porte rouge\n ||| bonjour\nred ||| rouge\n")
    assert result == (
        0,
        without.replace("\n", "\n\n", 1),
        ["skipped 1 pair with an empty side (first at b, line 2)"],
    )


@pytest.mark.parametrize(
    "text",
    [
        "a b|||x y\na c||| x z",
        "a b\tx y\na c\tx z\t\t\n",
        "é b ||| x y\ne\u0301 c ||| x z\n",
        "a  b\t|||\tx y \n a c ||| x z\t\n",
        "\ufeffa b ||| x y\r\na c ||| x z\r\n",
        "A B ||| X Y\na c ||| x z\n",
    ],
)
def test_spellings_of_a_bitext_align_alike(run, text):
    result = run("align words b --scores", b=text)
    assert result == run("align words s t --scores", s="a b\na c", t="x y\nx z\n")
    assert result[0] == 0
    assert [line.split(" ||| ")[0] for line in result[1].splitlines()] == ["0-0 1-1"] * 2


def test_only_line_feeds_end_lines_and_only_spaces_split_tokens(run):
    assert run("align words s t", s="one\rtwo\u2028three\tfour\n", t="eins\n")[:2] == (0, "0-0\n")
    links = run("align words b --symmetrise union", b="10\u00a0km ||| 10 km\n")[1].split()
    assert {link[0] for link in links} == {"0"}


def test_a_saved_aligner_is_the_trained_one(run):
    trained = run("align words b --save saved", b=TWO)[1]
    assert trained == "0-0 1-1\n0-0 1-1\n"
    assert len(list(Path("saved").iterdir())) == 1
    status, output, _ = run("align words b --load saved", b=TWO + "a q ||| x w\n")
    assert status == 0
    assert output.startswith(trained + "0-0")
    assert run("align words b --load saved", b="\n")[:2] == (0, "\n")


def test_long_pairs_are_aligned_and_overlong_ones_counted(run):
    def between(tokens):
        words = " ".join(f"w{number}" for number in range(tokens))
        return TWO.replace("\n", f"\n{words} ||| {words}\n", 1)

    first, long, last = (len(line.split()) for line in run("align words b", b=between(1500))[1].splitlines())
    assert first == last == 2
    assert long > 1000
    _, output, (note,) = run("align words b --scores", b=between(LONGEST_SENTENCE + 1))
    assert output == run("align words b --scores", b=TWO)[1].replace("\n", "\n\n", 1)
    assert note == f"skipped 1 pair with more than {LONGEST_SENTENCE:,} tokens (first at b, line 2)"


def test_a_pair_that_gets_no_link_is_counted(run):
    _, output, notes = run("align words b --method diagonal", b=f"{TWO}{'d ' * 300}||| {'u ' * 300}\n")
    assert output.endswith("\n\n")
    assert notes == ["found too little evidence for any link in 1 pair (first at b, line 3)"]


def test_threads_give_the_same_bytes(run):
    text = "".join(
        " ||| ".join([" ".join(str(k * n % 97) for k in range(200))] * 2) + "\n" for n in range(20)
    )
    result = run("align words b --json --threads 1", b=text)
    assert result == run("align words b --json --threads 16")
    assert result[0] == 0
    assert sum(bool(json.loads(line)["links"]) for line in result[1].splitlines()) >= 19


def test_scores_are_the_same_as_text_and_as_json(run):
    first, _, blank = map(json.loads, run("align words b --json", b=TWO + "\n")[1].splitlines())
    assert blank == {"links": [], "score": None, "link_scores": []}
    assert run("align words b --scores -o scored")[1] == ""
    links, score, each = Path("scored").read_text().splitlines()[0].split(" ||| ")
    assert (links, first["links"]) == ("0-0 1-1", [[0, 0], [1, 1]])
    assert (float(score), list(map(float, each.split()))) == (first["score"], first["link_scores"])
    assert run("align invert scored")[1] == "0-0 1-1\n0-0 1-1\n\n"


def test_a_dictionary_file_is_a_prior(run):
    assert run("align words b --prior d", b="a b ||| x y\n", d="a\ty\nb\tx\n")[1] == "0-1 1-0\n"


def test_help_lists_the_methods(run):
    assert all(method in run("align words --help")[1] for method in METHODS)


def test_link_files_are_symmetrised_and_scored(run):
    assert run("align symmetrise f r", f="0-0 1-1 3-3\n", r="0-0\n")[1] == "0-0 1-1\n"
    assert run("align symmetrise f r --method intersect")[1] == "0-0\n"
    scores = json.loads(run("score f r --gold g --one-based --json", g="1-1 2p2\n")[1])
    assert scores["r"] == {"precision": 100, "recall": 100, "f": 100, "aer": 0}
    assert run("score f --gold r")[1].split() == [
        "File",
        "Precision",
        "Recall",
        "F",
        "AER",
        "f",
        "33.33",
        "100.00",
        "50.00",
        "50.00",
    ]


def test_a_picture_marks_links_against_the_gold(run):
    files = {"s": "a\n猫 が\n", "t": "x\nthe cat\x1b[2J\n", "l": "\n0-1 1-0\n", "g": "\n0-1 0?0 1-1\n"}
    picture = run("align show s t l --gold g --lines 2", **files)[1].splitlines()
    assert picture[1:] == ["┌ the", "│ ┌ cat\\x1b[2J", "◇ ● 猫", "× ○ が"]


@pytest.mark.parametrize(("name", "parse"), [("p.svg", etree.parse), ("p.html", html.parse)])
def test_text_in_a_picture_stays_text(run, name, parse):
    assert run(f"align show b l -o {name}", b="<script>a</script> & \x01 ||| ]]>\n\n", l="0-0\n\n")[0] == 0
    texts = {element.text for element in parse(name).iter()}
    assert {"<script>a</script>", "&", "\\x01", "]]>"} <= texts


@pytest.mark.parametrize(
    ("line", "bad", "message"),
    [
        ("align words bad", "a ||| b\na ||| b ||| c\n", "bad, line 2: more than one"),
        ("align words bad", "a |||| b\n", "line 1: more than one"),
        ("align words bad", "a\tb\tc\n", "line 1: more than one"),
        ("align words bad", "a ||| b\na b\n", "line 2: no |||"),
        ("align words bad", " ||| b\n", "no pair"),
        ("align words bad", "", "no pair"),
        ("align words b --prior bad", "", "bad: no pair"),
        ("align words bad", "a ||| b\né ||| c".encode("cp1252"), "line 2: this is not UTF-8"),
        ("align words bad", TWO.encode("utf-16"), "not UTF-8"),
        ("align words bad bad", "a\n".encode("utf-16-le"), "not UTF-8"),
        ("align words b bad", "x\n", "b has 2 lines but bad has 1"),
        ("align words b --method giza", "", "choose from: agreement"),
        ("align words b --symmetrise gdfa", "", "choose from: posterior"),
        ("align words b --passes 0", "", "1 or more"),
        ("align words b --save bad", "", "cannot save here"),
        ("align words b --load bad", "", "no saved aligner"),
        ("align words b --load bad --method hmm", "", "no training"),
        ("align words b --load bad --passes 0", "", "no training"),
        ("align words b --load bad --sample 0", "", "no training"),
        ("align words b --method hmm --passes 1,2,3", "", "hmm has 2 models, not 3"),
        ("align words b --passes 2,0", "", "1 or more"),
        ("align words b --passes x", "", "whole numbers"),
        ("align words b b", "", "each hold both sides"),
        ("align words - -", "", "only once"),
        ("align symmetrise - -", "", "only once"),
        ("score - --gold -", "", "only once"),
        ("align words b -o b", "", "overwrite"),
        ("align symmetrise l bad", "0-0\n0-x\n", "bad, line 2: '0-x'"),
        ("align symmetrise l bad", "0-0\n", "l has 2 lines but bad has 1"),
        ("align symmetrise l l --method posterior", "", "choose from: forward"),
        ("score l --gold bad", "0-0\n", "l has 2 lines but bad has 1"),
        ("score l --gold bad", "\n0?0\n", "no sure link"),
        ("score l", "", "--gold FILE"),
        ("score l --gold l --ref l", "", "--gold FILE"),
        ("align show b bad", "0-0\n2-0\n", "bad, line 2: the link 2-0 is outside"),
        ("align show b l --lines 2-3", "", "no line 3"),
        ("align show b l --lines 0", "", "names no lines"),
        ("align show b l -o p.png", "", "choose from: text, svg, html"),
    ],
)
def test_mistakes_are_explained(run, line, bad, message):
    status, output, notes = run(line, b=TWO, l="0-0\n0-0\n", bad=bad)
    assert (status, output) == (2, "")
    assert message in notes[-1]


def test_a_lexicon_is_a_table_tsv_or_json(run):
    files = {"a.en": '=cat\n"=cat"\n=cat\n', "a.fr": "@chat\n-chat\n@chat\n"}
    rows = [
        line.split() for line in run("lexicon a.fr a.en --word CHAT --examples 1", **files)[1].splitlines()
    ]
    assert rows[0] == ["fr", "en", "count", "p(en|fr)", "p(fr|en)"]
    assert rows[1][:3] == ["chat", "cat", "3"]
    assert rows[2:] == [["-chat"], ["→", '"=cat"']]
    run("lexicon a.en a.fr --examples 2 -o words.tsv")
    examples = Path("words.tsv").read_text().splitlines()[1].split("\t")[5:]
    assert examples == ['"""=cat"""', '" -chat"', '" =cat"', '" @chat"']
    entries = json.loads(run("lexicon a.en a.fr --min-count 2 --json")[1])["entries"]
    assert [(entry["source"], entry["target"], entry["count"]) for entry in entries] == [("cat", "chat", 3)]


def test_a_lexicon_named_csv_is_csv(run):
    run("lexicon a.en a.fr --examples 1 -o words.csv", **{"a.en": "cat,\ncat,\n", "a.fr": "chat,\nchat,\n"})
    _, row = csv.reader(Path("words.csv").read_text().splitlines())
    assert row[:2] + row[5:] == ["cat", "chat", "cat,", "chat,"]


def test_a_saved_aligner_is_not_overwritten(run):
    assert run("align words b --save saved", b=TWO)[0] == 0
    Path("new").mkdir()
    for option, folder in [("load", "saved"), ("save", "saved"), ("save", "new")]:
        assert "overwrite" in run(f"align words b --{option} {folder} -o {folder}/aligner.arrays")[2][-1]
    assert run("align words b --load saved")[0] == 0
    assert "no symmetrisation" in run("align words absent --load saved --symmetrise x")[2][-1]


@pytest.mark.parametrize("text", ["", "no separator\n"])
def test_wrong_input_leaves_no_folder(run, text):
    assert run("align words b --save saved", b=text)[0] == 2
    assert not Path("saved").exists()


def test_each_model_can_have_its_own_passes(run):
    options = ["", "--passes 5,5", "--passes 4,2", "--passes 2,4"]
    own, same, *others = (run(f"align words b --method hmm --scores {each}", b=TWO)[:2] for each in options)
    assert own == same
    assert {status for status, _ in [own, *others]} == {0}
    assert len({own, *others}) == 3


def test_a_tsv_cell_may_start_with_a_bar(run):
    assert run("align words b", b="| a\t| x\n")[:2] == (0, "0-0 1-1\n")


def test_a_piped_gold_serves_every_file(run, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(b"0-0\n"))))
    scores = json.loads(run("score f r --gold - --json", f="0-0\n", r="1-1\n")[1])
    assert (scores["f"]["aer"], scores["r"]["aer"]) == (0, 100)


def test_forced_alignments_of_fast_align_are_links(run):
    text = "1-2 b ||| x ||| 1-0 ||| -3.2\na ||| x ||| ||| -9\n0-2 ||| -1 ||| 0.5\n"
    assert run("align invert l", l=text)[:2] == (0, "0-1\n\n2-0\n")


def test_pairs_beyond_the_fertility_models_are_counted(run):
    text = f"{TWO}{'a ' * 63}||| {'x ' * 60}\na ||| {'x ' * 18}\na ||| {'x ' * 19}\n"
    note = "kept the HMM's links for 2 pairs too long or uneven for Models 3 to 5 (first at b, line 3)"
    assert note in run("align words b --method ibm3", b=text)[2]
