import re
from pathlib import Path

import pytest
from lxml import etree
from reference.documents import job, shouted

from dragoman import DragomanError, Progress
from dragoman.formats.documents.base import Job, Rendering
from dragoman.formats.documents.opening import open_document, read_document
from dragoman.formats.inputs import read_units
from dragoman.formats.units import Made
from dragoman.text.markup import tags_in, text_of

TOOLS = 'xmlns:sdl="http://sdl.com/FileTypes/SdlXliff/1.0" xmlns:mq="MQXliff"'


def one(*units, languages='source-language="en" target-language="de"'):
    start = f'<xliff xmlns="urn:oasis:names:tc:xliff:document:1.2" {TOOLS} version="1.2">'
    return (
        f'{start}<file original="a" datatype="html" {languages}><body>{"".join(units)}</body></file></xliff>'
    )


def two(*units):
    start = '<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0" version="2.0" srcLang="en" trgLang="de">'
    return f'{start}<file id="f">{"".join(units)}</file></xliff>'


def unit(source, rest="", about=""):
    return f'<trans-unit id="u" {about}><source>{source}</source>{rest}</trans-unit>'


def segment(source, rest="", about="", before=""):
    return f'<unit id="u">{before}<segment {about}><source>{source}</source>{rest}</segment></unit>'


def opened(text):
    return open_document(text.encode(), Path("a.xlf"))


def translated(text, change=shouted, **options):
    result = opened(text).translated(job(change, **options))
    return result.data.decode(), result.kept


def targets(text):
    found = etree.fromstring(text.encode()).iter("{*}target")
    return ["".join(target.itertext()) for target in found]


def backwards(content):
    return shouted(content)[::-1]


def made(tmp_path, text):
    (tmp_path / "a.xlf").write_text(text, "utf-8")
    return [unit.made for unit in read_units([tmp_path / "a.xlf"], None, Progress())]


def test_only_what_is_untranslated_is_translated():
    text, kept = translated(
        one(
            unit("a"),
            unit("b", "<target/>"),
            unit("c", '<target state="new">c</target>'),
            unit("d", "<target>mine</target><alt-trans><target>other</target></alt-trans>"),
            unit("e", "<target>e</target>"),
            unit("f", '<target state="new">draft</target>'),
            unit("g", about='translate="no"'),
            f'<group translate="no">{unit("h")}</group>',
            unit("i", about='mq:locked="locked"'),
        )
    )
    assert (targets(text), kept) == (["A", "B", "C", "mine", "other", "e", "draft"], 3)
    assert text.count('state="needs-review-translation" state-qualifier="mt-suggestion"') == 3


def test_a_file_of_copied_sources_is_untranslated():
    text, kept = translated(two(*(segment(word, f"<target>{word}</target>") for word in "ab")))
    assert (targets(text), kept) == (["A", "B"], 0)


def test_trados_segments_have_their_own_states(tmp_path):
    def marks(*texts):
        return " ".join(f'<mrk mtype="seg" mid="{at}">{text}</mrk>' for at, text in enumerate(texts))

    states = '<sdl:seg id="0" conf="Translated"/><sdl:seg id="1"/><sdl:seg id="2" locked="true"/>'
    rest = f"<seg-source>{marks(*'abc')}</seg-source><target>{marks('mine', '', '')}</target>"
    text, kept = translated(one(unit("a b c", f"{rest}<sdl:seg-defs>{states}</sdl:seg-defs>")))
    assert (targets(text), kept) == (["mine B "], 1)
    assert 'id="1" conf="Draft" origin="mt"' in text
    assert made(tmp_path, text) == [Made.BY_HAND, Made.BY_MACHINE]
    assert targets(translated(one(unit("a b", f"<seg-source>{marks(*'ab')}</seg-source>")))[0]) == ["A B"]


def test_codes_move_and_native_code_stays():
    bold = '<bpt id="1">&lt;b&gt;</bpt>{}<ept id="1">&lt;/b&gt;</ept>'
    name = '<mrk mtype="protected">Acme</mrk>'
    text, _ = translated(one(unit(f'{bold.format("go")} to <g id="2">the</g>{name}')), backwards)
    assert f'>{name}<g id="2">THE</g> TO {bold.format("GO")}</target>' in text


def test_variables_and_breaks_are_kept_tags():
    codes = '<ph id="1">%s</ph><x id="2" ctype="lb"/><x id="3" equiv-text="{{n}}"/><ph id="4">{\\b}</ph>'
    data = '<originalData><data id="d">{0}</data></originalData>'
    for text, expected in [
        (one(unit(f"a{codes}")), ["%s", "\n", "{{n}}"]),
        (
            two(segment('a<ph id="1" dataRef="d"/><ph id="2" type="fmt" subType="xlf:lb"/>', before=data)),
            ["{0}", "\n"],
        ),
    ]:
        [passage] = opened(text).passages()
        assert [text_of(tag.content) for tag in tags_in(passage.content) if tag.kept] == expected


@pytest.mark.parametrize(
    ("first", "second", "swapped"),
    [
        ('<ph id="1"/>', '<ph id="2"/>', True),
        ('<ph id="1" canReorder="firstNo"/>', '<ph id="2" canReorder="no"/>', False),
        ('<ec id="1" isolated="yes"/>', '<sc id="2" isolated="yes"/>', False),
    ],
)
def test_codes_that_may_not_be_reordered_are_not(first, second, swapped):
    text, _ = translated(two(segment(f"a{first}b{second}c")), backwards)
    assert ("<target>C{}B{}A".format(*(second, first) if swapped else (first, second))) in text
    assert ("<note " in text) != swapped


@pytest.mark.parametrize("text", [one(unit("a")), two(segment("a"))])
def test_flags_are_notes_and_our_untouched_output_is_made_again(text):
    flagging = Job("en", "de", lambda passages: [Rendering(["x\x01"], ["1 < 2"]) for _ in passages])
    first = opened(text).translated(flagging).data.decode()
    assert "1 &lt; 2</note>" in first
    again, kept = translated(first)
    assert (targets(again), kept) == (["A"], 0)
    assert "<note" not in again
    assert again.count("mt-") == first.count("mt-")


@pytest.mark.parametrize(
    ("text", "state"), [(one(unit("a b")), "needs-review-translation"), (two(segment("a b")), "initial")]
)
def test_an_edit_or_a_confirmation_shows_through_the_mark(tmp_path, text, state):
    text, _ = translated(text)
    assert made(tmp_path, text) == made(tmp_path, text.replace("A B", "A\n  B")) == [Made.BY_MACHINE]
    assert made(tmp_path, text.replace("a b<", "new source<").replace("A B", "old")) == [Made.BY_MACHINE]
    for edited in (text.replace("A B", "A C"), text.replace(state, "translated")):
        assert made(tmp_path, edited) == [Made.BY_HAND]
        assert translated(edited)[1] == 1


def test_retargeting_leaves_nothing_of_the_old_language():
    old = '<target xml:lang="de" state="final">alt</target>'
    rest = f'{old}<note annotates="target">alt</note><note>hint</note><alt-trans>{old}</alt-trans>'
    for text in (
        one(unit("a", rest, 'approved="yes"'), unit("b", old, 'translate="no"')),
        two(segment("a", old, 'state="final"', "<notes><note>hint</note></notes>")),
    ):
        text, kept = translated(text, target="pl", retarget=True)
        assert (targets(text), kept, opened(text).target) == (["A"], 0, "pl")
        assert "hint" in text
        assert not any(stale in text for stale in ("alt", '"de"', "final", "approved"))


def test_languages_are_declared():
    text = one(unit("a"), languages='source-language="EN_us"')
    assert (opened(text).source, opened(text).target) == ("en-US", None)
    assert opened(translated(text)[0]).target == "de"


@pytest.mark.parametrize(("text", "cause"), [("<tmx/>", "not XLIFF"), (one(unit("a"))[:-9], "cut short")])
def test_other_files_are_refused(text, cause):
    with pytest.raises(DragomanError, match=cause):
        opened(text)


def test_samples_keep_their_sources_and_come_back_as_they_went(data, tmp_path):
    for path in (data / "formats/xliff").iterdir():
        before = read_document(path).passages()
        (tmp_path / "a.xlf").write_bytes(read_document(path).translated(job(target="pl", retarget=True)).data)
        assert [p.content for p in read_document(tmp_path / "a.xlf").passages()] == [
            p.content for p in before
        ]
        units = list(read_units([tmp_path / "a.xlf"], None, Progress()))
        assert len(units) == len(before)
        assert all(len(set(unit.texts.values())) == 1 and unit.made is Made.BY_MACHINE for unit in units)


def with_confidence(text, confidence):
    def translate(passages):
        return [Rendering(shouted(own.content), [], confidence, ["A", "B", "A"]) for own in passages]

    return opened(text).translated(Job("en", "de", translate)).data.decode()


def test_confidence_is_that_of_a_candidate_beside_the_target():
    text = with_confidence(one(unit('a <g id="1">b</g>', "<note>hint</note><mq:extra/>")), 0.62)
    candidate = (
        '<alt-trans match-quality="62%" origin="dragoman"><target>A <g id="1">B</g></target></alt-trans>'
    )
    assert f"{candidate}<mq:extra/>" in text
    assert "doubtful words: A, B</note>" in text

    text = with_confidence(two(segment('a <pc id="s1">b</pc>')), 0.62)
    matches, notes, part = etree.fromstring(text.encode()).find(".//{*}unit")
    assert (part.get("id"), notes[0].text) == ("s2", "doubtful words: A, B")
    assert matches[0].attrib == {"ref": "#s2", "type": "mt", "origin": "dragoman", "matchQuality": "62"}


@pytest.mark.parametrize(
    "text",
    [
        one(
            unit(
                "a b",
                '<seg-source><mrk mtype="seg" mid="1">a</mrk> <mrk mtype="seg" mid="2">b</mrk></seg-source>',
            )
        ),
        two('<unit id="u"><segment><source>a</source></segment><segment><source>b</source></segment></unit>'),
    ],
)
def test_each_segment_has_one_candidate_however_often_it_is_translated(text, tmp_path):
    again = with_confidence(with_confidence(text, 0.1), 0.62)
    assert re.findall(r'uality="(\d+)', again) == ["62", "62"]
    assert made(tmp_path, again) == [Made.BY_MACHINE] * 2
    assert not any(name in with_confidence(again, None) for name in ("alt-trans", "matches"))
