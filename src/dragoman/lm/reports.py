"""Scores as text: in the layout of KenLM's `query`, or as lines of JSON."""

import json
import math
from collections.abc import Collection
from typing import Any

import numpy as np

from dragoman.formats.fields import print_decimal
from dragoman.kernels.jit import inline, kernel
from dragoman.kernels.ragged import Array
from dragoman.lm.scores import Scored, Summary

LEVELS = ("word", "sentence", "summary")
_PLACES = 6
_LOWEST = 1e12  # keeps the digits of an absurd score within 64 bits
_ROOM = 64  # for the numbers and punctuation of one word or line
_EQUALS, _SPACE, _TAB, _LF = b"= \t\n"
_END, _TOTAL, _UNKNOWN = (np.frombuffer(text, np.uint8) for text in (b"</s>", b"Total: ", b" OOV: "))


def query_lines(scored: Scored, levels: Collection[str]) -> bytes:
    data, starts, lengths, offsets, *_ = scored.fields
    text = np.empty(len(data) + _ROOM * (len(scored.tokens) + len(offsets)), np.uint8)
    spans, tokens = (data, starts, lengths, offsets), scored[1:]
    size = _print_lines(text, spans, tokens, scored.totals(), "word" in levels, "sentence" in levels)
    return text[:size].tobytes()


def query_summary(summary: Summary) -> bytes:
    return (
        f"Perplexity including OOVs:\t{summary.perplexity}\n"
        f"Perplexity excluding OOVs:\t{summary.known_perplexity}\n"
        f"OOVs:\t{summary.unknown}\nTokens:\t{summary.tokens}\n"
    ).encode()


def json_lines(scored: Scored, levels: Collection[str]) -> bytes:
    lines = [_rounded(sentence._asdict()) for sentence in scored.sentences()]
    if "word" in levels:
        for number, line in enumerate(lines):
            line["words"] = [_rounded(word._asdict()) for word in scored.words(number)]
    return b"".join(map(_json_line, lines))


def json_summary(summary: Summary) -> bytes:
    perplexities = {"perplexity": summary.perplexity, "known_perplexity": summary.known_perplexity}
    finite = {name: value if math.isfinite(value) else None for name, value in perplexities.items()}
    return _json_line(finite | summary._asdict())


def _rounded(facts: dict[str, Any]) -> dict[str, Any]:
    return facts | {"log10": round(facts["log10"], _PLACES)}


def _json_line(facts: dict[str, Any]) -> bytes:
    return json.dumps(facts, ensure_ascii=False).encode(errors="backslashreplace") + b"\n"


@inline
def _print_bytes(text: Array, end: int, data: Array) -> int:
    for place in range(len(data)):
        text[end + place] = data[place]
    return end + len(data)


@inline
def _print_score(text: Array, end: int, score: float) -> int:
    return print_decimal(text, end, int(np.rint(min(max(score, -_LOWEST), _LOWEST) * 10**_PLACES)), _PLACES)


@inline
def _print_match(text: Array, end: int, token: int, length: int, score: float) -> int:
    text[end] = _EQUALS
    end = print_decimal(text, end + 1, token, 0)
    text[end] = _SPACE
    end = print_decimal(text, end + 1, length, 0)
    text[end] = _SPACE
    end = _print_score(text, end + 1, score)
    text[end] = _TAB
    return end + 1


@kernel
def _print_lines(
    text: Array,
    spans: tuple[Array, ...],
    scored: tuple[Array, ...],
    totals: tuple[Array, Array],
    by_word: bool,
    by_sentence: bool,
) -> int:
    data, starts, sizes, first_fields = spans
    offsets, tokens, scores, lengths = scored
    end = 0
    for line in range(len(offsets) - 1):
        for place in range(offsets[line], offsets[line + 1] if by_word else 0):
            field = first_fields[line] + place - offsets[line]
            if field < first_fields[line + 1]:
                end = _print_bytes(text, end, data[starts[field] : starts[field] + sizes[field]])
            else:
                end = _print_bytes(text, end, _END)
            end = _print_match(text, end, int(tokens[place]), int(lengths[place]), scores[place])
        if by_sentence:
            end = _print_score(text, _print_bytes(text, end, _TOTAL), totals[0][line])
            end = print_decimal(text, _print_bytes(text, end, _UNKNOWN), totals[1][line], 0)
        text[end] = _LF
        end += 1
    return end
