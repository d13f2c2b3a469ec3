"""Stored pairs, tokenised and linked."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from dragoman.engines.linker import Linker
from dragoman.engines.no_words import NoWords
from dragoman.engines.word_list import WordList
from dragoman.kernels.ragged import Array
from dragoman.markup.stripping import untagged
from dragoman.memory.keys import masked
from dragoman.text.segments import Kind, Segment

_REMEMBERED = 20_000
_FEW_CELLS = 8


class Example(NamedTuple):
    source: Segment
    target: Segment
    links: Array  # as `Linker.judged_links` gives them
    keys: Array  # of the source's tokens, as `masked` gives them
    carried: Array  # by target token: its kind if it is a number, placeholder or tag, and otherwise 0
    names: frozenset[str]  # the words with a capital that both sides have


class Examples:
    """Threads may share it."""

    def __init__(self, word_list: WordList) -> None:
        self._word_list, self._linker = word_list, Linker(word_list)
        self.well_linked = not isinstance(word_list, NoWords)
        self._known: dict[tuple[str, str], Example] = {}

    def of(self, pairs: Sequence[tuple[str, str]]) -> list[Example]:
        if len(self._known) > _REMEMBERED:
            self._known = {}
        known = self._known
        if new := [pair for pair in dict.fromkeys(pairs) if pair not in known]:
            known.update(zip(new, self._prepared(new), strict=True))
        return [known[pair] for pair in pairs]

    def _prepared(self, pairs: Sequence[tuple[str, str]]) -> list[Example]:
        languages = self._word_list.source, self._word_list.target
        sides = [
            [own.tokeniser.segment(untagged(text)) for text in texts]
            for own, texts in zip(languages, zip(*pairs, strict=True), strict=True)
        ]
        source, target = (own.tokens(side) for own, side in zip(languages, sides, strict=True))
        carried = target.piece_ids.with_values(target.kinds * (target.kinds >= Kind.NUMBER))
        names = (
            frozenset(filter(str.istitle, map(str.lstrip, a.pieces))) & frozenset(map(str.lstrip, b.pieces))
            for a, b in zip(*sides, strict=True)
        )
        links = map(_never_unlinked, self._linker.judged_links(*sides), *sides)
        return list(
            map(
                Example,
                *sides,
                links,
                *(np.split(own.values, own.offsets[1:-1]) for own in (masked(source), carried)),
                names,
            )
        )


def _never_unlinked(links: Array, source: Segment, target: Segment) -> Array:
    """A word or two can only mean what their translation says."""
    shape = len(source.pieces), len(target.pieces), 1
    return (
        links if len(links) or math.prod(shape) > _FEW_CELLS else np.argwhere(np.ones(shape)).astype(np.int32)
    )
