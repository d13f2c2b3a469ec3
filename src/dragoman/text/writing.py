"""The way from a translation's words back to text: carried tokens, letter case and spacing."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from dragoman.kernels.ragged import Array, Ragged
from dragoman.text.casing import capitalise, upper_case
from dragoman.text.numbers import respell
from dragoman.text.orthography import Orthography
from dragoman.text.segments import Kind, Segment
from dragoman.text.spacing import symbol_of
from dragoman.text.tokens import Tokens
from dragoman.text.vocabulary import UNKNOWN

NO_ORIGIN = -1
_WORD, _MARK, _NUMBER, _TAG = (kind.value for kind in (Kind.WORD, Kind.MARK, Kind.NUMBER, Kind.TAG))


class Drafts(NamedTuple):
    """Translations as words. Unknown words, numbers and placeholders take the text of their origin."""

    words: Ragged
    origins: Array  # by word: the position in the source `Tokens` that it is linked to
    sources: Array  # by draft: the segment that it translates


class _Source(NamedTuple):
    """One source segment, by position."""

    segment: Segment
    texts: list[str]
    keys: list[str]
    kinds: list[int]

    def gap_before(self, position: int) -> str:
        piece = self.segment.pieces[position]
        return piece[: len(piece) - len(self.texts[position])]

    def is_inner(self, position: int) -> bool:
        """Whether the gap before the position is inside a run such as A1:B5 or f(x), so must stay shut."""
        return self._reaches_word(range(position, 0, -1), -1) and self._reaches_word(
            range(position, len(self.texts)), 0
        )

    def _reaches_word(self, gaps: range, side: int) -> bool:
        for position in gaps[:8]:
            if self.gap_before(position):
                return False
            if self.kinds[position + side] != _MARK:
                return True
        return False


class Writer:
    """Writes drafts as the target's corpus would."""

    def __init__(self, source: Orthography, target: Orthography) -> None:
        self._source, self._target = source, target
        self._language = target.tokeniser.language
        self._between = lru_cache(4096)(target.spacing.between)
        self._knows = lru_cache(4096)(target.spacing.knows)

    def write(self, segments: Sequence[Segment], tokens: Tokens, drafts: Drafts) -> list[Segment]:
        target, (words, origins, sources) = self._target, drafts
        known, inverse = np.unique(words.values, return_inverse=True)
        spellings = np.array(target.spellings.take(known).strings(), object)[inverse]
        kinds = target.kinds[words.values]
        copied = words.values == UNKNOWN
        spellings[copied] = np.array(tokens.texts, object)[tokens.piece_ids.values[origins[copied]]]
        if target.tokeniser.pretokenised:
            return [_spaced_out(row) for row in words.with_values(spellings).lists()]
        symbols = list(map(symbol_of, target.vocabulary.words(known), target.kinds[known].tolist()))
        kinds[copied] = tokens.kinds[origins[copied]]
        local = np.where(
            origins == NO_ORIGIN, NO_ORIGIN, origins - tokens.offsets[sources][words.row_numbers()]
        )
        columns = (
            spellings,
            np.where(copied, "", np.array(symbols, object)[inverse]),
            kinds,
            local,
            target.casing.sentence_starts(words, kinds),
        )
        rows = zip(*(words.with_values(column).lists() for column in columns), strict=True)
        described = _describe(segments, tokens)
        return [self._write_one(described[source], *row) for source, row in zip(sources, rows, strict=True)]

    def _write_one(
        self,
        source: _Source,
        texts: list[str],
        symbols: list[str],
        kinds: list[int],
        origins: list[int],
        starts: list[bool],
    ) -> Segment:
        if _TAG in kinds:  # in the source's order, tags nest as they did there
            tags = [position for position, kind in enumerate(kinds) if kind == _TAG]
            for position, origin in zip(tags, sorted(origins[tag] for tag in tags), strict=True):
                origins[position] = origin
        for position, (kind, origin) in enumerate(zip(kinds, origins, strict=True)):
            if kind >= _NUMBER:
                texts[position] = self._carry(source, origin)
            if not symbols[position]:
                symbols[position] = symbol_of(source.keys[origin], kind)
        verbatim = [
            origin != NO_ORIGIN and (kind >= _NUMBER or text == source.texts[origin])
            for text, kind, origin in zip(texts, kinds, origins, strict=True)
        ]
        gaps = [source.gap_before(0), *map(self._between, symbols, symbols[1:])]
        for position in range(1, len(texts)):
            if verbatim[position - 1] or verbatim[position]:
                pair = slice(position - 1, position + 1)
                kept = self._kept_gap(source, symbols[pair], kinds[pair], origins[pair], verbatim[pair])
                gaps[position] = gaps[position] if kept is None else kept
        self._restore_case(source, texts, kinds, starts)
        pieces = list(map(str.__add__, gaps, texts))
        text = source.segment.text
        return Segment("".join(pieces) + text[len(text.rstrip(source.segment.spaces)) :], pieces)

    def _carry(self, source: _Source, origin: int) -> str:
        text = source.texts[origin]
        if source.kinds[origin] != _NUMBER or text.isdigit():
            return text
        if (
            origin > 1
            and source.kinds[origin - 2] == _WORD
            and source.texts[origin - 1] == "("
            and source.is_inner(origin)
        ):
            return text  # the arguments of MAX(1,2)
        return respell(source.texts, origin, self._source.numbers, self._target.numbers)

    def _kept_gap(
        self, source: _Source, symbols: list[str], kinds: list[int], origins: list[int], verbatim: list[bool]
    ) -> str | None:
        """The source's own gap, where it knows better than the target's corpus."""
        left, right = origins
        foreign = [
            same and (kind == _TAG or (kind == _MARK and not self._knows(symbol)))
            for symbol, kind, same in zip(symbols, kinds, verbatim, strict=True)
        ]
        if all(verbatim) and left + 1 == right:
            known_mark = any(kind == _MARK and not alien for kind, alien in zip(kinds, foreign, strict=True))
            return None if known_mark and not source.is_inner(right) else source.gap_before(right)
        if Kind.UNSPACED in source.kinds or (
            _MARK in kinds and not any(foreign[n] for n in (0, 1) if kinds[n] == _MARK)
        ):
            return None
        if foreign[0] and left + 1 < len(source.texts) and source.kinds[left + 1] != _MARK:
            return source.gap_before(left + 1)
        if foreign[1] and right > 0 and source.kinds[right - 1] != _MARK:
            return source.gap_before(right)
        return None

    def _restore_case(self, source: _Source, texts: list[str], kinds: list[int], starts: list[bool]) -> None:
        words = [text for text, kind in zip(source.texts, source.kinds, strict=True) if kind == _WORD]
        letters = "".join(words)
        if len(letters) > 3 and letters.isupper() and Kind.UNSPACED not in source.kinds:
            for position, kind in enumerate(kinds):
                texts[position] = (
                    upper_case(texts[position], self._language) if kind == _WORD else texts[position]
                )
            return
        first = next(
            (
                text[0]
                for text, kind in zip(source.texts, source.kinds, strict=True)
                if kind not in (_MARK, _TAG)
            ),
            "",
        )
        capital = first.isupper() or (not first.islower() and self._target.casing.capitalises)
        for position in (position for position, start in enumerate(starts) if start):
            if capital:
                texts[position] = capitalise(texts[position], self._language)
            capital = self._target.casing.capitalises


def _describe(segments: Sequence[Segment], tokens: Tokens) -> list[_Source]:
    texts = [tokens.texts[piece] for piece in tokens.piece_ids.values.tolist()]
    keys = [tokens.keys[key] for key in tokens.key_ids.tolist()]
    kinds = tokens.kinds.tolist()
    spans = pairwise(tokens.offsets.tolist())
    return [
        _Source(segment, texts[start:end], keys[start:end], kinds[start:end])
        for segment, (start, end) in zip(segments, spans, strict=True)
    ]


def _spaced_out(words: list[str]) -> Segment:
    return Segment(" ".join(words), words[:1] + [" " + word for word in words[1:]], " ")
