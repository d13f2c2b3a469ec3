"""Training on translated documents."""

import json
from pathlib import Path

import pytest

import dragoman
from dragoman import DragomanError, Progress
from dragoman.formats.inputs import read_units
from dragoman.formats.units import Made
from dragoman.model.sources import open_source

EXAMPLE = Path(__file__).parents[2] / "examples" / "town-hall.tmx"
ROWS = [
    unit.texts
    for unit in read_units([EXAMPLE], None, Progress())
    if all(text.endswith(".") and ". " not in text for text in unit.texts.values())
]


def write(folder, name, language, rows=ROWS[:40]):
    """Each language has paragraphs of another length, so that no two files match line for line."""
    size = {"en": 2, "de": 3, "fr": 4}[language]
    lines = [" ".join(row[language] for row in rows[at : at + size]) for at in range(0, len(rows), size)]
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(f"<p>{line}</p>" if "htm" in name else f"{line}\n" for line in lines), "utf-8")
    return path


def units(inputs, progress=None):
    return list(open_source(inputs, [], progress or Progress()).units)


def right(found):
    return sum(any(unit.texts.items() <= row.items() for row in ROWS) for unit in found)


@pytest.mark.parametrize(
    ("english", "german"),
    [
        ("report.en.txt", "report.de.txt"),
        ("How to_EN.html", "how-to_DE.html"),
        ("report (English).txt", "report (Deutsch).html"),
        ("EN report v2.txt", "DE report v2.txt"),
        ("en/a/report.html", "de/a/report.html"),
        ("English/report_en.txt", "German/report_de.txt"),
        ("report.html", "report_deu.html"),
        ("original/report.txt", "translated/report.txt"),
        ("hr/report.html", "it/report.html"),
    ],
)
def test_files_pair_as_people_name_them(tmp_path, notes, english, german):
    write(tmp_path, english, "en"), write(tmp_path, german, "de")
    write(tmp_path, "minutes.html", "en", ROWS[40:60])
    found = units(tmp_path, notes)
    assert right(found) == len(found) >= 34
    assert {unit.made for unit in found} == {Made.BY_ALIGNMENT}
    assert notes.having("en-de: aligned 1 pair(s) of documents; kept")
    assert notes.having("1 document(s) have no partner")[0].endswith(": minutes.html")
    assert not notes.having("by their content")


def test_files_with_unlike_names_pair_by_their_content(tmp_path, notes):
    write(tmp_path, "annual report.html", "en"), write(tmp_path, "Jahresbericht.html", "de")
    assert right(units(tmp_path, notes)) >= 34
    assert notes.having("paired 1 document(s) by their content")


def test_three_languages_make_one_unit_and_documents_may_be_named(tmp_path):
    paths = [write(tmp_path, f"a_{language}.html", language) for language in ("en", "de", "fr")]
    found = units(paths)
    assert right([unit for unit in found if len(unit.texts) == 3]) >= 28
    with pytest.raises(DragomanError, match="no partner in another language"):
        units(paths[0])


def test_files_that_are_named_alike_but_share_little_are_left_out(tmp_path, notes):
    write(tmp_path, "a.en.html", "en"), write(tmp_path, "a.de.html", "de")
    write(tmp_path, "b.en.html", "en", ROWS[40:80]), write(tmp_path, "b.de.html", "de", ROWS[80:120])
    assert {unit.origin for unit in units(tmp_path, notes)} == {"a.en.html"}
    assert notes.having("left out 1 pair(s) that do not read as translations: b.en.html and b.de.html")


def test_one_language_under_two_names_is_no_pair(tmp_path, notes):
    write(tmp_path, "a_en.html", "en"), write(tmp_path, "a_de.html", "en")
    assert not units(tmp_path, notes)
    assert notes.having("2 document(s) have no partner")


def test_machine_translations_and_unreadable_files_are_skipped(tmp_path, notes):
    from reference.documents import job

    from dragoman.formats.documents.opening import read_document

    original = write(tmp_path, "a.en.html", "en")
    (tmp_path / "a.de.html").write_bytes(read_document(original).translated(job()).data)
    (tmp_path / "b.docx").write_text("not a document")
    assert not units(tmp_path, notes)
    assert notes.having("skipped 1 document(s) marked as machine translation: a.de.html")
    assert notes.having("b.docx")


def test_messages_pair_by_key(tmp_path):
    files = {
        "en": {"a": "Open", "b": {"c": "Close"}, "d": "New"},
        "pt_BR": {"b": {"c": "Fechar"}, "a": "Abrir"},
    }
    for language, messages in files.items():
        (tmp_path / f"{language}.json").write_text(json.dumps(messages))
    assert [(unit.context, unit.texts, unit.made) for unit in units(tmp_path)] == [
        ("a", {"en": "Open", "pt-BR": "Abrir"}, Made.BY_HAND),
        ("b.c", {"en": "Close", "pt-BR": "Fechar"}, Made.BY_HAND),
    ]


def test_line_files_are_not_taken_for_documents(tmp_path):
    paths = [tmp_path / f"a.{language}.txt" for language in ("en", "de")]
    for path in paths:
        path.write_text("One. Two.\nThree.\n")
    assert [unit.made for unit in units(tmp_path)] == [Made.BY_HAND] * 2
    paths[0].write_text("One.\n")
    with pytest.raises(DragomanError, match="has 1 lines"):
        units(paths)


def test_a_workbook_is_a_table_or_a_document(tmp_path):
    openpyxl = pytest.importorskip("openpyxl")
    sheets = {f"a_{tag}": [[row[tag]] for row in ROWS[:40]] for tag in ("en", "de")}
    for name, rows in (sheets | {"terms": [["English", "German"], ["door", "Tür"]]}).items():
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        book.save(tmp_path / f"{name}.xlsx")
    for inputs in (tmp_path, sorted(tmp_path.iterdir())):
        term, *aligned = units(inputs)
        assert (term.texts, term.made) == ({"en": "door", "de": "Tür"}, Made.BY_HAND)
        assert right(aligned) >= 34


def test_retraining_aligns_again_only_if_the_documents_have_changed(tmp_path, notes):
    folder = tmp_path / "documents"
    write(folder, "en/a.html", "en"), write(folder, "de/a.html", "de")
    for count in (1, 1, 2):
        if count == 2:
            write(folder, "de/a.html", "de", ROWS[:39])
        model = dragoman.train(folder, folder / "model", pairs="en-de", effort="fast", progress=notes)
        assert len(notes.having("aligned 1 pair")) == count
    assert model.translate([ROWS[0]["en"]], source="en", target="de") == [ROWS[0]["de"]]


def test_documents_in_formats_that_cannot_be_read_are_named(tmp_path, notes):
    for language in ("en", "de"):
        write(tmp_path, f"a.{language}.html", language)
    (tmp_path / "b.de.doc").write_bytes(b"old")
    assert units(tmp_path, notes)
    assert notes.having("saved as DOCX, PPTX or XLSX: b.de.doc")
