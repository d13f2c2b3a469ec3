"""Office files to test with, and ways to look into them."""

import io
import zipfile
from pathlib import Path

import docx
from lxml import etree
from reference.documents import job

from dragoman.formats.documents.opening import open_document
from dragoman.text.markup import Tag

OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006"
SPACES = {
    "w": "http://schemas.openxmlformats.org/wordprocessingml/2006/main",
    "a": "http://schemas.openxmlformats.org/drawingml/2006/main",
    "s": "http://schemas.openxmlformats.org/spreadsheetml/2006/main",
    "m": f"{OFFICE}/math",
    "r": f"{OFFICE}/relationships",
    "mc": "http://schemas.openxmlformats.org/markup-compatibility/2006",
    "wp": "http://schemas.openxmlformats.org/drawingml/2006/wordprocessingDrawing",
    "v": "urn:schemas-microsoft-com:vml",
}
DECLARED = " ".join(f'xmlns:{prefix}="{space}"' for prefix, space in SPACES.items())


def parts_of(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def zipped(parts, method=zipfile.ZIP_DEFLATED):
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w", method) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return output.getvalue()


def saved(document):
    output = io.BytesIO()
    document.save(output)
    return output.getvalue()


def with_part(data, owner, kind, name, xml):
    """With one more part, to which `owner` leads."""
    parts = parts_of(data)
    folder, _, file = owner.rpartition("/")
    listing = f"{folder}/_rels/{file}.rels"
    empty = b'<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships"></Relationships>'
    link = f'<Relationship Id="n{len(parts)}" Type="{SPACES["r"]}/{kind}" Target="/{name}"/></Relationships>'
    parts[listing] = parts.get(listing, empty).replace(b"</Relationships>", link.encode())
    return zipped(parts | {name: xml})


def word_file(body):
    kept = (
        "[Content_Types].xml",
        "_rels/.rels",
        "docProps/core.xml",
        "docProps/app.xml",
        "docProps/thumbnail.jpeg",
    )
    parts = {name: content for name, content in _BLANK.items() if name in kept}
    return zipped(
        parts | {"word/document.xml": f"<w:document {DECLARED}><w:body>{body}</w:body></w:document>"}
    )


def opened(data, suffix):
    return open_document(data, Path(f"file.{suffix}"))


def translated(data, suffix, change, **languages):
    return opened(data, suffix).translated(job(change, **languages)).data


def found(data, part, path):
    return etree.fromstring(parts_of(data)[part]).xpath(path, namespaces=SPACES)


def sketch(content):
    """[paired], {kept} and a lone |."""
    return "".join(
        part
        if isinstance(part, str)
        else ("{%s}" if part.kept else "[%s]") % sketch(part.content)
        if part.content
        else "|"
        for part in content
    )


def sketches(data, suffix):
    return [sketch(passage.content) for passage in opened(data, suffix).passages()]


def backwards(content):
    """Words and tags in the other order, at every depth."""
    return [
        " ".join(part.split(" ")[::-1])
        if isinstance(part, str)
        else part
        if part.kept
        else Tag(part.code, backwards(part.content))
        for part in content[::-1]
    ]


_BLANK = parts_of(saved(docx.Document()))
