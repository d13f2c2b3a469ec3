from pathlib import Path

import pytest
from reference.documents import job, shouted

from dragoman.errors import DragomanError
from dragoman.formats.documents.opening import open_document
from dragoman.text.markup import text_of

TIMES = "00:00:01,000 --> 00:00:02,000"


def subtitles(*cues, ending="\n"):
    text = "".join(f"{n}\n{TIMES}\n{cue}\n\n" for n, cue in enumerate(cues, 1))
    return text.replace("\n", ending).encode()


def translate(data, change=shouted):
    return open_document(data, Path("a.srt")).translated(job(change)).data


def texts(data):
    return [text_of(passage.content) for passage in open_document(data, Path("a.srt")).passages()]


@pytest.mark.parametrize(
    ("cue", "expected"),
    [
        ("We left\nat noon.", ["We left at noon."]),
        ("Ask Mr.\nSmith.", ["Ask Mr. Smith."]),
        ("Stop!\nIt is late.", ["Stop!", "It is late."]),
        ("<i>- Who\nis it\n- Me</i>", ["Who is it", "Me"]),
        ("[door slams]\nwho is it", ["[door slams]", "who is it"]),
        ('<font color="red">tea</font>\n<font color="blue">milk</font>', ["tea", "milk"]),
        ("{\\an8}♪ la la ♪", ["la la"]),
        ("私たちは正午に\n出発しました", ["私たちは正午に出発しました"]),
        ("Room\n12", ["Room 12"]),
    ],
)
def test_what_is_translated_together(cue, expected):
    assert texts(subtitles(cue, "and so on")) == [*expected, "and so on"]


@pytest.mark.parametrize(
    ("cue", "translation", "expected"),
    [
        ("a\nb", "Wir gingen, als es Mittag war", "Wir gingen,\nals es Mittag war"),
        ("a\nb\nc", "eins zwei drei", "eins\nzwei\ndrei"),
        ("a\nb", "Ja", "Ja"),
        ("a\nb", "Quoi donc ?", "Quoi\ndonc ?"),
        ("a\nb", "我们中午出发", "我们中\n午出发"),
        ("<i>a</i>\n<i>b</i>", "eins zwei", "<i>eins</i>\n<i>zwei</i>"),
        ("{\\an8}<i>- a\nb</i>", "eins zwei", "{\\an8}<i>- eins\nzwei</i>"),
        ("tea", "", "tea"),
    ],
)
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r\r\n"])
def test_a_translation_is_wrapped_again(cue, translation, expected, ending):
    assert translate(subtitles(cue, ending=ending), lambda _: [translation]) == subtitles(
        expected, ending=ending
    )


def test_no_line_breaks_within_a_tag():
    cue = 'a <font face="Times New Roman">b</font>\ncd'
    assert translate(subtitles(cue)) == subtitles('A <font face="Times New Roman">B</font>\nCD')


def test_the_samples(data):
    for path in (data / "formats/srt").iterdir():
        source = path.read_bytes()
        text = source.decode("utf-16").join(["\ufeff", ""]) if "utf-16" in path.name else source.decode()
        assert translate(source, lambda content: content).decode() == text
        output = translate(source).decode()
        assert output != text
        assert output.count("\n") == text.count("\n")
        assert "".join(output.lower().split()) == "".join(text.lower().split())


@pytest.mark.parametrize(
    ("data", "message"), [(b"tea\n", "line 1: no subtitles"), (subtitles("a\n" * 101), "at most 100 lines")]
)
def test_what_is_refused(data, message):
    with pytest.raises(DragomanError, match=message):
        texts(data)
