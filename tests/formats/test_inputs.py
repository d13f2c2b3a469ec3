import io
import sys

import pytest

from dragoman.errors import DragomanError
from dragoman.formats.inputs import input_files, read_units
from dragoman.progress import Progress

RED = {"de": "rot", "en": "red"}


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return [folder / name for name in files]


def texts(paths, pair=None):
    return [unit.texts for unit in read_units(paths, pair, Progress())]


def test_a_folder_stands_for_its_inputs(tmp_path):
    wanted = {"a.de": "rot", "a.en": "red", "b.de-en.txt": "rot ||| red", "sub/c.csv": "de,en\nrot,red"}
    write(
        tmp_path, wanted | {"a.ids": "1", "README.md": "hi", ".git/x.de": "", "~$c.csv": "", "notes.txt": "a"}
    )
    assert input_files([tmp_path, tmp_path / "a.de"]) == [tmp_path / name for name in wanted]
    assert texts([tmp_path]) == [RED] * 3


@pytest.mark.parametrize(
    "files",
    [
        {"c.de-en.de": "rot", "c.de-en.en": "red"},
        {"german.de": "rot", "english.en": "red"},
        {"de.txt": "rot", "en.txt": "red"},
        {"a.de": "rot", "a.en": "red", "a.ids": "1"},
        {"a.src": "rot", "a.tgt": "red"},
        {"anything": "rot ||| red"},
        {"bitext.de": "rot ||| red"},
        {"excel.txt": "en\tde\nred\trot"},
        {
            "m.xml": '<tmx><tu><tuv lang="de"><seg>rot</seg></tuv>'
            '<tuv lang="en"><seg>red</seg></tuv></tu></tmx>'
        },
    ],
)
def test_ways_to_give_one_unit(tmp_path, files):
    assert texts(write(tmp_path, files), ("de", "en")) == [RED]


def test_a_pair_in_a_name_is_not_a_regional_variant(tmp_path):
    paths = write(tmp_path, {"a.de-fr": "rot ||| rouge", "a.de-it": "rot ||| rosso"})
    assert texts(paths) == [{"de": "rot", "fr": "rouge"}, {"de": "rot", "it": "rosso"}]


def test_line_files_may_hold_the_separator(tmp_path):
    assert texts(write(tmp_path, {"a.de": "a ||| b", "a.en": "c ||| d"})) == [
        {"de": "a ||| b", "en": "c ||| d"}
    ]


def test_standard_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"rot ||| red\n")))
    assert texts(["-"], ("deu", "EN")) == [RED]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"a.de": "x", "a.en": "x", "b.de": "x"}, r"b\.de: .*no partner.*b\.en"),
        ({"a.de": "x", "a.de.txt": "x", "a.en": "x"}, "same corpus in de"),
        ({"a.docx": "x"}, "not a known input"),
    ],
)
def test_mistakes_are_explained(tmp_path, files, message):
    with pytest.raises(DragomanError, match=message):
        texts(write(tmp_path, files))


def test_missing_paths_and_empty_folders(tmp_path):
    with pytest.raises(DragomanError, match="absent: no such file"):
        input_files([tmp_path / "absent"])
    with pytest.raises(DragomanError, match="no translations in this folder"):
        input_files([tmp_path])


def test_a_real_corpus_and_its_progress(data):
    progress, expected, done = Progress(), [], []
    progress.expect, progress.advance = expected.append, done.append
    units = list(read_units([data / "multi30k"], None, progress))
    assert len(units) == 1014 + 1000 + 29000
    assert list(units[0].texts) == ["cs", "de", "en", "fr"]
    assert len(done) > 3
    assert sum(done) == sum(expected)


def test_files_of_one_name_get_different_origins(tmp_path, notes):
    names = ["a/x/terms.tsv", "b/x/terms.tsv", "c/terms.tsv", "c/other.tsv", "c/train.de", "d/train.de"]
    for name in [*names, "c/train.en", "d/train.en"]:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text("de\ten\nTür\tdoor\n", "utf-8")
    origins = {unit.origin for unit in read_units([tmp_path], None, notes)}
    assert origins == {name.replace("c/other", "other") for name in names}
