import csv
import io

import pytest

from dragoman.errors import DragomanError
from dragoman.formats.tables import read_table
from dragoman.formats.units import Unit
from dragoman.progress import Progress


@pytest.fixture
def notes():
    return []


@pytest.fixture
def read(tmp_path, notes):
    def read(text, name="t.csv", pair=None):
        progress = Progress()
        progress.note = notes.append
        (tmp_path / name).write_bytes(text.encode())
        return list(read_table(tmp_path / name, pair, progress))

    return read


@pytest.mark.parametrize(
    "text",
    [
        "en,de\ndoor,Tür\n",
        "DE;EN\r\nTür;door\r\n",
        "English\tgerman\ndoor\tTür",
        "english, DEUTSCH\rdoor, Tür\r",
        "Source (en),Target (German)\ndoor,Tür",
        "\ufeffsep=;\nen;de;\n;;\ndoor;Tür;\n",
        "Our terms,\nExported,May\n\nen,de\n\ndoor,Tür\n",
        "No,en,de\n1,door,Tür\n",
        "id,en,de\ndoor,door,Tür\n",
    ],
)
def test_forms_of_one_table(read, text):
    assert [unit.texts for unit in read(text)] == [{"en": "door", "de": "Tür"}]


@pytest.mark.parametrize(
    ("text", "languages"),
    [
        ("id,en\npintu,door", ["id", "en"]),
        ("en,de,no\ndoor,Tür,dør", ["en", "de", "no"]),
        ("id,en,de\nbuka pintu,open the door,öffne die Tür", ["id", "en", "de"]),
        ("English (UK),Portuguese (Brazil),Chinese (Traditional)\na,b,c", ["en-GB", "pt-BR", "zh-Hant"]),
        ("es,bzd,url\na,b,c", ["es", "bzd"]),
    ],
)
def test_the_languages_of_a_header(read, text, languages):
    assert list(read(text)[0].texts) == languages


def test_extra_columns_are_noted_and_the_key_is_kept(read, notes):
    assert read("Key,en,de,Comment\n\nmenu.door,door\n") == [
        Unit({"en": "door", "de": ""}, "t.csv", 3, "", "menu.door")
    ]
    assert notes[0].endswith("not languages: Comment")


@pytest.mark.parametrize(
    ("text", "name", "pair", "row"),
    [
        ("yes\toui", "t.tsv", ("en", "fr"), ["yes", "oui"]),
        ("no\tnon", "t.tsv", ("en", "fr"), ["no", "non"]),
        ("it\tlui", "t.tsv", ("en", "fr"), ["it", "lui"]),
        ("it\tse", "t.en-fr.tsv", ("de", "es"), ["it", "se"]),
        ("Target,Source\noui,yes", "t.en-fr.csv", None, ["yes", "oui"]),
        ("yes, sir;oui", "t.en-fr.csv", None, ["yes, sir", "oui"]),
    ],
)
def test_languages_from_the_name_or_the_pair(read, text, name, pair, row):
    assert [unit.texts for unit in read(text, name, pair)] == [{"en": row[0], "fr": row[1]}]


@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
@pytest.mark.parametrize("delimiter", "\t,;")
def test_spreadsheet_quoting(read, delimiter, quoting):
    rows = [["a\nb", "c\nd"], ['say "hi"', '"x"'], ["a, b; c", "d\te"], ["last", "row"]]
    csv.writer(text := io.StringIO(), delimiter=delimiter, quoting=quoting).writerows([["en", "de"], *rows])
    units = read(text.getvalue(), "t.tsv" if delimiter == "\t" else "t.csv")
    assert [list(unit.texts.values()) for unit in units] == rows
    assert [unit.line for unit in units] == [2, 5, 6, 7]


def test_stray_quotes_in_a_tsv_are_text(read):
    rows = [
        ['"Hello', "Hallo"],
        ['bye"', '"Tschüss'],
        ['5"', "5 Zoll"],
        ['"Go" now', 'Sag "los"'],
        ['"Hi"', "„Hi“"],
    ]
    units = read("\n".join(map("\t".join, rows)), "t.en-de.tsv")
    assert [list(unit.texts.values()) for unit in units] == rows


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("door,Tür\n", "languages are not stated"),
        ("door,Tür,porte\n", "line 1: 3 column"),
        ("en,de\na,b\nyes, sir,ja\n", "line 3: more than 2 cells"),
        ('en,de\n"open,auf\nb,c\n', "line 2: a quote is not closed"),
        ("en,de,German\na,b,c\n", "line 1: two columns are in de"),
    ],
)
def test_what_is_unclear_is_refused(read, text, message):
    with pytest.raises(DragomanError, match=message):
        read(text)
