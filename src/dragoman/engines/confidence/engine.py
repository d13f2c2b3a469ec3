"""Any engine, with the confidence of each translation and of its words."""

from collections.abc import Iterator, Sequence
from itertools import compress, islice

from dragoman.engines.base import Engine, Request, Translation, Word
from dragoman.engines.confidence.evidence import Witness
from dragoman.engines.confidence.scale import Scale
from dragoman.memory.matches import REPAIRED
from dragoman.text.characters import is_blank
from dragoman.text.segments import Kind, Span, Token, Tokeniser, kind_of
from dragoman.text.terms import folded

_REPAIRED, _TERM = 0.95, 0.95
_MOST = 0.99  # only a person's translation is certain
_DIGITS = 3


class ConfidentEngine:
    """Without a witness, only what the memory gives has a confidence."""

    def __init__(self, engine: Engine, target: Tokeniser, witness: Witness | None, scale: Scale) -> None:
        self._engine, self._target, self._witness, self._scale = engine, target, witness, scale

    def translate(self, requests: Sequence[Request]) -> list[list[Translation]]:
        results = self._engine.translate(requests)
        pairs = [(request, own) for request, listed in zip(requests, results, strict=True) for own in listed]
        open_ones = [bool(self._witness) and is_open(*pair) for pair in pairs]
        estimated = self._estimated(list(compress(pairs, open_ones)))
        judged = (
            next(estimated) if wanted else self._settled(*pair)
            for pair, wanted in zip(pairs, open_ones, strict=True)
        )
        return [list(islice(judged, len(listed))) for listed in results]

    def _estimated(self, pairs: Sequence[tuple[Request, Translation]]) -> Iterator[Translation]:
        assert self._witness
        evidence = self._witness.evidence(*zip(*pairs, strict=True))
        of_tokens, of_segments = (own.clip(max=_MOST).round(_DIGITS) for own in self._scale.chances(evidence))
        chances, are_words = (
            evidence.tokens.with_values(own).lists() for own in (of_tokens, evidence.are_words)
        )
        for row, (request, translation) in enumerate(pairs):
            words = list(compress(map(_word, evidence.segments[row].tokens, chances[row]), are_words[row]))
            judged = translation._replace(confidence=float(of_segments[row]), words=words)
            yield self._trusting_terms(request, judged) if request.terms and words else judged

    def _settled(self, request: Request, translation: Translation) -> Translation:
        match = translation.match
        if match and match.is_used_as(translation.text):
            chance, tokens = (
                _REPAIRED if match.kind == REPAIRED else 1.0,
                self._target.segment(translation.text).tokens,
            )
            words = [_word(own, chance) for own in tokens if kind_of(own.text) not in (Kind.MARK, Kind.TAG)]
            return translation._replace(confidence=chance, words=words)
        lost = is_blank(translation.text) and not is_blank(request.segment.text)
        return translation._replace(confidence=0.0) if lost else translation

    def _trusting_terms(self, request: Request, judged: Translation) -> Translation:
        """The corpus may never have had a wording that the glossary asks for."""
        wordings = (self._target.segment(term.wording) for term in request.terms)
        wanted = {folded(token.text) for wording in wordings for token in wording.tokens}
        words = [
            Word(span, max(chance, _TERM * (folded(span.of(judged.text)) in wanted)))
            for span, chance in judged.words
        ]
        gain = sum(new.confidence - old.confidence for new, old in zip(words, judged.words, strict=True))
        confidence = min((judged.confidence or 0) + gain / len(words), _MOST)
        return judged._replace(confidence=round(confidence, _DIGITS), words=words)


def is_open(request: Request, translation: Translation) -> bool:
    """Whether it is a machine's work, with something on both sides to judge it by."""
    recalled = translation.match and translation.match.is_used_as(translation.text)
    return not (recalled or is_blank(request.segment.text) or is_blank(translation.text))


def _word(token: Token, chance: float) -> Word:
    return Word(Span(token.start, token.end), chance)
