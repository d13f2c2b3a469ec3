import pytest

from dragoman.errors import DragomanError
from dragoman.formats.bitext import read_bitext, read_sides


def write(folder, text, name="corpus"):
    (folder / name).write_bytes(text.encode())
    return folder / name


def test_every_line_gives_two_sides(tmp_path):
    path = write(tmp_path, "green tea||| thé vert\n ||| bonjour\n\n10\xa0km ||| a | b\n")
    assert list(read_sides(path)) == [
        ("green tea", "thé vert"),
        ("", "bonjour"),
        ("", ""),
        ("10\xa0km", "a | b"),
    ]
    assert [unit.line for unit in read_bitext(path, ("en", "fr"))] == [1, 2, 4]


@pytest.mark.parametrize(
    ("line", "cause"), [("a ||| b ||| c", "ambiguous"), ("a |||| b", "ambiguous"), ("a", "no ")]
)
def test_a_malformed_line_is_named(tmp_path, line, cause):
    with pytest.raises(DragomanError, match=f"line 2: .*{cause}"):
        list(read_sides(write(tmp_path, f"x ||| y\n{line}\n")))


def test_languages_come_from_the_name_before_the_pair(tmp_path):
    [unit] = read_bitext(write(tmp_path, "rot ||| red", "x.de-en"), ("en", "fr"))
    assert unit.texts == {"de": "rot", "en": "red"}
    with pytest.raises(DragomanError, match="languages are not stated"):
        list(read_bitext(write(tmp_path, "rot ||| red"), None))
