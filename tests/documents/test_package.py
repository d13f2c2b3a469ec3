import random
import zipfile

import openpyxl
import pptx
import pytest
from reference.documents import shouted
from reference.office import found, opened, parts_of, saved, sketches, translated, word_file, zipped

from dragoman.errors import DragomanError
from dragoman.formats.documents.office import archive

WORD = word_file("<w:p><w:r><w:t>word</w:t></w:r></w:p>")
PARTS = parts_of(WORD)
BODY = "word/document.xml"
COMPOUND = bytes.fromhex("d0cf11e0a1b11ae1") + bytes(600)
FILES = {"docx": WORD, "pptx": saved(pptx.Presentation()), "xlsx": saved(openpyxl.Workbook())}
FAULTS = {
    "is empty": lambda: b"",
    "no zip archive": lambda: b"<html>",
    r"old binary format \(\.doc\)": lambda: COMPOUND,
    "encrypted": lambda: COMPOUND + "EncryptedPackage".encode("utf-16-le"),
    "cut short": lambda: WORD[:-100],
    "OpenDocument": lambda: zipped({"mimetype": "application/vnd.oasis.opendocument.text"}),
    "another zip archive": lambda: zipped({"notes.txt": "word"}),
    r"name it \.xlsx": lambda: FILES["xlsx"],
    "method": lambda: zipped(PARTS, zipfile.ZIP_BZIP2),
    "same name": lambda: zipped(PARTS | {BODY.upper(): ""}),
    "document.xml, line 1: the XML is broken": lambda: zipped(PARTS | {BODY: PARTS[BODY][:-9]}),
    "DTD": lambda: zipped(PARTS | {BODY: b'<!DOCTYPE d [<!ENTITY e "text">]>' + PARTS[BODY]}),
    "256 deep": lambda: word_file("<w:tbl>" * 300 + "</w:tbl>" * 300),
    "200 times its size": lambda: zipped(PARTS | {"zeros": bytes(20 << 20)}),
}


@pytest.mark.parametrize("cause", FAULTS)
def test_a_bad_file_is_refused_with_its_cause(cause):
    with pytest.raises(DragomanError, match=f"^file.docx.*{cause}"):
        opened(FAULTS[cause](), "docx")


@pytest.mark.parametrize("limit", ["MOST_PARTS", "MOST_UNPACKED", "MOST_XML"])
def test_limits_hold(limit, monkeypatch):
    monkeypatch.setattr(archive, limit, 3)
    with pytest.raises(DragomanError, match="which is the limit"):
        opened(WORD, "docx")


def test_damage_anywhere_gives_the_translation_or_a_message():
    chance, refused = random.Random(1), 0
    for _ in range(400):
        data = bytearray(WORD)
        data[chance.randrange(len(data))] = chance.randrange(256)
        try:
            assert sketches(translated(bytes(data), "docx", shouted), "docx") == ["WORD"]
        except DragomanError:
            refused += 1
    assert refused


@pytest.mark.parametrize("format", FILES)
def test_output_is_marked_once_and_always_the_same(format):
    output = translated(FILES[format], format, shouted)
    assert output == translated(FILES[format], format, shouted)
    assert not opened(FILES[format], format).machine_made
    assert opened(output, format).machine_made
    again = translated(output, format, shouted, source="de", target="fr")
    assert found(again, "docProps/custom.xml", "//text()") == ["Dragoman, de to fr"]


def test_other_custom_properties_stay():
    book = openpyxl.Workbook()
    book.custom_doc_props.append(openpyxl.packaging.custom.StringProperty("Client", "Ann"))
    output = translated(saved(book), "xlsx", shouted)
    assert found(output, "docProps/custom.xml", "//@name | //@pid") == [
        "Client",
        "2",
        "3",
        "MachineTranslation",
    ]


def test_parts_are_found_under_any_name_and_in_any_encoding():
    parts = {name: content for name, content in PARTS.items() if name != BODY}
    parts["_rels/.rels"] = parts["_rels/.rels"].replace(BODY.encode(), b"/text/../My%20Text.xml")
    parts["my text.XML"] = PARTS[BODY].decode().encode("utf-16")
    assert sketches(translated(zipped(parts), "docx", shouted), "docx") == ["WORD"]
