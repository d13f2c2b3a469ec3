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
from dragoman.formats.units import Original, Unit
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
_PLAIN_ELEMENTS = {"tu", "tuv", "seg"}
_PLAIN_ATTRIBUTES = {_XML_LANG, "tuid", "creationdate", "changedate"}
_LINES_NAMED = 5


def read_tmx(path: Path, progress: Progress, originals: bool = False) -> Iterator[Unit]:
    """The units as plain text, without the native code of their inline tags. `originals` is slower."""
    repaired: list[int] = []
    header = None
    with open_binary(path) as stream:
        for tu in _tu_elements(_legal_chunks(_decoded(stream, path), repaired), path):
            unit = _unit(tu, path)
            if originals:
                header = _header_of(tu) if header is None else header
                unit = unit._replace(original=_original(tu, header, unit))
            if any(unit.texts.values()) or (unit.original and unit.original.variation):
                yield unit
    if repaired:
        lines = ", ".join(map(str, repaired[:_LINES_NAMED])) + (" and more" * (len(repaired) > _LINES_NAMED))
        progress.note(f"{path}, line {lines}: a character that XML forbids was read as a space")


def write_tmx(path: Path, units: Sequence[Unit], progress: Progress) -> None:
    """A unit with an original is written as it was. Any other has its context as its id, and its date."""
    header = {
        "creationtool": "Dragoman",
        "creationtoolversion": version("dragoman"),
        "segtype": "sentence",
        "o-tmf": "Dragoman",
        "adminlang": "en",
        "srclang": "*all*",
        "datatype": "plaintext",
    }
    headers = {unit.original.header if unit.original else b"" for unit in units}
    shared = next(iter(headers)) if len(headers) == 1 else b""
    repaired = 0

    def legal(text: str) -> str:
        nonlocal repaired
        text, faults = _FORBIDDEN_CHARACTER.subn(" ", text.encode(errors="replace").decode())
        repaired += faults
        return text

    with write_atomically(path) as stream:
        stream.write(b'<?xml version="1.0" encoding="UTF-8"?>\n<tmx version="1.4">\n')
        stream.write((shared or etree.tostring(etree.Element("header", header))) + b"\n<body>\n")
        for unit in units:
            if unit.original:
                stream.write(_carried(unit.original, unit.texts) + b"\n")
                continue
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
    if len(headers) > 1:
        progress.note(f"{path}: the inputs do not share one TMX header, so it has a new one")


def _carried(original: Original, texts: dict[str, str]) -> bytes:
    """The <tu>, without the languages that its unit has lost."""
    if not (lost := set(original.languages) - set(texts)):
        return original.tu
    tu = etree.fromstring(original.tu)
    for tuv in tu.findall("tuv"):
        if as_tag(tuv.get(_XML_LANG, "")) in lost:
            tu.remove(tuv)
    return etree.tostring(tu, encoding="utf-8")


def _header_of(tu: Element) -> bytes:
    header = tu.getroottree().find("{*}header")
    return b"" if header is None else etree.tostring(_detached(header), encoding="utf-8")


def _original(tu: Element, header: bytes, unit: Unit) -> Original:
    tu = _detached(tu)
    seen, segments = set(), []
    for tuv in tu.iterchildren("tuv"):
        language = as_tag(tuv.get(_XML_LANG, ""))
        for seg in tuv.iterchildren("seg"):
            if len(seg) or language in seen:
                segments.append(f"{language}{etree.tostring(seg, encoding=str, with_tail=False)}")
        seen.add(language)
    rich = bool(segments) or any(
        node.tag not in _PLAIN_ELEMENTS or not _PLAIN_ATTRIBUTES.issuperset(node.keys()) for node in tu.iter()
    )
    languages = tuple(language for language, text in unit.texts.items() if text)
    return Original(header, etree.tostring(tu, encoding="utf-8"), languages, "".join(sorted(segments)), rich)


def _detached(element: Element) -> Element:
    """A copy that is TMX 1.4 without its file's entities and namespace."""
    own = element.tag.removesuffix(_local_name(element))

    def copy(node: Element) -> Element:
        twin = etree.Element(node.tag.removeprefix(own))
        for name, value in node.items():
            twin.set(_XML_LANG if name == "lang" else name, value)
        twin.text = node.text
        for child in node:
            if not isinstance(child, etree._Entity):
                twin.append(copy(child))
                twin[-1].tail = child.tail
            elif len(twin):
                twin[-1].tail = (twin[-1].tail or "") + _entity_text(child) + (child.tail or "")
            else:
                twin.text = (twin.text or "") + _entity_text(child) + (child.tail or "")
        return twin

    return copy(element)


def _entity_text(entity: Element) -> str:
    return html.unescape(entity.text or "")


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
            text += _entity_text(child)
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
