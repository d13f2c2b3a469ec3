"""The custom document property that marks a file as machine translation."""

from lxml import etree
from lxml.etree import _Element as Element

from dragoman.formats.documents.office.package import Package

_NAME = "MachineTranslation"
_PART = "docProps/custom.xml"
_CONTENT_TYPE = "application/vnd.openxmlformats-officedocument.custom-properties+xml"
_USER_DEFINED = "{D5CDD505-2E9C-101B-9397-08002B2CF9AE}"
_FIRST_ID = 2
# The stem of its namespaces, and what it calls custom properties.
_TRANSITIONAL = "http://schemas.openxmlformats.org/officeDocument/2006", "custom-properties"
_STRICT = "http://purl.oclc.org/ooxml/officeDocument", "customProperties"


def is_marked(package: Package) -> bool:
    part = _properties_part(package)
    return part is not None and any(entry.get("name") == _NAME for entry in package.root(part))


def mark(package: Package, source: str, target: str) -> None:
    stem, name = _STRICT if "purl.oclc.org" in package.root(package.main).tag else _TRANSITIONAL
    types = f"{stem}/docPropsVTypes"
    if not (part := _properties_part(package)):
        root = etree.fromstring(f'<Properties xmlns="{stem}/{name}" xmlns:vt="{types}"/>')
        package.add(part := _PART, root, _CONTENT_TYPE, f"{stem}/relationships/{name}")
    etree.SubElement(
        _new_property(package.root(part)), f"{{{types}}}lpwstr"
    ).text = f"Dragoman, {source} to {target}"
    package.touch(part)


def _properties_part(package: Package) -> str | None:
    return next(iter(package.related("", _TRANSITIONAL[1], _STRICT[1])), None)


def _new_property(root: Element) -> Element:
    root[:] = [entry for entry in root if entry.get("name") != _NAME]
    taken = {entry.get("pid") for entry in root}
    id = next(id for number in range(len(taken) + 1) if (id := str(_FIRST_ID + number)) not in taken)
    return etree.SubElement(
        root, etree.QName(etree.QName(root).namespace, "property"), fmtid=_USER_DEFINED, pid=id, name=_NAME
    )
