"""Where the sentences of a paragraph are."""

import re
from itertools import pairwise

from dragoman.text.characters import SPACES
from dragoman.text.segments import Span

_LINE = re.compile("[^\n\r\t\v\f\x85\u2028\u2029]+")


def sentences(text: str, language: str) -> list[Span]:
    """Without the white space around them. A line break or a tab always ends one."""
    spans = []
    for line in _LINE.finditer(text):
        start = line.start()
        for sentence in _split(line[0], language):
            if bare := sentence.strip(SPACES):
                first = start + len(sentence) - len(sentence.lstrip(SPACES))
                spans.append(Span(first, first + len(bare)))
            start += len(sentence)
    return spans


def _split(line: str, language: str) -> list[str]:
    import sentencex

    found = sentencex.get_sentence_boundaries(
        language.partition("-")[0], line.encode(errors="replace").decode()
    )
    starts = [boundary["start_index"] for boundary in found[1:]]
    # An ASCII stop with no space after it is inside a code or an address.
    cuts = [0, *(at for at in starts if line[at - 1] in SPACES or not line[at - 1].isascii()), len(line)]
    return [line[start:end] for start, end in pairwise(cuts)]
