import csv
import json
import shutil
import subprocess
import sys

import docx
import pytest

import dragoman

XLIFF = """<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2">
<file original="a" datatype="plaintext" source-language="en" target-language="de"><body>
<trans-unit id="1"><source>Please bring your <g id="7">passport</g>.</source></trans-unit>
<trans-unit id="2"><source>Thank you.</source><target>Vielen Dank!</target></trans-unit>
</body></file></xliff>"""


def run(folder, *arguments):
    command = [sys.executable, "-m", "dragoman", "translate", *map(str, arguments)]
    return subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8")


def letter(path):
    document = docx.Document()
    paragraph = document.add_paragraph("Please bring your ")
    paragraph.add_run("pass").bold = True
    paragraph.add_run("port").bold = True
    paragraph.add_run(". The zorglub is closed on Monday.")
    document.sections[0].header.paragraphs[0].text = "Please bring your passport."
    document.save(path)


def test_a_word_file_is_written_beside_its_source_with_a_report(town_hall, tmp_path):
    letter(tmp_path / "letter.en.docx")
    (tmp_path / "terms.csv").write_text("Terms\n\nEnglish;French\npassport;livret\n", "utf-16")
    arguments = town_hall.path, "letter.en.docx", "--from", "en", "--to", "fr", "--glossary", "terms.csv"
    arguments += "--engine", "phrase"
    done = run(tmp_path, *arguments, "--report", "checks.csv")
    assert "Translated 3 segment(s) into letter.fr.docx" in done.stderr
    assert "Terms: 2 of 2 honoured" in done.stderr
    result = docx.Document(tmp_path / "letter.fr.docx")
    assert [own.text for own in result.paragraphs[0].runs if own.bold] == ["livret"]
    assert "livret" in result.sections[0].header.paragraphs[0].text
    rows = list(csv.DictReader((tmp_path / "checks.csv").read_text("utf-8-sig").splitlines()))
    assert [(row["check"], row["detail"]) for row in rows] == [("untranslated", "zorglub")]
    again = run(tmp_path, *arguments)
    assert again.returncode == 2
    assert "is there already" in again.stderr


def test_a_bilingual_file_names_its_languages_and_keeps_its_translations(town_hall, tmp_path):
    (tmp_path / "a.xlf").write_text(XLIFF)
    report = town_hall.translate_file(tmp_path / "a.xlf")
    text = (tmp_path / "a.de.xlf").read_text()
    assert (report.totals()["segments"], report.totals()["kept"]) == (1, 1)
    assert '<g id="7">Reisepass</g>' in text
    assert "Vielen Dank!" in text
    with pytest.raises(dragoman.DragomanError, match="in de, not fr; give --retarget"):
        town_hall.translate_file(tmp_path / "a.xlf", target="fr")
    town_hall.translate_file(tmp_path / "a.xlf", target="fr", retarget=True)
    text = (tmp_path / "a.fr.xlf").read_text()
    assert 'target-language="fr"' in text
    assert "Vielen Dank" not in text
    with pytest.raises(dragoman.DragomanError, match="its source language is en, not fr"):
        town_hall.translate_file(tmp_path / "a.xlf", tmp_path / "b.xlf", "fr")


def test_a_folder_goes_on_past_a_broken_file(town_hall, tmp_path):
    (tmp_path / "in/deep").mkdir(parents=True)
    letter(tmp_path / "in/deep/a.docx")
    (tmp_path / "in/broken.docx").write_bytes(b"PK")
    (tmp_path / "in/logo.png").write_bytes(b"")
    (tmp_path / "in/b.json").write_text('{"a": "Please bring {what}."}')
    for _ in range(2):
        done = run(tmp_path, town_hall.path, "in", "--from", "en", "--to", "fr", "-o", "in/fr", "--json")
        assert done.returncode == 2
        assert "1 of 3 files could not be translated" in done.stderr
        assert [bool(file["error"]) for file in json.loads(done.stdout)["files"]] == [False, True, False]
    assert "{what}" in json.loads((tmp_path / "in/fr/b.json").read_text())["a"]
    assert (tmp_path / "in/fr/deep/a.docx").exists()


@pytest.mark.parametrize(
    ("path", "output", "cause"),
    [
        ("in/a.docx", "in/a.docx", "overwrite the input"),
        ("in/a.docx", "in", "overwrite the input"),
        ("in", "in", "overwrite the input"),
        ("in/a.docx", "a.html", "keeps its format"),
        ("in/a.odt", "b.odt", "save it as DOCX"),
    ],
)
def test_wrong_destinations_are_refused(town_hall, tmp_path, path, output, cause):
    (tmp_path / "in").mkdir()
    letter(tmp_path / "in/a.docx")
    before = shutil.copy(tmp_path / "in/a.docx", tmp_path / "in/a.odt").read_bytes()
    with pytest.raises(dragoman.DragomanError, match=cause):
        town_hall.translate_file(tmp_path / path, tmp_path / output, "en", "fr")
    assert (tmp_path / "in/a.docx").read_bytes() == before


def test_plain_text_keeps_its_lines_and_spaces(town_hall, tmp_path):
    first, second = "write to desk@office", "Please bring your passport."
    (tmp_path / "a.txt").write_bytes(f"  {first}\r\n{second}  {second}\t{second}\r\n\r\n".encode())
    town_hall.translate_file(tmp_path / "a.txt", None, "en", "fr")
    one, two = town_hall.translate([first, second], "en", "fr")
    assert (tmp_path / "a.fr.txt").read_bytes().decode() == f"  {one}\r\n{two}  {two}\t{two}\r\n\r\n"


def test_placeholders_cross_pivots_and_votes(town_hall):
    codes = ["%2$d", "{owner}", "{{box.name}}", "[X7X]", r"C:\1\new", "🙂"]
    text = "Envoyez {} fichiers à {} dans {} {} {} {}".format(*codes)
    for engine in ("phrase", "phrase,ngram,word"):
        result = town_hall.translate(text, "fr", "de", engine=engine, glossary={"fichiers": "Dateien"})
        assert [result.count(code) for code in [*codes, "Dateien"]] == [1] * 7


def test_a_document_without_text_says_so_and_a_huge_segment_is_refused(town_hall, tmp_path, notes):
    docx.Document().save(tmp_path / "a.docx")
    town_hall.translate_file(tmp_path / "a.docx", None, "en", "fr", progress=notes)
    assert notes.having("nothing was translated")
    (tmp_path / "a.txt").write_text("word " * 50_000)
    with pytest.raises(dragoman.DragomanError, match="line 1: a segment may have at most 200,000"):
        town_hall.translate_file(tmp_path / "a.txt", None, "en", "fr")
    assert not (tmp_path / "a.fr.txt").exists()


def test_every_sample_goes_through_a_real_engine(town_hall, data, tmp_path):
    for path in sorted(data.glob("formats/*/*")):
        if path.parent.name in ("docx", "html", "json", "po", "srt", "xliff"):
            (report,) = town_hall.translate_file(path, tmp_path, "en", "fr", retarget=True).files
            assert report.segments + report.kept, path
            town_hall.translate_file(report.output, tmp_path / f"again{path.suffix}", "en", "fr")


UNDECLARED = {
    "a.po": 'msgid "Open"\nmsgstr "{}"\n\nmsgid "Thank you."\nmsgstr ""\n',
    "a.xlf": XLIFF.replace(' target-language="de"', "").replace("Vielen Dank!", "{}"),
}


@pytest.mark.parametrize("name", UNDECLARED)
def test_translations_in_an_undeclared_language_are_not_relabelled(town_hall, tmp_path, notes, name):
    german = "Bitte öffnen Sie die Datei und speichern Sie sie dann unter einem anderen Namen."
    (path := tmp_path / name).write_text(UNDECLARED[name].format(german), "utf-8")
    with pytest.raises(dragoman.DragomanError, match="read as de, not fr; give --retarget"):
        town_hall.translate_file(path, None, "en", "fr")
    assert town_hall.translate_file(path, None, "en", "de", progress=notes).totals()["kept"] == 1
    assert notes.having("taken to be in de")
    assert town_hall.translate_file(path, None, "en", "fr", retarget=True).totals()["kept"] == 0
