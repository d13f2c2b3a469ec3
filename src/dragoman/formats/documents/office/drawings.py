"""The text of shapes, tables on slides, charts and SmartArt, and the descriptions of pictures."""

from collections.abc import Container, Hashable, Iterator
from copy import deepcopy
from functools import partial

from lxml import etree
from lxml.etree import _Element as Element

from dragoman.formats.documents.office.package import Package
from dragoman.formats.documents.office.proofing import Proofing
from dragoman.formats.documents.office.runs import Piece, Runs, look_of
from dragoman.formats.documents.office.texts import (
    Text,
    escaped,
    fallbacks,
    first_child,
    is_wording,
    plain_text,
    unescaped,
)
from dragoman.formats.xml import local_name, own_text
from dragoman.text.markup import Content, text_of

_PARAGRAPHS = (
    "{http://schemas.openxmlformats.org/drawingml/2006/main}p",
    "{http://purl.oclc.org/ooxml/drawingml/main}p",
)
_PROOFING = frozenset(["lang", "altLang", "dirty", "err", "noProof", "smtClean", "smtId"])
_DESCRIBED = ("{*}docPr", "{*}cNvPr")
_LABELS = (
    ".//{*}strCache//{*}v",
    ".//{*}strLit//{*}v",
    ".//{*}multiLvlStrCache//{*}v",
    ".//{*}tx/{*}v",
    ".//{*}txData/{*}v",
    ".//{*}strDim//{*}pt",
)
_CHARTS = ("chart", "chartEx")
_SMART_ART = ("diagramData", "diagramDrawing")  # its text, and the shapes last made of that


def shape_texts(package: Package, part: str, place: str, skipped: Container[Element] = ()) -> Iterator[Text]:
    """The paragraphs of a part's shapes, and then their descriptions."""
    root = package.root(part)
    copies = fallbacks(root, *_PARAGRAPHS, *_DESCRIBED)
    for number, paragraph in enumerate(root.iter(*_PARAGRAPHS), 1):
        if paragraph not in skipped:
            runs = Runs(list(_pieces(paragraph)))
            write = partial(_write, paragraph, runs)
            yield Text(runs.content, f"{place}, paragraph {number}", part, write, paragraph in copies)
    in_word = next(root.iter("{*}docPr"), None) is not None  # which describes each picture twice
    for shape in root.iter(*_DESCRIBED):
        for name in ("title", "descr"):
            if is_wording(shape.get(name, "")) and shape not in skipped:
                copy = shape in copies or (in_word and local_name(shape) == "cNvPr")
                yield plain_text(shape, name, f"{place}, alt text", part)._replace(copy=copy)


def figure_texts(package: Package, part: str, place: str, needed: Container[str] = ()) -> Iterator[Text]:
    """Of the charts and SmartArt that a part shows. Labels that are `needed` stay as they are."""
    for number, chart in enumerate(package.first_met(package.related(part, *_CHARTS)), 1):
        name = f"{place}, chart {number}"
        for drawing in (chart, *package.first_met(package.related(chart, "chartUserShapes"))):
            yield from shape_texts(package, drawing, name)
        for label in _labels(package, chart, name):
            yield label._replace(write=None) if text_of(label.content) in needed else label
    for kind in _SMART_ART:
        for number, diagram in enumerate(package.first_met(package.related(part, kind)), 1):
            for text in shape_texts(package, diagram, f"{place}, SmartArt {number}"):
                yield text._replace(copy=True) if kind == "diagramDrawing" else text


def _labels(package: Package, chart: str, place: str) -> Iterator[Text]:
    """The names of series and categories. Each series repeats the categories."""
    seen = set()
    for path in _LABELS:
        for label in package.root(chart).iterfind(path):
            if is_wording(label.text or ""):
                yield plain_text(label, None, f"{place}, label", chart)._replace(copy=label.text in seen)
                seen.add(label.text)


def _pieces(paragraph: Element) -> Iterator[Piece]:
    for child in paragraph:
        name = local_name(child)
        shown = "".join(unescaped(own_text(text)) for text in child.iter("{*}t"))
        if name == "r":
            if shown:
                yield Piece(shown, _look(child), child)
        elif name not in ("pPr", "endParaRPr"):
            if name == "AlternateContent":  # an equation, and its fallback
                shown = "".join(map(own_text, child.iterfind("{*}Choice//{*}t")))
            yield Piece("\n" if name == "br" else shown, None, None, child, fixed=True)


def _look(run: Element) -> Hashable:
    return look_of(run.find("{*}rPr"), _PROOFING)


def _write(paragraph: Element, runs: Runs, content: Content, proofing: Proofing) -> None:
    space = paragraph.tag.removesuffix("p")
    children = [
        piece.node if piece.fixed else _new_run(piece, space, proofing) for piece in runs.pieces(content)
    ]
    paragraph[:] = [*paragraph.iterchildren("{*}pPr"), *children, *paragraph.iterchildren("{*}endParaRPr")]
    if proofing.right_to_left or proofing.turned:
        _set_direction(first_child(paragraph, f"{space}pPr"), proofing.right_to_left)


def _new_run(piece: Piece, space: str, proofing: Proofing) -> Element:
    assert piece.run is not None
    run = deepcopy(piece.run)
    run[:] = run.findall(f"{space}rPr")
    properties = first_child(run, f"{space}rPr")
    etree.strip_attributes(properties, *_PROOFING)
    properties.set("lang", proofing.tag)
    etree.SubElement(run, f"{space}t").text = escaped(piece.text)
    return run


def _set_direction(properties: Element, right_to_left: bool) -> None:
    """Unlike Word's, this alignment does not turn with the direction."""
    if (properties.get("rtl") in ("1", "true")) != right_to_left and properties.get("algn") in ("l", "r"):
        properties.set("algn", "r" if properties.get("algn") == "l" else "l")
    properties.set("rtl", str(int(right_to_left)))
