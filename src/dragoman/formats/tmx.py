"""TMX translation memories, versions 1.1 to 1.4b, read as a stream and written as 1.4."""

import codecs
import html
import re
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from functools import lru_cache, partial
from importlib.metadata import version
from itertools import chain
from pathlib import Path
from typing import BinaryIO, cast

from lxml import etree
from lxml.etree import _Element as Element

from dragoman.errors import DragomanError
from dragoman.formats.files import open_binary, write_atomically
from dragoman.formats.units import Unit
from dragoman.progress import Progress
from dragoman.text.languages import as_tag

_CHUNK_BYTES = 1 << 16
_XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
# The first bytes that fix an XML file's encoding, whatever its declaration says.
_SIGNATURES = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF8: "utf-8-sig",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    b"<\0": "utf-16-le",
    b"\0<": "utf-16-be",
}
_DECLARED_ENCODING = re.compile(rb"""\s*<\?xml[^>]*encoding\s*=\s*["']([\w.-]+)""")
_FORBIDDEN_CHARACTER = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_CHARACTER_REFERENCE = re.compile(r"&#(?:x([0-9a-fA-F]{1,8})|([0-9]{1,8}));")
_NATIVE_CODE = {"bpt", "ept", "ph", "it", "ut"}
_BREAKING_CODE = re.compile(r"(?i)\b(br|lb|pb|cb|tab|line-?break|line|par)\b|\\[nt]|^\s+$")
_LINES_NAMED = 5


def read_tmx(path: Path, progress: Progress) -> Iterator[Unit]:
    """The units as plain text, without the native code of their inline tags."""
    repaired: list[int] = []
    with open_binary(path) as stream:
        for tu in _tu_elements(_legal_chunks(_decoded(stream, path), repaired), path):
            unit = _unit(tu, path)
            if any(unit.texts.values()):
                yield unit
    if repaired:
        lines = ", ".join(map(str, repaired[:_LINES_NAMED])) + (" and more" * (len(repaired) > _LINES_NAMED))
        progress.note(f"{path}, line {lines}: a character that XML forbids was read as a space")


def write_tmx(path: Path, units: Sequence[Unit], progress: Progress) -> None:
    """With each unit's context as its id, and its date."""
    header = {
        "creationtool": "Dragoman",
        "creationtoolversion": version("dragoman"),
        "segtype": "sentence",
        "o-tmf": "Dragoman",
        "adminlang": "en",
        "srclang": "*all*",
        "datatype": "plaintext",
    }
    repaired = 0

    def legal(text: str) -> str:
        nonlocal repaired
        text, faults = _FORBIDDEN_CHARACTER.subn(" ", text.encode(errors="replace").decode())
        repaired += faults
        return text

    with write_atomically(path) as stream:
        stream.write(b'<?xml version="1.0" encoding="UTF-8"?>\n<tmx version="1.4">\n')
        stream.write(etree.tostring(etree.Element("header", header)) + b"\n<body>\n")
        for unit in units:
            given = {"tuid": legal(unit.context), "changedate": re.sub("[-:]", "", unit.date)}
            tu = etree.Element("tu", {name: value for name, value in given.items() if value})
            for language, text in unit.texts.items():
                if text:
                    tuv = etree.SubElement(tu, "tuv", {_XML_LANG: language})
                    etree.SubElement(tuv, "seg").text = legal(text)
            stream.write(etree.tostring(tu, encoding="utf-8") + b"\n")
        stream.write(b"</body>\n</tmx>\n")
    if repaired:
        progress.note(f"{path}: {repaired:,} character(s) that XML forbids were written as spaces")


def _encoding(start: bytes) -> str:
    for signature, encoding in _SIGNATURES.items():
        if start.startswith(signature):
            return encoding
    declared = _DECLARED_ENCODING.match(start)
    name = declared[1].decode() if declared else "utf-8"
    # A declaration that can be read as ASCII is not in UTF-16, though converted files still claim so.
    return "utf-8" if name.lower().startswith("utf") else name


def _decoded(stream: BinaryIO, path: Path) -> Iterator[tuple[int, str]]:
    """The text in pieces that each end with a tag, and the line on which each starts."""
    start = stream.read(_CHUNK_BYTES)
    encoding = _encoding(start)
    line, pending = 1, ""
    try:
        decoder = codecs.getincrementaldecoder(encoding)()
        for chunk in chain([start], iter(partial(stream.read, _CHUNK_BYTES), b""), [b""]):
            text = pending + decoder.decode(chunk, final=not chunk)
            end = text.rfind(">") + 1 if chunk else len(text)
            yield line, text[:end]
            line, pending = line + text.count("\n", 0, end), text[end:]
    except LookupError:
        raise DragomanError(f"unknown encoding {encoding!r}; export the memory as UTF-8", path, 1) from None
    except UnicodeDecodeError as error:
        line += (pending + error.object[: error.start].decode(error.encoding, "replace")).count("\n")
        message = f"the text is not valid {encoding} or is cut short; export the memory again as UTF-8"
        raise DragomanError(message, path, line) from None


def _is_legal(reference: re.Match[str]) -> bool:
    code = int(reference[1], 16) if reference[1] else int(reference[2])
    return code <= 0x10FFFF and not 0xD800 <= code <= 0xDFFF and not _FORBIDDEN_CHARACTER.match(chr(code))


def _legal_chunks(pieces: Iterator[tuple[int, str]], repaired: list[int]) -> Iterator[bytes]:
    """Puts a space for each character that XML forbids, and adds its line to `repaired`.

    The parser's own recovery is no use here: it drops whole units without a word.
    """
    for line, text in pieces:
        references = [match for match in _CHARACTER_REFERENCE.finditer(text) if not _is_legal(match)]
        faults = sorted(match.span() for match in chain(references, _FORBIDDEN_CHARACTER.finditer(text)))
        kept, done = [], 0
        for start, end in faults:
            kept.append(text[done:start])
            line, done = line + kept[-1].count("\n"), end
            if len(repaired) <= _LINES_NAMED and line not in repaired:
                repaired.append(line)
        yield " ".join([*kept, text[done:]]).encode()


def _tu_elements(chunks: Iterator[bytes], path: Path) -> Iterator[Element]:
    parser = etree.XMLPullParser(
        tag="{*}tu",
        encoding="utf-8",
        resolve_entities=False,
        load_dtd=False,
        no_network=True,
        remove_comments=True,
        remove_pis=True,
    )
    try:
        for chunk in chunks:
            parser.feed(chunk)
            _refuse_fatal_errors(parser, path)
            for _, tu in cast(Iterator[tuple[str, Element]], parser.read_events()):
                yield tu
                _discard_before(tu)
        root = parser.close()
    except etree.XMLSyntaxError as error:
        raise _broken(error.msg, path, error.lineno) from None
    if (name := _local_name(root)) != "tmx":
        raise DragomanError(f"this XML is <{name}>, not TMX; export the memory as TMX", path, _line(root))


def _refuse_fatal_errors(parser: etree.XMLPullParser, path: Path) -> None:
    """At an undeclared entity lxml stops parsing, yet raises nothing."""
    for error in parser.feed_error_log.filter_from_fatals():
        raise _broken(error.message, path, error.line)


def _broken(cause: str, path: Path, line: int | None) -> DragomanError:
    cause = " ".join(re.sub(r", line \d+, column \d+$", "", cause).split())
    return DragomanError(f"the XML is broken or cut short ({cause}); mend it or export it again", path, line)


def _discard_before(tu: Element) -> None:
    """Keeps memory constant. The parser may still be adding to what follows `tu`."""
    parent = tu.getparent()
    while parent is not None and (previous := tu.getprevious()) is not None:
        parent.remove(previous)


def _unit(tu: Element, path: Path) -> Unit:
    texts: dict[str, str] = {}
    dates = [tu.get("changedate") or tu.get("creationdate")]
    for tuv in tu.iterchildren("{*}tuv"):
        code = tuv.get(_XML_LANG) or tuv.get("lang") or ""
        if not (language := as_tag(code)):
            message = f"{code!r} is not a language code; give the <tuv> an xml:lang such as de or pt-BR"
            raise DragomanError(message, path, _line(tuv))
        if language not in texts:
            texts[language] = "".join(map(_words, tuv.iterchildren("{*}seg"))).strip(" \t\r\n")
            dates.append(tuv.get("changedate") or tuv.get("creationdate"))
    newest = max(map(_iso_date, filter(None, dates)), default="")
    return Unit(texts, path.name, _line(tu), newest, tu.get("tuid", ""))


def _line(element: Element) -> int:
    return cast(int | None, element.sourceline) or 0


def _local_name(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _words(element: Element) -> str:
    """The text of a <seg> or <hi>. A <sub> within native code is another sentence, and goes with it."""
    text = element.text or ""
    for child in element:
        tail = child.tail or ""
        if isinstance(child, etree._Entity):
            text += html.unescape(child.text or "")
        elif _local_name(child) not in _NATIVE_CODE:
            text += _words(child)
        elif text.endswith(" "):
            tail = tail.removeprefix(" ")
        elif not tail.startswith(" ") and _separates_words(child):
            text += " "
        text += tail
    return text


def _separates_words(code: Element) -> bool:
    return any(_BREAKING_CODE.search(label or "") for label in (code.get("type"), code.text))


@lru_cache(maxsize=256)
def _iso_date(stamp: str) -> str:
    """20020523T091200Z is 2002-05-23T09:12:00Z, and what is no date is empty."""
    try:
        moment = datetime.fromisoformat(stamp.strip())
        moment = moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment
    except (ValueError, OverflowError):
        return ""
    return moment.isoformat(timespec="seconds") + "Z"
