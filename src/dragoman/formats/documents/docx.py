"""Word documents."""

from collections.abc import Iterator
from functools import partial

from dragoman.formats.documents.office.document import OfficeDocument
from dragoman.formats.documents.office.drawings import figure_texts, shape_texts
from dragoman.formats.documents.office.runs import Runs
from dragoman.formats.documents.office.texts import Text, fallbacks, is_wording, plain_text
from dragoman.formats.documents.office.word_reading import Story
from dragoman.formats.documents.office.word_writing import Writer, unused_ids

_STORIES = ("footnotes", "endnotes", "comments", "header", "footer")
_VML = "{urn:schemas-microsoft-com:vml}"
# Elements, and the attribute of each that a reader sees.
_WORD_LABELS = {
    "tblCaption": "val",
    "tblDescription": "val",
    "listItem": "displayText",
    "hyperlink": "tooltip",
}
_VML_LABELS = {"textpath": "string", "shape": "alt"}


class Docx(OfficeDocument):
    format = "docx"

    def _read(self) -> Iterator[Text]:
        package = self._package
        places = {package.main: "body"}
        for kind in _STORIES:
            parts = [*package.related(package.main, kind), *package.typed(f"wordprocessingml.{kind}+xml")]
            for number, part in enumerate(package.first_met(parts), 1):
                places[part] = kind if kind.endswith("s") else f"{kind} {number}"
        stories = {part: Story(package.root(part), self.path) for part in places}
        ids = unused_ids(map(package.root, places), stories[package.main].space)
        for part, story in stories.items():
            yield from self._paragraphs(story, Writer(story.space, ids), part, places[part])
            yield from self._labels(story, part, places[part])
            yield from shape_texts(package, part, places[part], story.frozen)
            yield from figure_texts(package, part, places[part])

    def _paragraphs(self, story: Story, writer: Writer, part: str, place: str) -> Iterator[Text]:
        copies = fallbacks(self._package.root(part), f"{story.space}p", "{*}Fallback")
        number = 0
        for paragraph, pieces in story.paragraphs():
            runs, copy = Runs(pieces), paragraph in copies
            number += not copy
            yield Text(
                runs.content,
                f"{place}, paragraph {number}",
                part,
                partial(writer.write, paragraph, runs),
                copy,
            )

    def _labels(self, story: Story, part: str, place: str) -> Iterator[Text]:
        """Descriptions, the choices of lists, and WordArt such as watermarks."""
        attributes = {story.space + tag: story.space + name for tag, name in _WORD_LABELS.items()}
        attributes |= {_VML + tag: name for tag, name in _VML_LABELS.items()}
        root = self._package.root(part)
        copies = fallbacks(root, *attributes)
        for element in root.iter(*attributes):
            if element not in story.frozen and is_wording(element.get(attributes[element.tag], "")):
                text = plain_text(element, attributes[element.tag], f"{place}, label", part)
                yield text._replace(copy=element in copies)
