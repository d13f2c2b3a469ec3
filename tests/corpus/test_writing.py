import csv
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dragoman import DragomanError, Progress
from dragoman.formats.inputs import read_units
from dragoman.formats.outputs import Destination
from dragoman.formats.units import Unit
from dragoman.views.dictionary import layout_of

PIECES = [*"ab\t\n\r\",;'=-@ é語\u2028", "\r\n", "<b>", "&amp;", "|||", "]]>", '""']
TEXTS = st.lists(st.sampled_from(PIECES), max_size=8).map("".join)


def written(path, units, languages=("de", "en")):
    destination = Destination(path, languages, [])
    destination.write(units, Progress())
    return list(read_units(destination.files, None, Progress()))


@pytest.mark.parametrize("name", ["out.tmx", "out.tsv", "out.csv.gz"])
@given(rows=st.lists(st.tuples(*[TEXTS.map(str.strip).filter(bool)] * 3), min_size=1, max_size=4))
def test_one_file_reads_back_equal(tmp_path_factory, name, rows):
    units = [Unit({"de": de, "en": en}, context=key) for de, en, key in rows]
    back = written(tmp_path_factory.getbasetemp() / name, units)
    assert [(unit.texts, unit.context) for unit in back] == [(unit.texts, unit.context) for unit in units]


@given(texts=st.lists(TEXTS.map(lambda text: text.replace("\n", "")), min_size=1, max_size=4))
def test_lines_read_back_equal(tmp_path_factory, texts):
    units = [Unit({"de": text, "en": "x"}) for text in texts]
    back = written(tmp_path_factory.getbasetemp() / "out", units)
    assert [unit.texts for unit in back] == [unit.texts for unit in units]


@pytest.mark.parametrize("languages", [("chr", "haw"), ("id", "no"), ("pt-BR", "qaa-x-river"), ("en", "gsw")])
@pytest.mark.parametrize("name", ["out.csv", "out.tsv", "out"])
def test_languages_that_look_like_words_read_back(tmp_path, languages, name):
    unit = Unit(dict.fromkeys(languages, "B12"))
    assert [back.texts for back in written(tmp_path / name, [unit], languages)] == [unit.texts]


def test_tmx_keeps_dates_and_always_parses(tmp_path):
    unit = Unit({"de": "a\x1fb", "en": "c"}, date="2020-01-02T03:04:05Z")
    [back] = written(tmp_path / "out.tmx.xz", [unit])
    assert (back.texts["de"], back.date) == ("a b", unit.date)


def test_no_cell_starts_a_formula(tmp_path):
    written(tmp_path / "out.csv", [Unit({"de": "=SUMME(A1)", "en": "@x;=1"})])
    with (tmp_path / "out.csv").open(newline="") as file:
        assert list(csv.reader(file))[1] == [" =SUMME(A1)", " @x;=1"]


@pytest.mark.parametrize(
    ("name", "first"),
    [("a", "a.de"), ("a.xz", "a.de.xz"), ("a.en.gz", "a.de.gz"), ("a.v2.txt", "a.v2.de.txt")],
)
def test_files_of_lines_are_named_by_language(tmp_path, name, first):
    assert Destination(tmp_path / name, ["de", "en"], []).files[0].name == first


def test_a_line_break_is_refused_in_files_of_lines(tmp_path):
    with pytest.raises(DragomanError, match="line 7 holds a line break"):
        written(tmp_path / "out", [Unit({"de": "a", "en": "b\nc"}, line=7)])
    assert not list(tmp_path.iterdir())


def test_a_dictionary_has_a_byte_order_mark_only_in_a_csv_file():
    empty = SimpleNamespace(source="de", target="en", entries=[])
    assert layout_of(None, Path("a.csv"))(empty).startswith("\ufeffde,en")
    assert layout_of("csv", Path("-"))(empty).startswith("de,en")
