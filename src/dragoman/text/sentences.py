"""Where the sentences of a paragraph are."""

import re
from collections.abc import Iterator
from itertools import pairwise

import regex

from dragoman.text.characters import SPACES
from dragoman.text.segments import Span

_LINE = re.compile("[^\n\r\t\v\f\x85\u2028\u2029]+")
_NOTE = r"(?:\[[0-9a-z]{1,3}\]|[⁰¹²³⁴-⁹]+|[*†‡]{1,2})"
# What ends a sentence and is part of none.
_BETWEEN = regex.compile(
    "|".join(
        [
            r" {3,}",  # between columns
            r"(?<=: ?)_{3}[_/.-]*",  # a blank in a form
            rf"(?<=[^.\s][.!?][\"”»)]?){_NOTE}++(?= +\p{{Lu}}| *$)",
            r"(?<=(?:\p{Ll}{3}|[\])])[.!?][\"”»)]?)[0-9]{1,3}(?= +\p{Lu}| *$)",  # a raised note number
        ]
    )
)
_ASIDE = regex.compile(r"\([^()]+[.!?]\) +(?=\p{Lu})")


def sentences(text: str, language: str) -> list[Span]:
    """Without the white space around them. A line break, a tab or a row of spaces always ends one."""
    spans = []
    for line in _LINE.finditer(text):
        start = line.start()
        for sentence in (own for part in _parts(line[0]) for own in _split(part, language)):
            if bare := sentence.strip(SPACES):
                first = start + len(sentence) - len(sentence.lstrip(SPACES))
                spans.append(Span(first, first + len(bare)))
            start += len(sentence)
    return spans


def _parts(line: str) -> Iterator[str]:
    edges = [edge for found in _BETWEEN.finditer(line) for edge in found.span()]
    return (line[start:end] for start, end in pairwise([0, *edges, len(line)]) if start < end)


def _split(line: str, language: str) -> list[str]:
    import sentencex

    found = sentencex.get_sentence_boundaries(
        language.partition("-")[0], line.encode(errors="replace").decode()
    )
    starts = [boundary["start_index"] for boundary in found[1:]]
    # An ASCII stop with no space after it is inside a code or an address.
    cuts = [0, *(at for at in starts if line[at - 1] in SPACES or not line[at - 1].isascii()), len(line)]
    cuts += [aside.end() for at in cuts if (aside := _ASIDE.match(line, at))]
    return [line[start:end] for start, end in pairwise(sorted(set(cuts)))]
