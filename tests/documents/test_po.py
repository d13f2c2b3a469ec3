import shutil
import subprocess
from pathlib import Path

import polib
import pytest
from reference.documents import job, same

from dragoman import DragomanError, Progress
from dragoman.formats.documents.base import Job, Rendering
from dragoman.formats.documents.opening import open_document, read_document
from dragoman.formats.inputs import read_units
from dragoman.formats.units import Made
from dragoman.text.markup import text_of

TEMPLATE = """#, fuzzy
msgid ""
msgstr ""
"Content-Type: text/plain; charset=CHARSET\\n"
"Plural-Forms: nplurals=INTEGER; plural=EXPRESSION;\\n"
"""
GERMAN = 'msgid ""\nmsgstr "Language: de\\nContent-Type: text/plain; charset=ISO-8859-1\\n"\n'


def entry(source, target="", comments=""):
    return f'\n{comments}msgid "{source}"\nmsgstr "{target}"\n'


def plural(one, many, flag="c-format", forms=("", "")):
    written = "".join(f'msgstr[{at}] "{form}"\n' for at, form in enumerate(forms))
    return f'\n#, {flag}\nmsgid "{one}"\nmsgid_plural "{many}"\n{written}'


def marked(content):
    return ["ß ", *content]


def translated(text, change=marked, encoding="utf-8", **options):
    return open_document(text.encode(encoding), Path("a.po")).translated(job(change, **options))


def entries(result, encoding="utf-8"):
    return polib.pofile(result.data.decode(encoding))


def faults(data):
    if not shutil.which("msgfmt"):
        pytest.skip("needs msgfmt")
    run = subprocess.run(["msgfmt", "-c", "--use-fuzzy", "-o", "-", "-"], input=data, capture_output=True)
    return run.stderr.decode(errors="replace") if run.returncode else ""


@pytest.mark.parametrize(
    ("target", "one", "forms"),
    [
        ("pl", "%d seat", ["%d seat", "%d seats", "%d seats"]),
        ("ja", "%d seat", ["%d seats"]),
        ("de", "a seat", ["a seat", "%d seats"]),
        ("ru", "a seat", ["%d seats"] * 3),
        ("qaa-x-river", "%d seat", ["%d seat", "%d seats"]),
    ],
)
def test_plurals_get_the_forms_of_the_target(target, one, forms):
    text = TEMPLATE + plural(one, "%d seats") + plural("a desk", "%d desks", "python-format")
    found, _ = entries(result := translated(text, same, target=target))
    assert (list(found.msgstr_plural.values()), found.flags) == (forms, ["fuzzy", "c-format"])
    assert not faults(result.data)


def test_what_is_translated_stays_byte_for_byte():
    theirs = entry("a\u2028\\033", "b", "#comment\n#: z.c:2   a.c:1\n") + entry("c", "guess", "#, fuzzy\n")
    obsolete = '\n#, fuzzy\n#~| msgid "o"\n#~ msgid "old"\n#~ msgstr "alt"\n'
    text = (TEMPLATE + theirs + obsolete + entry("new", comments="#. hint\n") + obsolete).replace(
        "\n", "\r\n"
    )
    result = translated(text)
    assert result.kept == 2
    assert (theirs + obsolete).replace("\n", "\r\n") in result.data.decode()
    assert result.data.endswith(
        f'#. hint\n#, fuzzy\nmsgid "new"\nmsgstr "ß new"\n{obsolete}'.replace("\n", "\r\n").encode()
    )


@pytest.mark.parametrize(
    ("source", "read", "translation", "written"),
    [
        ("&File", "File", "Datei", "&Datei"),
        ("E_xit", "Exit", "Text", "Te_xt"),
        ("Save &As %s", "Save As %s", "%s sichern als", "%s sichern &als"),
        ("_Open…", "Open…", "開く…", "開く(_O)…"),
        ("R&D &amp; file_name {a_b}", "R&D &amp; file_name {a_b}", "x", "x"),
        ("\\n  Go:\\n", "Go:", "Los:", "\n  Los:\n"),
    ],
)
def test_marks_and_ends_are_put_back(source, read, translation, written):
    [passage] = open_document(entry(source).encode(), Path("a.po")).passages()
    assert text_of(passage.content) == read
    assert entries(translated(entry(source), lambda _: [translation]))[0].msgstr == written


def test_no_translation_breaks_its_format_string():
    text = entry("%s of %*d", comments="#, c-format\n") + entry("%s", "stale %d", "#, fuzzy, c-format\n")
    good, bad = translated(text), translated(text, lambda content: content[::-1])
    assert [found.msgstr for found in entries(good)] == ["ß %s of %*d", "ß %s"]
    assert "stale %d" in entries(good)[1].tcomment
    assert not entries(bad)[0].msgstr
    assert not faults(good.data) + faults(bad.data)


@pytest.mark.parametrize(("word", "encoding"), [("ä", "iso-8859-1"), ("€", "utf-8")])
def test_a_legacy_charset_stays_while_it_can(word, encoding):
    result = translated(GERMAN + entry("door", "Tür") + entry("a"), lambda _: [word], "latin-1")
    assert [found.msgstr for found in entries(result, encoding)] == ["Tür", word]
    assert f"charset={encoding.upper()}".encode() in result.data
    assert not faults(result.data)


def test_retargeting_leaves_nothing_of_the_old_language():
    old = plural("%d a", "%d b", forms=["%d alt"] * 2) + entry("...", "alt", "# alt\n#. hint\n")
    result = translated(f'{GERMAN}{old}\n# alt\n#~ msgid "x"\n#~ msgstr "alt"\n', target="pl", retarget=True)
    found = entries(result, "latin-1")
    assert (result.kept, found.metadata["Language"], len(found[0].msgstr_plural)) == (0, "pl", 3)
    assert b"alt" not in result.data
    assert b"hint" in result.data
    assert not faults(result.data)


def test_translations_of_no_stated_language_have_that_of_their_folder():
    path = Path("de/LC_MESSAGES/app.po")
    assert open_document(entry("door", "Tor").encode(), path).target == "de"
    assert open_document(entry("door").encode(), path).target is None


def test_an_edit_or_a_confirmation_shows_through_the_mark(tmp_path):
    def made(text):
        (tmp_path / "a.po").write_text(text, "utf-8")
        return [unit.made for unit in read_units([tmp_path], None, Progress())]

    flagging = Job("en", "de", lambda passages: [Rendering(["Tor"], ["odd\nlength"]) for _ in passages])
    text = open_document(entry("door").encode(), Path("a.po")).translated(flagging).data.decode()
    assert "# dragoman: odd length\n" in text
    assert made(text) == made(text.replace("Tor", "Tür").replace("door", "doors")) == [Made.BY_MACHINE]
    assert made(text.replace("Tor", "Tür")) == made(text.replace("#, fuzzy\n", "")) == [Made.BY_HAND]
    assert [(found.msgstr, found.tcomment.count("\n")) for found in entries(translated(text))] == [
        ("ß door", 0)
    ]
    assert translated(text.replace("Tor", "Tür")).kept == 1


@pytest.mark.parametrize(("text", "line"), [("hello", 1), (entry("a") + '\nmsgid "b"\nmsgstr "c', 6)])
def test_a_broken_file_is_refused_with_its_line(text, line):
    with pytest.raises(DragomanError, match=f"line {line}: this is not PO"):
        translated(text)


@pytest.mark.parametrize(("name", "target"), [("af-pootle.po", "af"), ("file-POFilter-be.po", "be")])
def test_samples_compile(data, name, target):
    path = data / "formats/po" / name
    for options in ({"target": target}, {"target": "ar", "retarget": True}):
        assert not faults(read_document(path).translated(job(marked, **options)).data)
