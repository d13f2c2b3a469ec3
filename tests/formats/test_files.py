import gzip
import io
import lzma
import os
import sys

import pytest

from dragoman.errors import DragomanError
from dragoman.formats.files import read_bytes, read_lines, write_atomically

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs devices, links and modes")


@pytest.fixture
def file(tmp_path):
    return tmp_path / "text"


@pytest.mark.parametrize(
    ("content", "lines"),
    [
        ("", []),
        ("\n", [""]),
        ("\ufeffa\r\n\r\nb", ["a", "", "b"]),
        ("one\rtwo\u2028three\x85\x0c\n", ["one\rtwo\u2028three\x85\x0c"]),
    ],
)
def test_only_line_feeds_end_lines(file, content, lines):
    file.write_bytes(content.encode())
    assert read_lines(file) == lines


@pytest.mark.parametrize(
    "line",
    ["é", "Tür", "a\0b", "a\x1fb", "\x1b[1mhi", "+AGE-", "~{<:Ky~}", "MZ für", '<meta charset="latin-1"> é'],
)
def test_utf8_is_never_taken_for_something_else(file, line):
    file.write_bytes(line.encode())
    assert read_lines(file) == [line]


def test_the_first_accent_may_come_after_megabytes(file):
    file.write_bytes(b"plain text\n" * 300_000 + "café".encode())
    assert read_lines(file)[-1] == "café"


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-8-sig"])
def test_windows_encodings(file, encoding):
    file.write_bytes("Die „Tür“ ist schön und groß.\r\n".encode(encoding))
    assert read_lines(file) == ["Die „Tür“ ist schön und groß."]


@pytest.mark.parametrize("compress", [bytes, gzip.compress, lzma.compress])
def test_compressed_files_and_standard_input(file, monkeypatch, compress):
    file.write_bytes(compress(b"a\nb\n"))
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(compress(b"c\n"))))
    assert (read_lines(file), read_lines("-")) == (["a", "b"], ["c"])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "cannot read"),
        (gzip.compress(b"some text" * 9)[:-9], "cut short"),
        (lzma.compress(b"some text" * 9)[:-9], "cut short"),
        (b"\x1f\x8b" + b"x" * 30, "corrupt"),
        (b"\xfd7zXZ\0" + b"x" * 30, "corrupt"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not a text file"),
        (bytes(range(256)) * 4, "not a text file"),
    ],
    ids=range(7),
)
def test_bad_files_are_named(file, content, cause):
    if content:
        file.write_bytes(content)
    with pytest.raises(DragomanError, match=f"text: .*{cause}"):
        read_lines(file)


def test_a_failed_write_leaves_the_old_file(file):
    file.write_bytes(b"old")
    with pytest.raises(KeyboardInterrupt), write_atomically(file) as stream:
        stream.write(b"new")
        raise KeyboardInterrupt
    assert [path.read_bytes() for path in file.parent.iterdir()] == [b"old"]


@pytest.mark.parametrize(("suffix", "module"), [(".gz", gzip), (".xz", lzma)])
def test_compressed_output_is_reproducible(tmp_path, suffix, module):
    paths = [tmp_path / (name + suffix) for name in "ab"]
    for path in paths:
        with write_atomically(path) as stream:
            stream.write(b"text")
    assert paths[0].read_bytes() == paths[1].read_bytes()
    assert module.decompress(paths[0].read_bytes()) == read_bytes(paths[1]) == b"text"


@posix_only
def test_a_link_and_the_mode_of_its_target_survive(file, tmp_path):
    file.touch(0o600)
    (link := tmp_path / "link").symlink_to(file)
    with write_atomically(link) as stream:
        stream.write(b"new")
    assert (link.is_symlink(), file.read_bytes(), file.stat().st_mode & 0o777) == (True, b"new", 0o600)


@posix_only
def test_devices_are_written_to(capfd):
    for device in ("/dev/null", "/dev/stdout", "-"):
        with write_atomically(device) as stream:
            stream.write(b"x")
    assert capfd.readouterr().out == "xx"


@pytest.mark.parametrize("name", ["absent/out", "."])
def test_an_unwritable_place_is_named(tmp_path, name):
    with pytest.raises(DragomanError, match="cannot write"), write_atomically(tmp_path / name):
        pass
