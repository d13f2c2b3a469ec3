"""Sentence alignment of documents in any format."""

from collections.abc import Sequence
from typing import NamedTuple

from dragoman.align.sentences.aligner import Bitext
from dragoman.formats.documents.base import Document
from dragoman.text.markup import text_of
from dragoman.text.sentences import sentences


class Sentence(NamedTuple):
    text: str  # with its white space collapsed
    place: str  # its passage's
    paragraph: int  # that passage's number


def sentences_of(document: Document, language: str) -> list[Sentence]:
    found = []
    for number, passage in enumerate(document.passages()):
        text = text_of(passage.content)
        for span in sentences(text, language):
            found.append(Sentence(" ".join(span.of(text).split()), passage.place, number))
    return found


def bitext_of(source: Sequence[Sentence], target: Sequence[Sentence]) -> Bitext:
    """What `align_many` takes."""
    texts = [[sentence.text for sentence in side] for side in (source, target)]
    paragraphs = [[sentence.paragraph for sentence in side] for side in (source, target)]
    return Bitext(texts[0], texts[1], (paragraphs[0], paragraphs[1]))
