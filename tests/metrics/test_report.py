import json
import re

import pytest

import dragoman
from dragoman.metrics.differences import Verdict

MOVED, ABSENT = Verdict.MOVED, Verdict.ABSENT


def report(systems, references, target=None, source=None):
    html = dragoman.draw_comparison(dragoman.compare(systems, references, target=target), source)
    return html, json.loads(re.search('id="data">(.*?)</script>', html)[1])


def marked(text, marks):
    return [(marks[at], text[marks[at + 1] : marks[at + 2]]) for at in range(0, len(marks), 3)]


@pytest.mark.parametrize(
    ("hypothesis", "reference", "target", "spare", "lacking"),
    [
        ("we left very early.", "we left at noon.", None, [(ABSENT, "very early")], [(ABSENT, "at noon")]),
        ("now we must go", "we must go now", None, [(MOVED, "now")], [(MOVED, "now")]),
        (
            "a cat purrs on",
            "the big old cat",
            None,
            [(ABSENT, "a"), (ABSENT, "purrs on")],
            [(ABSENT, "the big old")],
        ),
        ("the the cat", "the cat", None, [(ABSENT, "the")], []),
        ("😀 请签字。", "😀 请签名。", "zh", [(ABSENT, "字")], [(ABSENT, "名")]),
        ("\u202eשלום לך", "\u202eשלום עולם", "he", [(ABSENT, "לך")], [(ABSENT, "עולם")]),
        ("", "go", None, [], [(ABSENT, "go")]),
        ("", "", None, [], []),
    ],
)
def test_differences_are_marked_on_both_sides(hypothesis, reference, target, spare, lacking):
    (line,) = report({"one": [hypothesis]}, [reference], target)[1]["lines"]
    (translation,) = line["translations"]
    assert marked(translation["text"], translation["marks"]) == spare
    assert marked(line["references"][0], translation["lacks"]) == lacking


def test_systems_that_agree_share_a_row_marked_against_its_nearest_reference():
    first, second = [f"line {n} is here" for n in range(450)], [f"this is number {n}" for n in range(450)]
    _, data = report({"runs/a": second, "runs/new/b": first, "runs/c": second}, [first, second])
    assert data["systems"] == ["a", "new/b", "c"]
    line = data["lines"][-1]
    assert line["choices"] == [0, 1, 0]
    assert [(own["text"], own["reference"], own["marks"], own["scores"]) for own in line["translations"]] == [
        (second[-1], 1, [], [100, 100]),
        (first[-1], 0, [], [100, 100]),
    ]


def test_users_text_is_never_markup():
    text = "</script><!--<img src=x>"
    html, data = report({text: [text], "other": ["\ud800"]}, [text], source=[text])
    assert b"<img" not in html.encode()
    assert "<!--" not in html
    assert data["source"] == data["lines"][0]["references"] == [text]


def test_a_source_of_another_length_is_refused():
    with pytest.raises(dragoman.DragomanError, match="2 source lines but 1 references"):
        report({"one": ["a"]}, ["a"], source=["a", "b"])
