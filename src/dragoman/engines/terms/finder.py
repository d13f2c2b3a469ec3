"""Finds a glossary's terms in a segment: the longest, on whole words, in any case and inflected."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from dragoman.engines.terms.index import Entry, Index
from dragoman.engines.terms.inflection import Inflector
from dragoman.search.coverage import LONGEST_PHRASE
from dragoman.text.endings import change_between, cuts, shared_letters, unaccented
from dragoman.text.languages import capitalises_nouns
from dragoman.text.orthography import Orthography
from dragoman.text.segments import Segment, Span
from dragoman.text.terms import Term, key_of

_REMEMBERED = 1 << 16
_UNPLACED = Span(0, 0)  # a term is remembered by its text, and gets its span where it is met


class _Reading(NamedTuple):
    """Some tokens as a glossary's key."""

    key: str
    changed: tuple[str, str] | None = None  # the first word that the text inflects, and its form there


class Finder:
    """Of equally long terms, one as written wins, and then the first index. Threads may share it."""

    def __init__(
        self,
        indexes: Sequence[Index],
        target: Orthography,
        inflector: Inflector | None,
        languages: Sequence[str],
    ) -> None:
        """`languages` are those in which the terms may be met on the way."""
        self._indexes, self._target, self._inflector, self._languages = indexes, target, inflector, languages
        self._beginnings = indexes[0].beginnings.union(*(index.beginnings for index in indexes[1:]))
        self._readings = lru_cache(_REMEMBERED)(self._read)
        self._term = lru_cache(_REMEMBERED)(self._make_term)

    def terms(self, segment: Segment) -> list[Term]:
        tokens, taken = segment.tokens, bytearray(len(segment.pieces))
        found = [
            (first, last, reading)
            for first in range(len(tokens))
            for last, reading in self._keys_from(segment.pieces, first)
        ]
        terms = []
        for first, last, reading in sorted(found, key=lambda own: (own[0] - own[1], bool(own[2].changed))):
            span = Span(tokens[first].start, tokens[last].end)
            if not any(taken[first : last + 1]) and (term := self._term(reading, span.of(segment.text))):
                taken[first : last + 1] = b"\1" * (last + 1 - first)
                terms.append(term._replace(span=span))
        return sorted(terms)

    def _keys_from(self, pieces: Sequence[str], first: int) -> Iterator[tuple[int, _Reading]]:
        begun = [_Reading("")]
        for last in range(first, min(first + LONGEST_PHRASE, len(pieces))):
            gap = " " * (last > first and pieces[last][0].isspace())
            begun = [
                _Reading(key, so_far.changed or own.changed)
                for so_far in begun
                for own in self._readings(pieces[last])
                if (key := so_far.key + gap + own.key) in self._beginnings
            ]
            if not begun:
                return
            yield from (
                (last, own) for own in begun if any(own.key in index.entries for index in self._indexes)
            )

    def _read(self, piece: str) -> list[_Reading]:
        form = key_of(piece)
        stems = [stem for stem, _ in cuts(unaccented(form))] if self._inflector and form.isalpha() else []
        akin = dict.fromkeys(
            word for index in self._indexes for stem in stems for word in index.words_by_stem.get(stem, ())
        )
        words = sorted(
            (word for word in akin if word != form and len(word) <= len(form) and change_between(word, form)),
            key=len,
            reverse=True,
        )
        return [_Reading(form), *(_Reading(word, (word, form)) for word in words)] if form else []

    def _make_term(self, reading: _Reading, written: str) -> Term | None:
        for index in self._indexes:
            if fitting := [entry for entry in index.entries.get(reading.key, ()) if entry.fits(written)]:
                entry = next((entry for entry in fitting if entry.source == written), fitting[0])
                break
        else:
            return None
        if not entry.target or entry.target == entry.source:
            everywhere = dict.fromkeys(self._languages, written)
            return None if reading.changed else Term(_UNPLACED, written, (), everywhere, verbatim=True)
        elsewhere = {tag: wording for tag in self._languages if (wording := entry.wording_in(tag))}
        return self._inflected(
            reading, self._target.tokeniser.segment(self._cased(entry, written)), elsewhere
        )

    def _inflected(self, reading: _Reading, wording: Segment, elsewhere: dict[str, str]) -> Term | None:
        words: Sequence[str] | None = [token.text.lower() for token in wording.tokens]
        if not self._inflector:
            return Term(_UNPLACED, wording.text, (), elsewhere)
        if words and reading.changed:
            words = self._inflector.inflect(reading.changed, words)
        if not words:
            return None
        source = reading.key.replace(*reading.changed or ("", "")).split()
        inflected = bool(reading.changed)
        variants = [_respelt(wording, own) for own in self._inflector.variants(source, words, inflected)]
        return Term(
            _UNPLACED,
            _respelt(wording, words),
            variants,
            {} if inflected else elsewhere,
            inflected=inflected,
        )

    def _cased(self, entry: Entry, written: str) -> str:
        """Capitals that the entry has on both sides, and the text lacks, are only the glossary's style."""
        styled = entry.source[0].isupper() and written[0].islower()
        shouted = entry.source.isupper() and entry.target.isupper() and not written.isupper()
        if not (styled or shouted) or self._target.tokeniser.pretokenised:
            return entry.target
        casing, segment = self._target.casing, self._target.tokeniser.segment(entry.target)
        tokens = [token.text for token in segment.tokens]
        usual = casing.usual[casing.lower.ids(map(str.lower, tokens))]
        spelt = zip(segment.pieces, tokens, self._target.vocabulary.words(usual), usual.tolist(), strict=True)
        return "".join(
            piece.replace(
                token, word if known and word.lower() == token.lower() else self._unknown(token, shouted)
            )
            for piece, token, word, known in spelt
        )

    def _unknown(self, word: str, shouted: bool) -> str:
        """A word that the corpus lacks is taken for a noun."""
        if not (word.istitle() or shouted):
            return word
        return word.capitalize() if capitalises_nouns(self._target.tokeniser.language) else word.lower()


def _respelt(wording: Segment, words: Sequence[str]) -> str:
    """With these words in lower case for its own, whose capitals stay."""
    spelt = zip(wording.pieces, wording.tokens, words, strict=True)
    return "".join(
        piece.removesuffix(token.text) + _cased_like(token.text, word) for piece, token, word in spelt
    )


def _cased_like(model: str, word: str) -> str:
    if word == model.lower():
        return model
    if shared := shared_letters(model.lower(), word):
        return model[:shared] + word[shared:]
    return word.capitalize() if model.istitle() else word
