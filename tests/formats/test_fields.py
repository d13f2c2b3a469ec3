import gzip

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dragoman import DragomanError, Progress
from dragoman.formats import fields
from dragoman.formats.fields import WordNumbers, paste, read_fields, read_words, spell_numbers
from dragoman.kernels.ragged import Ragged
from dragoman.text.vocabulary import Vocabulary


@pytest.fixture(params=[1, 7, 1 << 20])
def file(request, tmp_path, monkeypatch):
    monkeypatch.setattr(fields, "CHUNK_BYTES", request.param)
    return tmp_path / "text"


def lines_of(path, **options):
    numbers = WordNumbers()
    rows = read_words(path, numbers, Progress(), **options)
    return [[numbers.words[word] for word in row] for row in rows.lists()]


def test_only_line_feeds_end_lines_and_only_spaces_split(file):
    file.write_bytes("\ufeffone\rtwo\u2028three\r\n\n  10\xa0km  a\tb \nlast".encode())
    assert lines_of(file) == [["one\rtwo\u2028three"], [], ["10\xa0km", "a\tb"], ["last"]]
    assert lines_of(file, tabs=True)[2] == ["10\xa0km", "a", "b"]


def test_an_empty_file_has_no_lines(file):
    file.write_bytes(b"")
    assert lines_of(file) == []


def test_words_are_numbered_as_a_vocabulary_numbers_them(file):
    file.write_text("b <s> b\nA a\n")
    numbers = WordNumbers(respell=str.lower)
    assert read_words(file, numbers, Progress()).lists() == [[3, 4, 3], [5, 5]]
    assert numbers.words == Vocabulary.of(["b", "<s>", "a"]).words()


def test_other_encodings_are_refused_by_line(file):
    file.write_bytes(b"tea\nmilk\ncaf\xe9\n")
    with pytest.raises(DragomanError, match="line 3: this is not UTF-8"):
        lines_of(file)


def test_a_compressed_file_is_one_step(file):
    file.write_bytes(gzip.compress(b"a b\n" * 50))
    progress, steps = Progress(), []
    progress.advance = steps.append
    assert read_words(file, WordNumbers(), progress).rows == 50
    assert sum(steps) == pytest.approx(1)


def test_numbers_are_parsed_and_other_text_is_not(tmp_path):
    sound = ["0", "-99", "+2.718", ".5", "3.", "4.25563e-06", "1E+3", "1e-400", "0.1234567890123456789012345"]
    other = ["-", ".", "e5", "1e", "1e+", "1.2.3", "0,5", "1x", "nan", "--1"]
    (tmp_path / "text").write_text(" ".join(sound + other))
    (chunk,) = read_fields(tmp_path / "text", Progress())
    expected = [*map(float, sound), *[np.nan] * len(other)]
    np.testing.assert_allclose(chunk.numbers(np.arange(len(expected))), expected, rtol=1e-14, atol=1e-300)


def test_numbers_are_spelt_briefly():
    values = np.array([0, 1, -0.5, 1200, 0.000123456, 1.5e-7, 9.9999, 123456])
    assert " ".join(spell_numbers(values, 4).strings()) == "0 1 -0.5 1200 0.0001235 1.5e-7 10 1.235e5"


@given(st.floats(width=32, allow_nan=False, allow_infinity=False))
def test_nine_digits_keep_any_single_precision_value(value):
    assert np.float32(spell_numbers(np.array([value]), 9).strings()[0]) == value


def test_paste_joins_row_by_row():
    columns = Ragged.from_strings(["é", ""]), b" = ", Ragged.from_strings(["1", "22"])
    assert paste(*columns).strings() == ["é = 1", " = 22"]
