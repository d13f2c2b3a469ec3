"""The zip archive of an Office file, and the limits on what it may unpack to."""

import io
import shutil
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import unquote
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from dragoman.errors import DragomanError

MOST_PARTS = 50_000
MOST_UNPACKED = 2 << 30  # bytes
MOST_XML = 256 << 20  # bytes, in the parts that are read
MOST_EXPANSION = 200  # times the size of the file
_HARMLESS = 16 << 20  # bytes, however well they were packed
_DIRECTORY_ENTRY = b"PK\x01\x02"
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
_ENCRYPTED_STREAM = "EncryptedPackage".encode("utf-16-le")


def key_of(part: str) -> str:
    """The same for every spelling of a part's name."""
    return unquote(part).replace("\\", "/").lstrip("/").lower()


class Archive:
    def __init__(self, data: bytes, path: Path, format: str) -> None:
        self.path, self._format = path, format
        self._xml_bytes = 0
        self._zip = self._opened(data)
        self._members = {key_of(member.filename): member for member in self._zip.infolist()}
        self._check_members(len(data))

    def __contains__(self, part: str) -> bool:
        return key_of(part) in self._members

    def read_xml(self, part: str) -> bytes:
        if not (member := self._members.get(key_of(part))):
            raise self.damaged(f"{part!r} is missing")
        self._xml_bytes += member.file_size
        if self._xml_bytes > MOST_XML:
            raise self._too_large(f"holds more than {MOST_XML >> 20} MB of XML")
        with self._naming_damage(), self._zip.open(member) as stream:
            return stream.read(member.file_size)  # and no more, if that size is a lie

    def with_parts(self, changed: Mapping[str, bytes]) -> bytes:
        """The parts keep their order and dates, so the same changes give the same bytes."""
        contents = {key_of(part): content for part, content in changed.items()}
        added = {key_of(part): ZipInfo(part) for part in changed if part not in self}
        output = io.BytesIO()
        with self._naming_damage(), ZipFile(output, "w") as archive:
            for key, member in (self._members | added).items():
                entry = ZipInfo(member.filename, member.date_time)
                entry.create_system = 0
                entry.compress_type = ZIP_DEFLATED if key in contents else member.compress_type
                with archive.open(entry, "w") as stream:
                    if key in contents:
                        stream.write(contents[key])
                    else:
                        shutil.copyfileobj(self._zip.open(member), stream)
        return output.getvalue()

    def damaged(self, cause: str) -> DragomanError:
        return DragomanError(f"this file is damaged ({cause}); copy or save it again", self.path)

    def mislabelled(self, cause: str) -> DragomanError:
        format = self._format.upper()
        return DragomanError(f"this is not {format} ({cause}); save it as {format}", self.path)

    def _opened(self, data: bytes) -> ZipFile:
        if data.startswith(_COMPOUND_FILE):
            if _ENCRYPTED_STREAM in data:
                raise DragomanError("this file is encrypted; save a copy with no password", self.path)
            raise self.mislabelled(f"it has the old binary format (.{self._format[:3]})")
        if not data.startswith(b"PK"):
            raise self.mislabelled("it is no zip archive" if data else "it is empty")
        if data.count(_DIRECTORY_ENTRY) > MOST_PARTS:  # listing them all would be slow
            raise self._too_large(f"has more than {MOST_PARTS:,} parts")
        with self._naming_damage():
            return ZipFile(io.BytesIO(data))

    def _check_members(self, packed: int) -> None:
        members = self._zip.infolist()
        unpacked = sum(member.file_size for member in members)
        if unpacked > MOST_UNPACKED:
            raise self._too_large(f"unpacks to more than {MOST_UNPACKED >> 30} GB")
        if unpacked > max(_HARMLESS, MOST_EXPANSION * packed):
            raise self._too_large(f"unpacks to more than {MOST_EXPANSION} times its size")
        if any(member.flag_bits & 1 for member in members):
            raise DragomanError("this file is encrypted; save a copy with no password", self.path)
        if any(member.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for member in members):
            raise self.mislabelled("it is packed by a method that Office does not use")
        if len(members) > len(self._members):
            raise self.damaged("two parts have the same name")

    @contextmanager
    def _naming_damage(self) -> Iterator[None]:
        try:
            yield
        except (BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError, OverflowError):
            raise self.damaged("the archive is corrupt or cut short") from None

    def _too_large(self, cause: str) -> DragomanError:
        return DragomanError(f"this file {cause}, which is the limit; split it", self.path)
