"""The way from a translation's words back to text: carried tokens, letter case and spacing."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from dragoman.kernels.ragged import Array, Ragged
from dragoman.text.casing import capitalise, is_shouted, upper_case
from dragoman.text.numbers import respell
from dragoman.text.orthography import Orthography
from dragoman.text.protected import NAMELESS
from dragoman.text.segments import Kind, Segment
from dragoman.text.spacing import symbol_of
from dragoman.text.tokens import Tokens
from dragoman.text.vocabulary import UNKNOWN

NO_ORIGIN = -1
_WORD, _UNSPACED, _MARK, _NUMBER, _PLACEHOLDER, _TAG = map(int, Kind)  # plain numbers compare faster
_LONGEST_RUN = 8  # marks between two words


class Given(NamedTuple):
    """A word that is written as a glossary or a correction has it."""

    text: str
    symbol: str
    kind: int
    gap: str | None  # before it; for the first word of a wording, the corpus decides
    verbatim: bool  # whether it takes no capital from its sentence


def given_word(tokens: Tokens, position: int, first: bool, verbatim: bool) -> Given:
    piece, key = tokens.piece_ids.values[position], tokens.key_ids[position]
    text, kind = tokens.texts[piece], int(tokens.key_kinds[key])
    gap = None if first else tokens.pieces[piece].removesuffix(text)
    symbol = symbol_of(tokens.keys[key], kind) if kind != _MARK else Kind.WORD.name  # C++ is spaced as a word
    return Given(text, symbol, kind, gap, verbatim or kind >= _NUMBER)


class Drafts(NamedTuple):
    """Translations as words. Unknown words, numbers and placeholders take the text of their origin."""

    words: Ragged
    origins: Array  # by word: the position in the source `Tokens` that it is linked to
    sources: Array  # by draft: the segment that it translates
    given: Mapping[int, Given] = {}  # by word


@dataclass(slots=True)
class _Word:
    text: str
    symbol: str  # for spacing; "" for a word that the target's corpus lacks
    kind: int
    origin: int  # within the source segment
    starts_sentence: bool
    verbatim: bool = False  # whether it is its origin, unchanged
    given: Given | None = None

    @property
    def keeps_case(self) -> bool:
        return bool(self.given and self.given.verbatim)


class _Source(NamedTuple):
    """One source segment, by position."""

    segment: Segment
    texts: list[str]
    keys: list[str]
    kinds: list[int]

    def gap_before(self, position: int) -> str:
        return self.segment.pieces[position].removesuffix(self.texts[position])

    def is_inner(self, position: int) -> bool:
        """Whether the gap before the position is inside a run such as A1:B5 or f(x), so must stay shut."""
        leftwards, rightwards = range(position, 0, -1), range(position, len(self.texts))
        return self._reaches_word(leftwards, -1) and self._reaches_word(rightwards, 0)

    def is_argument(self, position: int) -> bool:
        """As in MAX(1,2), which is not one number."""
        return position > 1 and self.texts[position - 1] == "(" and self.is_inner(position)

    def first_letter(self) -> str:
        return next(
            (t[0] for t, kind in zip(self.texts, self.kinds, strict=True) if kind not in (_MARK, _TAG)), ""
        )

    def _reaches_word(self, gaps: range, side: int) -> bool:
        for position in gaps[:_LONGEST_RUN]:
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
        self._governs = lru_cache(4096)(target.spacing.governs)

    def write(self, segments: Sequence[Segment], tokens: Tokens, drafts: Drafts) -> list[Segment]:
        target, (words, origins, sources, given) = self._target, drafts
        known, inverse = np.unique(words.values, return_inverse=True)
        spellings = np.array(target.spellings.take(known).strings(), object)[inverse]
        copied = words.values == UNKNOWN
        spellings[copied] = np.array(tokens.texts, object)[tokens.piece_ids.values[origins[copied]]]
        spellings[list(given)] = [word.text for word in given.values()]
        if target.tokeniser.pretokenised:
            return [_spaced_out(row) for row in words.with_values(spellings).lists()]
        symbols = np.array(
            list(map(symbol_of, target.vocabulary.words(known), target.kinds[known].tolist())), object
        )
        kinds = target.kinds[words.values]
        kinds[copied] = tokens.kinds[origins[copied]]
        kinds[list(given)] = [word.kind for word in given.values()]
        local = np.maximum(origins - tokens.offsets[sources][words.row_numbers()], NO_ORIGIN)
        starts = target.casing.sentence_starts(words, kinds)
        columns = spellings, np.where(copied, "", symbols[inverse]), kinds, local, starts
        every = list(map(_Word, *(column.tolist() for column in columns)))
        for position, word in given.items():
            starts_sentence = every[position].starts_sentence
            every[position] = _Word(word.text, word.symbol, _WORD, NO_ORIGIN, starts_sentence, given=word)
        described, spans = _describe(segments, tokens), pairwise(words.offsets.tolist())
        return [self._write_one(described[s], every[a:b]) for s, (a, b) in zip(sources, spans, strict=True)]

    def _write_one(self, source: _Source, words: list[_Word]) -> Segment:
        _restore_order(source, words)
        for word in words:
            if word.kind >= _NUMBER:
                word.text, word.verbatim = self._carry(source, word.origin), True
            else:
                word.verbatim = word.origin != NO_ORIGIN and word.text == source.texts[word.origin]
            word.symbol = word.symbol or symbol_of(source.keys[word.origin], word.kind)
        gaps = [source.gap_before(0), *(self._gap(source, *pair) for pair in pairwise(words))]
        self._restore_case(source, words)
        pieces = [gap + word.text for gap, word in zip(gaps, words, strict=True)]
        text = source.segment.text
        return Segment("".join(pieces) + text[len(text.rstrip(source.segment.spaces)) :], pieces)

    def _carry(self, source: _Source, origin: int) -> str:
        text = source.texts[origin]
        if source.kinds[origin] != _NUMBER or text.isdigit() or source.is_argument(origin):
            return text
        return respell(source.texts, origin, self._source.numbers, self._target.numbers)

    def _gap(self, source: _Source, left: _Word, right: _Word) -> str:
        """The corpus's, except where the source knows better."""
        if right.given and right.given.gap is not None:
            return right.given.gap
        if left.verbatim or right.verbatim:
            punctuated = any(word.kind == _MARK and self._governs(word.symbol) for word in (left, right))
            if left.verbatim and right.verbatim and left.origin + 1 == right.origin:
                if not punctuated or source.is_inner(right.origin) or _TAG in (left.kind, right.kind):
                    return source.gap_before(right.origin)
            elif not punctuated:
                for word, gap, beside in ((left, left.origin + 1, 0), (right, right.origin, -1)):
                    own_spacing = word.verbatim and word.kind in (_MARK, _TAG) and 0 < gap < len(source.texts)
                    if own_spacing and source.kinds[gap + beside] not in (_MARK, _UNSPACED):
                        return source.gap_before(gap)
        # A corpus that has A1:B5 must not close up "line 3: %s".
        after_stop = (
            right.kind >= _NUMBER and right.origin > 0 and source.texts[right.origin - 1] == left.text
        )
        kept = source.gap_before(right.origin) if after_stop and left.text in ",:;." else ""
        return self._between(left.symbol, right.symbol) or kept

    def _restore_case(self, source: _Source, words: list[_Word]) -> None:
        if is_shouted(source.texts, source.kinds) and not self._source.casing.all_capitals:
            for word in words:
                if word.kind == _WORD and not word.verbatim and not word.keeps_case:
                    word.text = upper_case(word.text, self._language)
            return
        first, usual = source.first_letter(), self._target.casing.capitalises
        for number, word in enumerate(word for word in words if word.starts_sentence):
            wanted = usual if number else first.isupper() or (usual and not first.islower())
            if wanted and not word.keeps_case:
                word.text = capitalise(word.text, self._language)


def _restore_order(source: _Source, words: list[_Word]) -> None:
    """The search keeps tags and nameless placeholders in order, but a phrase may swap its own."""
    carried = [word for word in words if word.kind >= _PLACEHOLDER]
    tags = [word for word in carried if word.kind == _TAG]
    for ordered in (tags, [word for word in carried if NAMELESS.fullmatch(source.texts[word.origin])]):
        for word, origin in zip(ordered, sorted(word.origin for word in ordered), strict=True):
            word.origin = origin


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
