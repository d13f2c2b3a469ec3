"""PowerPoint presentations."""

from collections.abc import Iterator

from lxml.etree import _Element as Element

from dragoman.formats.documents.office.document import OfficeDocument
from dragoman.formats.documents.office.drawings import figure_texts, shape_texts
from dragoman.formats.documents.office.texts import Text, plain_text

_MASTERS = ("slideMaster", "notesMaster", "handoutMaster")
_SHOWN_PLACEHOLDERS = ("hdr", "ftr", "dt")


class Pptx(OfficeDocument):
    format = "pptx"

    def _read(self) -> Iterator[Text]:
        package = self._package
        slides = package.first_met(part for _, part in package.listed("{*}sldIdLst/{*}sldId"))
        for number, slide in enumerate(slides, 1):
            yield from self._slide(slide, f"slide {number}")
        masters = package.related(package.main, *_MASTERS)
        layouts = [layout for master in masters for layout in package.related(master, "slideLayout")]
        for name, parts in (("master", masters), ("layout", layouts)):
            for number, part in enumerate(package.first_met(parts), 1):
                yield from shape_texts(package, part, f"{name} {number}", _prompts(package.root(part)))
                yield from figure_texts(package, part, f"{name} {number}")

    def _slide(self, slide: str, place: str) -> Iterator[Text]:
        package = self._package
        yield from shape_texts(package, slide, place)
        yield from figure_texts(package, slide, place)
        for notes in package.first_met(package.related(slide, "notesSlide")):
            yield from shape_texts(package, notes, f"{place}, notes")
        for comments in package.first_met(package.related(slide, "comments")):
            yield from shape_texts(package, comments, f"{place}, comments")
            for comment in package.root(comments).iterfind("{*}cm/{*}text"):  # the older kind
                yield plain_text(comment, None, f"{place}, comment", comments)


def _prompts(root: Element) -> set[Element]:
    """The paragraphs such as "Click to edit", which no slide shows."""
    return {
        paragraph
        for shape in root.iter("{*}sp")
        for placeholder in shape.iterfind("{*}nvSpPr/{*}nvPr/{*}ph")
        if placeholder.get("type") not in _SHOWN_PLACEHOLDERS
        for paragraph in shape.iter("{*}p")
    }
