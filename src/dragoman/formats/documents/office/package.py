"""The zip archive of an Office file: its parts, and the relationships that lead from one to the next."""

import io
import posixpath
import re
import shutil
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from lxml import etree
from lxml.etree import _Element as Element

from dragoman.errors import DragomanError
from dragoman.formats.xml import local_name, parse_xml, xml_bytes

MOST_PARTS = 50_000
MOST_UNPACKED = 2 << 30  # bytes
MOST_XML = 256 << 20  # bytes, in the parts that are read
MOST_EXPANSION = 200  # times the size of the file
_HARMLESS = 16 << 20  # bytes, however well they were packed
_CONTENT_TYPES = "[Content_Types].xml"
_DIRECTORY_ENTRY = b"PK\x01\x02"
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
_ENCRYPTED_STREAM = "EncryptedPackage".encode("utf-16-le")
_FORMAT_BY_ROOT = {"document": "docx", "presentation": "pptx", "workbook": "xlsx"}


class Relationship(NamedTuple):
    id: str
    kind: str  # the last word of its type, which Strict and Transitional files mostly share
    part: str


class Package:
    """A part is named by its path in the archive, in any letter case. The package itself is ""."""

    def __init__(self, data: bytes, path: Path, format: str) -> None:
        self.path = path
        self._format = format
        self._roots: dict[str, Element] = {}
        self._changed: dict[str, str] = {}
        self._met: set[str] = set()
        self._xml_bytes = 0
        self._archive = self._opened(data)
        self._members = {_key(member.filename): member for member in self._archive.infolist()}
        self._check_members(len(data))
        self.main = self._main_part()

    def __contains__(self, part: str) -> bool:
        return _key(part) in self._members or _key(part) in self._roots

    @property
    def is_changed(self) -> bool:
        return bool(self._changed)

    def root(self, part: str) -> Element:
        """Parsed once. Changes to it are saved only after `touch`."""
        if (key := _key(part)) not in self._roots:
            self._roots[key] = parse_xml(self._read(part), self.path / part)
            if self._roots[key].getroottree().docinfo.internalDTD is not None:
                raise self._damaged(f"{part!r} has a DTD, which Office forbids")
        return self._roots[key]

    def touch(self, part: str) -> None:
        self._changed[_key(part)] = part

    def relationships(self, part: str) -> list[Relationship]:
        """Those that lead to another part."""
        listing = _relationships_part(part)
        links = self.root(listing).iterchildren("{*}Relationship") if listing in self else ()
        return [
            Relationship(link.get("Id", ""), link.get("Type", "").rpartition("/")[2], _target(part, link))
            for link in links
            if link.get("TargetMode") != "External"
        ]

    def related(self, part: str, *kinds: str) -> list[str]:
        """Those that exist: by kind, and then as they are numbered."""
        links = [link for link in self.relationships(part) if link.kind in kinds and link.part in self]
        links.sort(key=lambda link: (kinds.index(link.kind), len(link.part), link.part))
        return list(dict.fromkeys(link.part for link in links))

    def typed(self, ending: str) -> list[str]:
        """Those whose content type ends so."""
        entries = self.root(_CONTENT_TYPES).iterchildren("{*}Override")
        parts = (
            e.get("PartName", "").lstrip("/") for e in entries if e.get("ContentType", "").endswith(ending)
        )
        return [part for part in parts if part in self]

    def first_met(self, parts: Iterable[str]) -> Iterator[str]:
        """Those not given before, so that a part to which several others lead is translated once."""
        for part in parts:
            if _key(part) not in self._met:
                self._met.add(_key(part))
                yield part

    def listed(self, entries: str) -> Iterator[tuple[Element, str]]:
        """The main part's entries for its sheets or slides, each with the part that it stands for."""
        parts = {link.id: link.part for link in self.relationships(self.main)}
        for entry in self.root(self.main).iterfind(entries):
            ids = (str(value) for name, value in entry.items() if str(name).endswith("}id"))
            if part := parts.get(next(ids, "")):
                yield entry, part

    def add(self, part: str, root: Element, content_type: str, relationship_type: str) -> None:
        """A new part that belongs to the package as a whole."""
        self._roots[_key(part)] = root
        self.touch(part)
        self._declare(_CONTENT_TYPES, "Override", "PartName", PartName=f"/{part}", ContentType=content_type)
        taken = {link.get("Id") for link in self.root(_relationships_part(""))}
        id = next(id for number in range(len(taken) + 1) if (id := f"rId{number + 1}") not in taken)
        self._declare(
            _relationships_part(""), "Relationship", "Type", Id=id, Type=relationship_type, Target=part
        )

    def saved(self) -> bytes:
        """The parts keep their order and dates, so the same changes give the same bytes."""
        output = io.BytesIO()
        added = {key: ZipInfo(part) for key, part in self._changed.items() if key not in self._members}
        with self._naming_damage(), ZipFile(output, "w") as archive:
            for key, member in (self._members | added).items():
                entry = ZipInfo(member.filename, member.date_time)
                entry.create_system = 0
                entry.compress_type = ZIP_DEFLATED if key in self._changed else member.compress_type
                with archive.open(entry, "w") as stream:
                    if key in self._changed:
                        stream.write(xml_bytes(self._roots[key]))
                    else:
                        shutil.copyfileobj(self._archive.open(member), stream)
        return output.getvalue()

    def _declare(self, listing: str, name: str, unique: str, **attributes: str) -> None:
        root = self.root(listing)
        root[:] = [entry for entry in root if entry.get(unique) != attributes[unique]]
        etree.SubElement(root, etree.QName(etree.QName(root).namespace, name), attributes)
        self.touch(listing)

    def _opened(self, data: bytes) -> ZipFile:
        if data.startswith(_COMPOUND_FILE):
            if _ENCRYPTED_STREAM in data:
                raise DragomanError("this file is encrypted; save a copy with no password", self.path)
            raise self._mislabelled(f"it has the old binary format (.{self._format[:3]})")
        if not data.startswith(b"PK"):
            raise self._mislabelled("it is no zip archive" if data else "it is empty")
        if data.count(_DIRECTORY_ENTRY) > MOST_PARTS:  # listing them all would be slow
            raise self._too_large(f"has more than {MOST_PARTS:,} parts")
        with self._naming_damage():
            return ZipFile(io.BytesIO(data))

    def _check_members(self, packed: int) -> None:
        members = self._archive.infolist()
        unpacked = sum(member.file_size for member in members)
        if unpacked > MOST_UNPACKED:
            raise self._too_large(f"unpacks to more than {MOST_UNPACKED >> 30} GB")
        if unpacked > max(_HARMLESS, MOST_EXPANSION * packed):
            raise self._too_large(f"unpacks to more than {MOST_EXPANSION} times its size")
        if any(member.flag_bits & 1 for member in members):
            raise DragomanError("this file is encrypted; save a copy with no password", self.path)
        if any(member.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for member in members):
            raise self._mislabelled("it is packed by a method that Office does not use")
        if len(members) > len(self._members):
            raise self._damaged("two parts have the same name")

    def _main_part(self) -> str:
        parts = self.related("", "officeDocument")
        if not parts or _CONTENT_TYPES not in self:
            raise self._mislabelled(
                "it is " + ("OpenDocument" if "mimetype" in self else "another zip archive")
            )
        found = None if parts[0].endswith(".bin") else _FORMAT_BY_ROOT.get(local_name(self.root(parts[0])))
        if found is None:
            raise self._mislabelled("it is another kind of Office file")
        if found != self._format:
            raise DragomanError(
                f"this is {found.upper()}, not {self._format.upper()}; name it .{found}", self.path
            )
        return parts[0]

    def _read(self, part: str) -> bytes:
        if not (member := self._members.get(_key(part))):
            raise self._damaged(f"{part!r} is missing")
        self._xml_bytes += member.file_size
        if self._xml_bytes > MOST_XML:
            raise self._too_large(f"holds more than {MOST_XML >> 20} MB of XML")
        with self._naming_damage(), self._archive.open(member) as stream:
            return stream.read(member.file_size)  # and no more, if that size is a lie

    @contextmanager
    def _naming_damage(self) -> Iterator[None]:
        try:
            yield
        except (BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError, OverflowError):
            raise self._damaged("the archive is corrupt or cut short") from None

    def _damaged(self, cause: str) -> DragomanError:
        return DragomanError(f"this file is damaged ({cause}); copy or save it again", self.path)

    def _mislabelled(self, cause: str) -> DragomanError:
        format = self._format.upper()
        return DragomanError(f"this is not {format} ({cause}); save it as {format}", self.path)

    def _too_large(self, cause: str) -> DragomanError:
        return DragomanError(f"this file {cause}, which is the limit; split it", self.path)


def _key(part: str) -> str:
    return unquote(part).replace("\\", "/").lstrip("/").lower()


def _relationships_part(part: str) -> str:
    folder, name = posixpath.split(part)
    return posixpath.join(folder, "_rels", f"{name}.rels")


def _target(source: str, link: Element) -> str:
    target = re.sub("#.*", "", link.get("Target", "")).replace("\\", "/")
    return posixpath.normpath(posixpath.join("/", posixpath.dirname(source), target)).lstrip("/")
