"""Import and export together, since each is the other's best check."""

import gzip
import re
from math import log

import pytest

import dragoman
from dragoman import DragomanError
from dragoman.engines.phrase.table import SCORES
from dragoman.formats import fields
from dragoman.formats.moses_tables import escape, unescape
from dragoman.search.coverage import LONGEST_PHRASE, MOST_DISTORTION
from dragoman.text.vocabulary import UNKNOWN

FILES = {
    "moses.ini": """[mapping]
0 T 0
[distortion-limit]
6
[feature]
WordPenalty
PhrasePenalty
Distortion
PhraseDictionaryMemory name=Table num-features=4 path=table input-factor=0 table-limit=20
LexicalReordering type=wbe-msd-bidirectional-fe-allff path=reordering
KENLM path=lm factor=0  # unigrams
[weight]
WordPenalty0= -1
PhrasePenalty0= 0.25
Distortion0= 0.125
Table= 0.1 0.2 0.3 0.4
LexicalReordering0= 1 2 3 4 5 6
KENLM0= 0.5
""",
    "table": """chat ||| cat ||| 0.5 1 1 1 ||| 0-0 ||| 4 3 2 ||| |||
noir ||| black ||| 1 1 1 0.5
chat ||| tom ||| 0 1 1 1 ||| |||

&lt;s&gt; &#124;&#124;&#124; ||| &lt;s&gt; &amp;amp; &lt;unk&gt; ||| 1 1 1 1 ||| 0-0 1-2 ||| 1 1
""",
    "reordering": """noir ||| black ||| 0.1 0.1 0.8 0.1 0.8 0.1
absent ||| black ||| 0.6 0.2 0.2 0.6 0.2 0.2
""",
    "lm": """\\data\\
ngram 1=6

\\1-grams:
-99 <s>
-1 </s>
-5 <unk>
-2 cat
-3 black
-4 &lt;s&gt;

\\end\\
""",
}
LM = 0.5 * log(10)


class Notes(dragoman.Progress):
    def __init__(self):
        self.text, self.stages = "", []

    def note(self, message):
        self.text += message + "\n"

    def stage(self, name):
        self.stages.append(name)
        return super().stage(name)


@pytest.fixture
def imported(tmp_path):
    """Imports the files above, with one text in them replaced."""

    def run(old="", new="", progress=None, **files):
        for name, text in (FILES | files).items():
            (tmp_path / name).write_text(text.replace(old, new), "utf-8")
        return load(tmp_path / "moses.ini", tmp_path / "model", progress)

    return run


def load(ini, output, progress=None):
    return dragoman.import_moses(ini, output, source="fr", target="en", progress=progress)


def best(model, *texts, **options):
    return [results[0] for results in model.alternatives(texts, **options)]


def rows(path):
    return gzip.decompress(path.read_bytes()).decode().split("\n")[:-1]


def test_the_public_sample_gives_the_translations_and_scores_of_moses(data, tmp_path):
    folder, notes = data / "formats" / "moses", Notes()
    model = load(folder / "moses.ini", tmp_path / "model", notes)
    again = load(dragoman.export_moses(model, tmp_path / "export"), tmp_path / "again")
    expected = (folder / "results.txt").read_text("utf-8")
    scores = list(map(float, re.findall(r"SCORE_\d = (.*)", expected)))
    for each in (model, again):
        results = best(each, *(folder / "to-translate.txt").read_text("utf-8").splitlines())
        assert [result.text for result in results] == re.findall(r"TRANSLATION_\d=(.*) ", expected)
        assert [result.score for result in results] == pytest.approx(scores, abs=0.01)
    assert f"using {folder / 'europarl.lm'}" in notes.text


@pytest.mark.parametrize("chunk", [1, 1 << 20])
def test_scores_follow_the_conventions_of_moses(imported, monkeypatch, chunk):
    monkeypatch.setattr(fields, "CHUNK_BYTES", chunk)
    model = imported()
    cat, tom = next(model.alternatives(["chat"], n_best=2))
    (unknown,) = best(model, "chien")
    assert (cat.text, cat.score) == ("cat", pytest.approx(1.25 + 0.1 * log(0.5) - 3 * LM))
    assert (tom.text, tom.score) == ("tom", pytest.approx(1.25 - 10 - 6 * LM))
    assert (unknown.text, unknown.score) == ("chien", pytest.approx(1.25 - 100 - 6 * LM))
    assert list(model.engine().weights.items())[:4] == list(zip(SCORES, [0.1, 0.2, 0.3, 0.4], strict=False))


def test_a_swap_is_scored_on_both_phrases(imported):
    (swapped,) = best(imported(), "chat noir")
    expected = 2.5 + 0.5 * log(0.5) - 6 * LM - 3 * 0.125 + (3 + 5) * log(0.8)
    assert (swapped.text, swapped.score) == ("black cat", pytest.approx(expected))


def test_escapes_are_undone_once_and_clash_with_no_marker(imported):
    (result,) = best(imported(), "<s> |||", explain=True)
    assert (result.text, result.score) == ("<s> &amp; <unk>", pytest.approx(3.25 - 15 * LM))
    assert [tuple(map(tuple, link)) for link in result.links] == [((0, 3), (0, 3)), ((4, 7), (10, 15))]
    assert escape("&amp;|<>'\"[]") == "&amp;amp;&#124;&lt;&gt;&apos;&quot;&#91;&#93;"
    assert unescape("&amp;lt; &copy;") == "&lt; &copy;"


def test_several_language_models_may_know_different_words(imported, tmp_path):
    ini = FILES["moses.ini"].replace("[weight]", "KENLM path=other\n[weight]\nKENLM1= 1")
    model = imported(**{"moses.ini": ini, "other": FILES["lm"].replace("-2 cat", "-0.5 chien")})
    again = load(dragoman.export_moses(model, tmp_path / "export"), tmp_path / "again")
    expected = [1.25 + 0.1 * log(0.5) - (3 + 12) * LM, 1.25 - 100 - (6 + 3) * LM]
    for each in (model, again):
        assert [result.score for result in best(each, "chat", "chien")] == pytest.approx(expected)
    dragoman.export_moses(imported(), tmp_path / "export")
    assert not (tmp_path / "export" / "lm2.arpa").exists()


@pytest.mark.parametrize(("limit", "kept"), [(1, 100), (120, 120), (0, 151)])
def test_the_rows_kept_are_the_best_with_the_language_model(imported, limit, kept):
    table = (
        "".join(f"chat ||| w{number} ||| 1 1 1 1\n" for number in range(150)) + "chat ||| cat ||| .1 1 1 1"
    )
    model = imported("table-limit=20", f"table-limit={limit}", table=table)
    assert (model.info()["pairs"][0]["phrases"], model.translate("chat")) == (kept, "cat")


def test_limits_of_the_search_are_noted(imported, tmp_path):
    notes, nine = Notes(), " ".join("abcdefghi")
    table = f"{'a ' * (LONGEST_PHRASE + 1)}||| b ||| 1 1 1 1\n{nine} ||| {nine} ||| 1 1 1 1 ||| 7-1 8-0 0-8\n"
    model = imported("limit]\n6", "limit]\n-1", notes, table=table)
    assert "skipped 1 of its rows" in notes.text
    assert f"lowered to {MOST_DISTORTION}" in notes.text
    dragoman.export_moses(model, tmp_path / "export")
    assert rows(tmp_path / "export" / "phrase-table.gz") == [
        f"{nine} ||| {nine} ||| 1 1 1 1 ||| 7-1 ||| 0 0 0"
    ]


def test_paths_may_hold_variables_and_lack_their_suffix(imported, tmp_path, monkeypatch):
    (tmp_path / "elsewhere").mkdir()
    (tmp_path / "elsewhere" / "table.gz").write_bytes(gzip.compress(b"chat ||| puss ||| 1 1 1 1\n"))
    monkeypatch.setenv("TABLES", str(tmp_path / "elsewhere"))
    assert imported("path=table", "path=${TABLES}/table").translate("chat") == "puss"


def test_unchanged_files_are_not_read_again(imported):
    imported()
    notes = Notes()
    assert imported(progress=notes).translate("chat") == "cat"
    assert notes.stages == []
    assert imported("||| cat", "||| puss").translate("chat") == "puss"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("0 T 0", "0 T 0\n0 G 0", "moses.ini, line 3: .*factors"),
        ("input-factor=0", "input-factor=0,1", "line 9: input-factor=0,1: factors"),
        ("PhraseDictionaryMemory", "ProbingPT", "line 9: ProbingPT: the table is binarised"),
        ("[mapping]", "[search-algorithm]\n3\n[mapping]", "line 2: .*hierarchical"),
        ("[mapping]", "[drop-unknown]\n[mapping]", r"line 1: \[drop-unknown\]: .*cannot reproduce"),
        ("wbe-msd", "hier-mslr", "line 10: .*train msd-bidirectional-fe"),
        ("Distortion\n", "OpSequenceModel\n", "line 8: OpSequenceModel: .*cannot reproduce"),
        ("0.3 0.4", "0.3", "line 16: expected 4 numbers"),
        ("KENLM0= 0.5", "", "line 11: KENLM0 has no weights"),
        ("KENLM0= 0.5", "KENLM0= 0.5\nsparse_x= 1", "line 19: no feature is named sparse_x"),
        ("limit]\n6", "limit]\nsix", "line 4: 'six' is not a whole number"),
        ("path=lm", "path=gone", "line 11: there is no file"),
        ("\\data\\", "mmap lm http", "lm: this language model is binary"),
        ("noir ||| black ||| 1 1 1 0.5", "noir ||| black", r"table, line 2: expected source \|\|\| target"),
        ("1 1 1 0.5", "1 1 0.5", "table, line 2: expected 4 scores, not 3"),
        ("1 1 1 0.5", "1 1 1 -0.5", "table, line 2: '-0.5' is not a score"),
        ("0-0 1-2", "0-0 2-2", "table, line 5: '2-2' is not a link"),
        ("0-0 1-2", "(0) (1)", r"table, line 5: '\(0\)' is not a link"),
        ("4 3 2", "4 3 x", "table, line 1: 'x' is not a count"),
        ("0.6 0.2 0.2\n", "0.6\n", "reordering, line 2: expected 6 scores, not 4"),
        (FILES["table"], "", "table: the table has no usable row"),
    ],
)
def test_what_cannot_be_reproduced_is_refused_in_one_line(imported, old, new, message):
    with pytest.raises(DragomanError, match=message) as refusal:
        imported(old, new)
    assert "\n" not in str(refusal.value)


def test_an_export_spells_the_rows_as_moses_does(imported, tmp_path):
    dragoman.export_moses(imported().path, tmp_path / "export")
    escaped, cat, _, black = rows(tmp_path / "export" / "phrase-table.gz")
    assert escaped == FILES["table"].split("\n")[4] + " 0"
    assert cat == "chat ||| cat ||| 0.5 1 1 1 ||| 0-0 ||| 4 3 2"
    assert black == "noir ||| black ||| 1 1 1 0.5 ||| ||| 0 0 0"
    assert rows(tmp_path / "export" / "reordering-table.gz")[1] == "chat ||| cat ||| 1 1 1 1 1 1"


@pytest.mark.parametrize("name", ["moses.ini", "lm.arpa"])
def test_an_export_overwrites_only_an_export(imported, tmp_path, name):
    folder = tmp_path / "my export"
    folder.mkdir()
    (folder / name).write_text("precious")
    with pytest.raises(DragomanError, match=f"{name}: this file is not from an earlier export"):
        dragoman.export_moses(imported(), folder)
    assert [file.read_text() for file in folder.iterdir()] == ["precious"]
    (folder / name).unlink()
    dragoman.export_moses(imported(), folder)
    assert load(dragoman.export_moses(imported(), folder), tmp_path / "again").translate("chat") == "cat"


def test_a_trained_model_scores_its_keys_alike_after_export_and_import(tmp_path):
    pairs = {
        "le chat noir dort": "the black cat sleeps",
        "le chien noir mange": "the black dog eats",
        "le chat mange 12 pommes de terre": "the cat eats 12 potatoes",
        "les pommes de terre": "the potatoes",
        "le chien dort": "the dog sleeps",
        "boîte [2] | R&D <s> ||| &amp; <unk>": "box [2] | R&D <s> ||| &amp; <unk>",
    }
    corpus = {"fr": list(pairs), "en": list(pairs.values())}
    model = dragoman.train(corpus, tmp_path / "model", pairs="fr-en", effort="fast")
    again = load(dragoman.export_moses(model, tmp_path / "export"), tmp_path / "again")
    texts = [*pairs, "le chien noir dort", "terre", "le zèbre mange 99 pommes"]
    source = model.engine().parts.source
    tokens = source.tokens(map(source.tokeniser.segment, texts))
    words = source.encode(tokens)
    keys = [
        " ".join("zèbre" if word == UNKNOWN else source.vocabulary.words()[word] for word in row)
        for row in words.lists()
    ]
    scores = [result.score for result in best(model, *texts, engine="phrase")]
    assert [result.score for result in best(again, *keys)] == pytest.approx(scores, abs=1e-3)
    for name in ("phrase-table.gz", "reordering-table.gz"):
        lines = rows(tmp_path / "export" / name)
        assert lines == sorted(lines)
        assert any(line.startswith("terre ||| potatoes |||") for line in lines)
