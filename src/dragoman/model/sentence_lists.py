"""A document as the list of sentences that is aligned, and a bead's run of those as text."""

from collections.abc import Sequence
from typing import NamedTuple

import regex

from dragoman.align.sentences.aligner import Bitext
from dragoman.formats.documents.base import Document
from dragoman.text.characters import UNSPACED
from dragoman.text.markup import text_of
from dragoman.text.sentences import sentences

_NEEDLESS_SPACE = regex.compile(f"(?<={UNSPACED}|[。！？；：，、」]) (?={UNSPACED}|「)", regex.V1)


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


def joined_text(side: Sequence[Sentence], run: Sequence[int]) -> str:
    """With a space between two sentences, unless their script has none."""
    text = ""
    for following in (side[at].text for at in run):
        text += " " * bool(text and not _NEEDLESS_SPACE.search(f"{text[-1]} {following[:1]}")) + following
    return text


def bitext_of(source: Sequence[Sentence], target: Sequence[Sentence]) -> Bitext:
    """What `align_many` takes."""
    texts = [[sentence.text for sentence in side] for side in (source, target)]
    paragraphs = [[sentence.paragraph for sentence in side] for side in (source, target)]
    return Bitext(texts[0], texts[1], (paragraphs[0], paragraphs[1]))
