import pytest

from dragoman.errors import DragomanError
from dragoman.formats.tmx import read_tmx
from dragoman.formats.units import Unit
from dragoman.progress import Progress


def tmx(*segments, prologue=""):
    units = "".join(
        f'<tu><tuv xml:lang="de"><seg>{segment}</seg></tuv><tuv lang="EN_gb"><seg>x</seg></tuv></tu>\n'
        for segment in segments
    )
    return f'{prologue}<tmx version="1.4"><header/><body>\n{units}</body></tmx>'


@pytest.fixture
def notes():
    return []


@pytest.fixture
def german(tmp_path, notes):
    def german(text, encoding="utf-8"):
        progress = Progress()
        progress.note = notes.append
        (path := tmp_path / "m.tmx").write_bytes(text.encode(encoding))
        return [unit.texts["de"] for unit in read_tmx(path, progress)]

    return german


@pytest.mark.parametrize(
    ("encoding", "declared"),
    [
        ("utf-8", "UTF-16"),
        ("utf-8-sig", "UTF-8"),
        ("utf-16", "UTF-8"),
        ("utf-16-be", "UTF-16"),
        ("cp1252", "windows-1252"),
    ],
)
def test_encodings(german, encoding, declared):
    prologue = f'<?xml version="1.0" encoding="{declared}"?>'
    assert german(tmx("„Tür“ &#x221A;2", prologue=prologue), encoding) == ["„Tür“ √2"]


@pytest.mark.parametrize(
    ("segment", "words"),
    [
        ('Press <bpt i="1">&lt;b></bpt>Go<ept i="1">&lt;/b></ept>.', "Press Go."),
        ("a <hi>b <ph>code<sub>alt</sub></ph> c</hi><ut>code</ut>", "a b c"),
        ("one<ph>&lt;br/></ph>two", "one two"),
        ("Sa<ph>&amp;</ph>ve<!-- note --> <![CDATA[<it>]]>", "Save <it>"),
    ],
)
def test_native_code_never_becomes_words(german, segment, words):
    assert german(tmx(segment)) == [words]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("character", ["&#x1F;", "&#0;", "\x0b", "&#xD800;", "\uffff"])
def test_a_forbidden_character_is_repaired_and_named(german, notes, character, encoding):
    assert german(tmx(*["a"] * 2000, f"b{character}c", "d"), encoding)[1999:] == ["a", "b c", "d"]
    assert len(notes) == 1
    assert "m.tmx, line 2002: " in notes[0]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (tmx("a", "b")[:-40], "line 3: the XML is broken"),
        (tmx("a", "R&D", "c"), "line 3: the XML is broken"),
        (tmx("a", "b&nbsp;", *["c"] * 2000), "line 3: the XML is broken"),
        (tmx("a", "<b>", "c"), "line 3: the XML is broken"),
        (tmx("a") + "\n" + tmx("b"), "line 4: the XML is broken"),
        (tmx("a", "Tür"), "line 3: the text is not valid utf-8"),
        (tmx("a").replace("EN_gb", "english"), "line 2: 'english' is not a language"),
        ("<xliff/>", "not TMX"),
        ("", "the XML is broken"),
    ],
    ids=range(9),
)
def test_a_broken_file_is_refused_with_its_line(german, text, message):
    with pytest.raises(DragomanError, match=message):
        german(text, "latin-1")


def test_entities_are_not_resolved(german, tmp_path):
    (other := tmp_path / "other.txt").write_text("elsewhere")
    prologue = f'<!DOCTYPE tmx SYSTEM "tmx14.dtd" [<!ENTITY other SYSTEM "{other.as_uri()}">]>'
    assert german(tmx("a &other; caf&eacute;", prologue=prologue)) == ["a &other; café"]


def test_a_namespace_is_accepted(german):
    assert german(tmx("a<ph>b</ph>").replace("<tmx", '<tmx xmlns="http://www.lisa.org/tmx14"')) == ["a"]


def test_samples(data):
    units = {path.stem: list(read_tmx(path, Progress())) for path in (data / "formats/tmx").glob("*.tmx")}
    [unit] = units["ImportTest2C"]
    texts = {"en-US": "Click to start.", "fr": "Cliquez pour commencer.", "en-GB": "Click to start."}
    assert unit == Unit(texts, "ImportTest2C.tmx", unit.line, "2002-05-23T09:12:00Z", "tu001")
    assert units["ImportTest1G"][0].texts["en-US"] == "à=agrave, é=eacute, æ=aelig"
    assert units["test-level1"][1].texts == {"en": "lang1z", "en-US": "lang1", "be": "tr1"}
    assert units["test-multiple-tuv"][0].texts["fr-CA"] == "fr_CA Bonjour le monde\xa0!"
    assert [unit.texts["en"] for unit in units["test-level2"]] == [
        "entuv",
        "First part end.",
        "2 zz xx",
        "3 xx",
    ]
