import time
from pathlib import Path

import pytest

from dragoman.errors import DragomanError
from dragoman.formats import xml_text
from dragoman.formats.xml import parse_xml

PATH = Path("file.xml")


@pytest.mark.parametrize("size", range(1, 14))
def test_references_and_line_ends_survive_any_cut(size, monkeypatch):
    monkeypatch.setattr(xml_text, "_CHUNK_BYTES", size)
    data = "<a>é&#x0000001F;b&amp;&#233;\r\nc&#2;</a>".encode()
    assert parse_xml(data, PATH).text == "é b&é\nc "


@pytest.mark.parametrize(
    ("start", "cause"), [(b"<a>", "more than 10 MB, which is the limit"), (b"", "the XML is broken")]
)
def test_a_huge_text_is_refused_quickly_with_its_cause(start, cause):
    data, before = start + b"one,two\n" * 8_000_000, time.process_time()
    with pytest.raises(DragomanError, match=cause):
        parse_xml(data, PATH)
    assert time.process_time() - before < 3
