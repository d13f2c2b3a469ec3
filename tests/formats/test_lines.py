import pytest

from dragoman.errors import DragomanError
from dragoman.formats.lines import language_of, pair_of, read_line_files
from dragoman.formats.units import Unit


def read(folder, **texts):
    for language, text in texts.items():
        (folder / f"a.{language}").write_bytes(text.encode())
    return list(read_line_files({language: folder / f"a.{language}" for language in texts}))


def test_an_empty_side_is_kept_and_an_empty_row_is_not(tmp_path):
    assert read(tmp_path, en="red\n \n\n", de="rot\n\nhallo\n\n\n") == [
        Unit({"en": "red", "de": "rot"}, "a.en", 1),
        Unit({"en": "", "de": "hallo"}, "a.en", 3),
    ]


def test_unequal_files_are_refused(tmp_path):
    with pytest.raises(DragomanError, match=r"a\.en has 2 lines but .*a\.de has 3"):
        read(tmp_path, en="a\nb\n", de="a\n\nb\n")


@pytest.mark.parametrize("name", ["news.de.xz", "news.de.txt", "de.txt", "c.de-en.de", "x.DEU.txt.gz"])
def test_names_with_a_language(name):
    assert language_of(name) == "de"


@pytest.mark.parametrize("name", ["a.ids", "a.txt", "dev.txt", "a.src", "a.de.bak", "a.pdf", "a.md", "-"])
def test_names_without_one(name):
    assert language_of(name) is None


def test_pairs_in_names():
    assert pair_of("x.de-en.tsv") == pair_of("de-en.csv.gz") == pair_of("corpus.de_en") == ("de", "en")
    assert pair_of("x.pt-BR.tsv") is pair_of("web-app.csv") is None
