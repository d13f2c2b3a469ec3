"""Word links as `i-j`, a line for each sentence pair. In a gold standard, `i?j` or `ipj` is only possible."""

import numpy as np

from dragoman.formats.bitext import SEPARATOR
from dragoman.formats.fields import Fields, Text, print_decimal, read_fields
from dragoman.kernels.jit import inline, kernel
from dragoman.kernels.ragged import Array, Ragged, row
from dragoman.progress import Progress

LINK = np.dtype([("source", "u2"), ("target", "u2"), ("score", "f4")])
SURE, POSSIBLE = 1, -1  # the scores of links that were read from a file
_POSITIONS = 1 << 16
_LONGEST_LINK = len("65535-65535 ")
_LF, _SPACE, _DASH, _QUERY, _P, _ZERO, _NINE = b"\n -?p09"


def read_links(text: Text, one_based: bool = False) -> Ragged:
    """A row of `LINK`s for each line, in order and each once. Scores and sentences are passed over."""
    rows = [_links(fields, one_based) for fields in read_fields(text, Progress(), tabs=True)]
    return Ragged.concatenate(rows or [Ragged.from_rows([], LINK)])


def spell_links(links: Ragged) -> bytes:
    """A line for each row."""
    text = np.empty(len(links.values) * _LONGEST_LINK + links.rows, np.uint8)
    return text[: _print_links(links, text)].tobytes()


def link_keys(links: Ragged) -> Array:
    """For each link, a number that sorts by row, source and target."""
    keys = links.row_numbers().astype(np.int64)
    for side in ("source", "target"):
        keys <<= 16
        keys |= links.values[side]
    return keys


def in_order(links: Ragged) -> Ragged:
    """Each row sorted. Of a link that is there twice, the one with the higher score stays."""
    best_first = np.argsort(-links.values["score"], kind="stable")
    keys, firsts = np.unique(link_keys(links)[best_first], return_index=True)
    return Ragged.from_lengths(
        links.values[best_first[firsts]], np.bincount(keys >> 32, minlength=links.rows)
    )


def _link_fields(fields: Fields) -> tuple[Array, Array]:
    """The fields that should be links, and how many each line has."""
    lines = Ragged(fields.starts, fields.offsets).row_numbers()
    bars = np.zeros(len(lines), np.bool_)
    bars[fields.find(SEPARATOR.encode())] = True
    passed = np.append(0, bars.cumsum())
    before = passed[fields.offsets]
    # fast_align's forced alignment writes `source ||| target ||| links ||| score`.
    wanted = before[:-1] + 2 * (np.diff(before) == 3)
    chosen = np.flatnonzero((passed[:-1] == wanted[lines]) & ~bars)
    return chosen, np.bincount(lines[chosen], minlength=len(wanted))


def _links(fields: Fields, one_based: bool) -> Ragged:
    chosen, counts = _link_fields(fields)
    sources, targets, scores = parsed = np.zeros((3, len(chosen)), np.int64)
    _parse_links(fields.data, fields.starts[chosen], fields.lengths[chosen], parsed)
    fields.require(scores != 0, chosen, "{} is not a link; write links as 0-0 1-2, with spaces between them")
    parsed[:2] -= one_based
    fields.require(np.minimum(sources, targets) >= 0, chosen, "{} counts from 0; leave out --one-based")
    fields.require(
        np.maximum(sources, targets) < _POSITIONS, chosen, "{} is past any sentence's end; mend it"
    )
    links = np.empty(len(chosen), LINK)
    links["source"], links["target"], links["score"] = parsed
    return in_order(Ragged.from_lengths(links, counts))


@inline
def _read_position(data: Array, start: int) -> tuple[int, int]:
    value, end = 0, start
    while _ZERO <= data[end] <= _NINE:
        value, end = min(value * 10 + data[end] - _ZERO, 2 * _POSITIONS), end + 1
    return value, end


@kernel
def _parse_links(data: Array, starts: Array, lengths: Array, parsed: Array) -> None:
    """Leaves the score of any other text at 0."""
    for field in range(len(starts)):
        source, mark = _read_position(data, starts[field])
        if mark > starts[field] and data[mark] in (_DASH, _QUERY, _P):
            target, end = _read_position(data, mark + 1)
            if mark + 1 < end == starts[field] + lengths[field]:
                parsed[0, field], parsed[1, field] = source, target
                parsed[2, field] = SURE if data[mark] == _DASH else POSSIBLE


@kernel
def _print_links(links: Ragged, text: Array) -> int:
    end = 0
    for pair in range(len(links.offsets) - 1):
        own = row(links, pair)
        for link in range(len(own)):
            end = print_decimal(text, end, int(own[link].source), 0)
            text[end] = _QUERY if own[link].score == POSSIBLE else _DASH
            end = print_decimal(text, end + 1, int(own[link].target), 0)
            text[end] = _SPACE
            end += link + 1 < len(own)
        text[end] = _LF
        end += 1
    return end
