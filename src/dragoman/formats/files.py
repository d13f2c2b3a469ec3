"""Reading and writing files, compressed or not, with errors that name them."""

import gzip
import io
import lzma
import os
import shutil
import sys
import zlib
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import BinaryIO, cast

from dragoman.errors import DragomanError

AnyPath = str | os.PathLike[str]

_HIDDEN = (".", "~$", "__MACOSX")
_GZIP_MAGIC = b"\x1f\x8b"
_XZ_MAGIC = b"\xfd7zXZ\x00"
# These are spelt in ASCII, so ordinary text such as "+AGE-" or "~{" can pass for them.
_SEVEN_BIT_ENCODINGS = (
    "utf-7",
    "hz",
    "iso2022_jp_2",
    "iso2022_jp_2004",
    "iso2022_jp_ext",
    "iso2022_kr",
)
# chardet calls text binary when 1% of it is control characters: in one short line, a single one.
_PADDING = b"\n" * 1024


def display_name(path: AnyPath) -> str:
    """What messages call the file."""
    return "standard input" if str(path) == "-" else str(path)


def plain_name(path: AnyPath) -> str:
    """The file's name without .gz or .xz."""
    file = Path(path)
    return file.stem if file.suffix.lower() in (".gz", ".xz") else file.name


def visible_files(folder: Path) -> list[Path]:
    """At any depth, sorted, without hidden files and those that editors and archivers leave."""
    paths = sorted(path for path in folder.rglob("*") if path.is_file())
    return [
        path for path in paths if not any(part.startswith(_HIDDEN) for part in path.relative_to(folder).parts)
    ]


@contextmanager
def open_binary(path: AnyPath) -> Iterator[BinaryIO]:
    """Streams the content of a plain, gzip or xz file, or of standard input for "-"."""
    name = display_name(path)
    try:
        with _open_raw(path) as raw, _decompressed(raw) as stream:
            yield stream
    except EOFError:
        raise DragomanError("the compressed file is cut short; copy it again", name) from None
    except (gzip.BadGzipFile, zlib.error, lzma.LZMAError) as error:
        raise DragomanError(f"the compressed file is corrupt ({error}); copy it again", name) from None
    except BrokenPipeError:
        raise  # from the caller's output, not from this file
    except OSError as error:
        raise DragomanError(f"cannot read it ({error.strerror or error}); check the path", name) from None


def read_bytes(path: AnyPath) -> bytes:
    """The whole content, decompressed."""
    with open_binary(path) as stream:
        return stream.read()


def read_text(path: AnyPath) -> str:
    """The whole content in whatever encoding it was saved, without a byte order mark."""
    return decode(read_bytes(path), path)[0]


def decode(data: bytes, path: AnyPath) -> tuple[str, str]:
    """The text without a byte order mark, and the encoding that it was found to have."""
    import chardet

    encoding = chardet.detect(
        data + _PADDING,
        max_bytes=len(data) + len(_PADDING),  # the first letter beyond ASCII may come last
        encoding_era=chardet.EncodingEra.ALL & ~chardet.EncodingEra.MAINFRAME,
        exclude_encodings=_SEVEN_BIT_ENCODINGS,
        prefer_superset=True,
        compat_names=False,
    )["encoding"]
    if encoding is None:
        raise DragomanError("this is not a text file; save it as plain text in UTF-8", display_name(path))
    if not encoding.startswith(("utf", "ascii")) and _is_damaged_utf_8(data):
        encoding = "utf-8"  # so that the stray byte is named, and does not garble every other line
    try:
        return data.decode(encoding).removeprefix("\ufeff"), encoding
    except UnicodeDecodeError as error:
        line = data[: error.start].decode(encoding, "replace").count("\n") + 1
        message = f"the text is not valid {error.encoding}; save it again as UTF-8"
        raise DragomanError(message, display_name(path), line) from None


def read_lines(path: AnyPath) -> list[str]:
    """The lines without their ends. Only LF or CRLF ends a line."""
    text = read_text(path)
    lines = (text.replace("\r\n", "\n") if "\r" in text else text).split("\n")
    if not lines[-1]:
        lines.pop()
    return lines


def encode_lines(text: str) -> bytes:
    """UTF-8 in which a CR before a line feed survives, although readers take CRLF for LF."""
    return text.replace("\r\n", "\r\r\n").encode(errors="replace")


@contextmanager
def write_atomically(path: AnyPath) -> Iterator[BinaryIO]:
    """A file that replaces `path` only if the block succeeds. The suffix .gz or .xz compresses it."""
    try:
        with _destination(Path(path)) as raw, _compressed(raw, Path(path).suffix.lower()) as stream:
            yield stream
    except BrokenPipeError:
        raise  # the reader has had enough, as with `| head`
    except OSError as error:
        message = f"cannot write it ({error.strerror or error}); check the folder and its free space"
        raise DragomanError(message, path) from None


def _is_damaged_utf_8(data: bytes) -> bool:
    text = data.decode(errors="replace")
    faults = text.count("\ufffd")
    return len(text) - len(text.encode("ascii", "ignore")) > 2 * faults


def _open_raw(path: AnyPath) -> AbstractContextManager[BinaryIO]:
    return nullcontext(sys.stdin.buffer) if str(path) == "-" else Path(path).open("rb")


def _decompressed(raw: BinaryIO) -> AbstractContextManager[BinaryIO]:
    """Goes by the first bytes, since a pipe has no suffix."""
    if isinstance(raw, io.BufferedReader):
        start = raw.peek(len(_XZ_MAGIC))
    else:  # a stand-in for standard input
        raw = io.BytesIO(start := raw.read())
    if start.startswith(_GZIP_MAGIC):
        return cast(BinaryIO, gzip.GzipFile(fileobj=raw, mode="rb"))
    if start.startswith(_XZ_MAGIC):
        return cast(BinaryIO, lzma.LZMAFile(raw))
    return nullcontext(raw)


def _compressed(raw: BinaryIO, suffix: str) -> AbstractContextManager[BinaryIO]:
    if suffix == ".gz":
        # With no name and no time in the header, equal content gives equal bytes.
        return cast(BinaryIO, gzip.GzipFile("", "wb", compresslevel=1, fileobj=raw, mtime=0))
    if suffix == ".xz":
        return cast(BinaryIO, lzma.LZMAFile(raw, "wb", preset=0))
    return nullcontext(raw)


def _destination(path: Path) -> AbstractContextManager[BinaryIO]:
    if str(path) in ("-", "/dev/stdout"):
        return _standard_output()
    # Devices, pipes and open descriptors cannot be replaced, only written to.
    if str(path).startswith(("/dev/stderr", "/dev/fd/")) or (path.exists() and not path.is_file()):
        return path.open("ab")
    return _replacement(path.resolve())


@contextmanager
def _standard_output() -> Iterator[BinaryIO]:
    sys.stdout.flush()
    yield sys.stdout.buffer
    sys.stdout.buffer.flush()


@contextmanager
def _replacement(path: Path) -> Iterator[BinaryIO]:
    temporary = path.with_name(f".{path.name[:50]}.{os.urandom(4).hex()}.tmp")
    try:
        with temporary.open("xb") as stream:
            if path.exists():
                shutil.copymode(path, temporary)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)
