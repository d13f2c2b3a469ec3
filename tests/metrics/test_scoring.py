from random import Random

import pytest
import sacrebleu
from hypothesis import given
from hypothesis import strategies as st

import dragoman
from dragoman.formats.files import read_lines

EVERY_METRIC = "bleu", "chrf", "ter", "wer", "prf"


def oracle(hypotheses, references, tokeniser="13a"):
    bleu = sacrebleu.corpus_bleu(hypotheses, references, tokenize=tokeniser).score
    return pytest.approx(
        {"bleu": bleu, "chrf": sacrebleu.corpus_chrf(hypotheses, references).score}, abs=1e-6
    )


lines = st.lists(st.sampled_from(["a", "b", "cd", "e.", ",", "é"]), max_size=9).map(" ".join)


@given(st.lists(st.tuples(lines, lines, lines), min_size=1, max_size=5), st.integers(1, 2))
def test_scores_are_sacrebleu_s(rows, count):
    hypotheses, *references = map(list, zip(*rows, strict=True))
    assert dragoman.score(hypotheses, references[:count]) == oracle(hypotheses, references[:count])


@pytest.mark.parametrize(("pair", "tokeniser"), [("de-en", "13a"), ("en-zh", "zh")])
def test_real_systems_score_as_in_sacrebleu(data, pair, tokeniser):
    folder = data / "syscomb" / f"wmt22-{pair}"
    hypotheses = read_lines(min((folder / "systems").iterdir()))[:500]
    references = [read_lines(path)[:500] for path in sorted(folder.glob("ref*"))]
    assert dragoman.score(hypotheses, references, target=pair[3:]) == oracle(
        hypotheses, references, tokeniser
    )


def test_transposed_references_are_refused():
    with pytest.raises(dragoman.DragomanError, match="2 hypotheses but 1 references"):
        dragoman.score(["we left at noon today", "x"], [["we left at noon today"], ["it rained"]])


def test_perfect_short_lines_score_as_in_sacrebleu_with_a_note(notes):
    assert dragoman.score(["Save file"], ["Save file"], progress=notes) == {"bleu": 0, "chrf": 100}
    assert oracle(["Save file"], [["Save file"]]) == {"bleu": 0, "chrf": 100}
    assert notes.having("use chrF")


@pytest.mark.parametrize(
    ("line", "metric", "target", "note"),
    [
        ("the form is signed", "bleu,ter", None, None),
        ("양식에 서명을 하고 제출하십시오", "bleu,ter", None, None),
        ("请 在 表格 上 签名 。", "bleu,ter", None, None),
        ("请在表格上签名。", "bleu,wer", "zh", None),
        ("请在表格上签名。", "chrf", None, None),
        ("请在表格上签名。", "wer", None, "--to zh"),
        ("请在表格上签名。", "ter", "zh", "use WER or chrF"),
        (" ", "chrf", None, "empty on 1 of 1 lines"),
    ],
)
def test_notes_come_only_where_a_score_misleads(notes, line, metric, target, note):
    dragoman.score([line], [line], metric, target, progress=notes)
    assert [note in message for message in notes.messages] == ([True] if note else [])


@given(st.lists(st.tuples(lines, lines, lines, lines), min_size=1, max_size=4))
def test_sentence_scores_are_sacrebleu_s(rows):
    one, other, *references = zip(*rows, strict=True)
    found = dragoman.compare({"one": one, "other": other}, references, "bleu,chrf,ter").sentence_scores()
    for column, by_metric in enumerate(found.values()):
        for metric, scores in by_metric.items():
            measure = getattr(sacrebleu, f"sentence_{metric}")
            assert scores == pytest.approx([measure(row[column], row[2:]).score for row in rows])


def test_word_figures_count_bleu_s_words_against_the_best_reference():
    references = [["nothing alike at all here now"], ["the cat sat down."]]
    assert dragoman.score(["sat, the the cat"], references, ["wer", "prf"]) == pytest.approx(
        {"wer": 100 * 5 / 5.5, "precision": 60, "recall": 60, "f": 60}
    )
    assert dragoman.score(["请签名"], ["请签个名吧"], ["wer", "prf"], "zh") == pytest.approx(
        {"wer": 40, "precision": 100, "recall": 60, "f": 75}
    )


@pytest.mark.parametrize(
    ("hypothesis", "reference", "errors"), [("", "", 0), ("a b", "", 100), ("", "a b", 100)]
)
def test_empty_lines_have_scores(hypothesis, reference, errors):
    nothing = dict.fromkeys(["bleu", "chrf", "precision", "recall", "f"], 0)
    assert dragoman.score([hypothesis], [reference], EVERY_METRIC) == nothing | {"ter": errors, "wer": errors}


def test_scores_depend_neither_on_threads_nor_on_the_other_systems():
    random = Random(0)
    one, other, reference = (
        [" ".join(random.choices("abcdef", k=20)) for _ in range(4000)] for _ in range(3)
    )
    other[::3] = one[::3]
    together = dragoman.compare({"one": one, "other": other}, reference, EVERY_METRIC, threads=3)
    alone = dragoman.compare({"other": other}, reference, EVERY_METRIC, threads=1)
    asked = {"confidence": True, "sentences": True}
    assert together.as_dict(**asked)["other"] == alone.as_dict(**asked)["other"]


def test_signatures_are_sacrebleu_s_but_for_the_version():
    references = [["请签名"], ["签名"]]
    found = dragoman.compare({"one": ["签"]}, references, "bleu,chrf,ter", "zh").signatures()
    scorers = sacrebleu.BLEU(tokenize="zh"), sacrebleu.CHRF(), sacrebleu.TER()
    for signature, scorer in zip(found.values(), scorers, strict=True):
        scorer.corpus_score(["签"], references)
        assert signature.startswith(str(scorer.get_signature()).replace(sacrebleu.__version__, "dragoman-"))


@pytest.mark.parametrize(
    ("systems", "references", "message"),
    [
        ({"old": ["a"], "new": ["a", "b"]}, ["a"], "new: 2 hypotheses but 1 references"),
        ([["a"]], ["a"], "by name"),
        ({"old": "a"}, ["a"], "not one string"),
        ({"old": ["a"]}, "a", "not one string"),
        ({"old": [None]}, ["a"], "a line of old is not a string"),
        ({"old": ["a"]}, [None], "a line of the references is not a string"),
        ({"old": []}, [], "nothing to score"),
    ],
)
def test_input_of_the_wrong_shape_is_refused(systems, references, message):
    with pytest.raises(dragoman.DragomanError, match=message):
        dragoman.compare(systems, references)
