"""The XML parts of an Office file, and the relationships that lead from one to the next."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from lxml import etree
from lxml.etree import _Element as Element

from dragoman.errors import DragomanError
from dragoman.formats.documents.office.archive import Archive, key_of
from dragoman.formats.xml import local_name, parse_xml, xml_bytes

_CONTENT_TYPES = "[Content_Types].xml"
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
        self._archive = Archive(data, path, format)
        self.main = self._main_part()

    def __contains__(self, part: str) -> bool:
        return part in self._archive or key_of(part) in self._roots

    @property
    def is_changed(self) -> bool:
        return bool(self._changed)

    def root(self, part: str) -> Element:
        """Parsed once. Changes to it are saved only after `touch`."""
        if (key := key_of(part)) not in self._roots:
            self._roots[key] = parse_xml(self._archive.read_xml(part), self.path / part)
            if self._roots[key].getroottree().docinfo.internalDTD is not None:
                raise self._archive.damaged(f"{part!r} has a DTD, which Office forbids")
        return self._roots[key]

    def touch(self, part: str) -> None:
        self._changed[key_of(part)] = part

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
            if key_of(part) not in self._met:
                self._met.add(key_of(part))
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
        self._roots[key_of(part)] = root
        self.touch(part)
        self._declare(_CONTENT_TYPES, "Override", "PartName", PartName=f"/{part}", ContentType=content_type)
        taken = {link.get("Id") for link in self.root(_relationships_part(""))}
        id = next(id for number in range(len(taken) + 1) if (id := f"rId{number + 1}") not in taken)
        self._declare(
            _relationships_part(""), "Relationship", "Type", Id=id, Type=relationship_type, Target=part
        )

    def saved(self) -> bytes:
        return self._archive.with_parts(
            {part: xml_bytes(self._roots[key]) for key, part in self._changed.items()}
        )

    def _declare(self, listing: str, name: str, unique: str, **attributes: str) -> None:
        root = self.root(listing)
        root[:] = [entry for entry in root if entry.get(unique) != attributes[unique]]
        etree.SubElement(root, etree.QName(etree.QName(root).namespace, name), attributes)
        self.touch(listing)

    def _main_part(self) -> str:
        parts = self.related("", "officeDocument")
        if not parts or _CONTENT_TYPES not in self:
            raise self._archive.mislabelled(
                f"it is {'OpenDocument' if 'mimetype' in self else 'another zip archive'}"
            )
        found = None if parts[0].endswith(".bin") else _FORMAT_BY_ROOT.get(local_name(self.root(parts[0])))
        if found is None:
            raise self._archive.mislabelled("it is another kind of Office file")
        if found != self._format:
            raise DragomanError(
                f"this is {found.upper()}, not {self._format.upper()}; name it .{found}", self.path
            )
        return parts[0]


def _relationships_part(part: str) -> str:
    folder, name = posixpath.split(part)
    return posixpath.join(folder, "_rels", f"{name}.rels")


def _target(source: str, link: Element) -> str:
    target = re.sub("#.*", "", link.get("Target", "")).replace("\\", "/")
    return posixpath.normpath(posixpath.join("/", posixpath.dirname(source), target)).lstrip("/")
