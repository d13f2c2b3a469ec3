"""What speaks for or against each token of a translation. None of it depends on the engine that made it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from dragoman.engines.base import Request, Translation
from dragoman.engines.checked import Comparison
from dragoman.engines.confidence.support import PhraseSupport, gathered, keys_of, pooled, shared
from dragoman.engines.phrase.parts import Parts
from dragoman.engines.word_list import WordList
from dragoman.kernels.ragged import Array, Ragged, places_in_rows
from dragoman.lm.automaton import LanguageModel, start_state
from dragoman.lm.batch import matched_lengths, score_rows
from dragoman.lm.names import WORD_MODEL
from dragoman.text.segments import Kind, Segment
from dragoman.text.tokens import Tokens, count_as_words
from dragoman.text.vocabulary import END, UNKNOWN

Features = Iterator[tuple[str, Array]]
_LEAST_SCORE, _SCORE_UNIT = -12, 5  # of a language model, so that all features are of about one size


class Evidence(NamedTuple):
    names: list[str]
    tokens: Ragged  # a row for each segment, of [token, feature]
    are_words: Array  # by token
    segments: list[Segment]

    def means(self) -> Array:
        """[segment, feature]"""
        return self.tokens.sums() / self.tokens.lengths[:, None]


class Witness(NamedTuple):
    """What a model knows of a pair."""

    legs: Sequence[Parts]
    direct: bool  # whether the one leg's phrases were counted in the pair's own corpus

    def evidence(self, requests: Sequence[Request], translations: Sequence[Translation]) -> Evidence:
        """No source or translation is blank."""
        pairs = Comparison(WordList(self.legs), requests, [own.text for own in translations])
        sources, targets = pairs.sources, pairs.targets
        of_target = [
            *_kinds(pairs),
            *_lexical_support(pairs),
            *_fluency(self.legs[-1].language_models[WORD_MODEL], targets),
            *self._match_support(translations, targets),
        ]
        of_source = list(_source_coverage(pairs))
        if self.direct:
            phrases = PhraseSupport(self.legs[0], sources, targets)
            of_target += phrases.of_target()
            of_source += phrases.of_source()
        of_segment = [
            *((name, sources.with_values(own * 1.0).sums() / sources.lengths) for name, own in of_source),
            ("length", np.log(targets.lengths) / 2),
            ("length ratio", np.log(targets.lengths / sources.lengths).clip(-1, 1)),
            ("bias", np.ones(targets.rows)),
        ]
        columns = dict(of_target) | {name: np.repeat(own, targets.lengths) for name, own in of_segment}
        table = targets.with_values(np.column_stack(list(columns.values())))
        return Evidence(list(columns), table, count_as_words(pairs.written.kinds), pairs.segments)

    def _match_support(self, translations: Sequence[Translation], targets: Ragged) -> Features:
        target, matches = self.legs[-1].target, [own.match for own in translations]
        texts = ((match.translation or match.target) if match else "" for match in matches)
        stored = target.encode(target.tokens(map(target.tokeniser.segment, texts)))
        closeness = np.repeat(
            [(match.percent / 100) ** 2 if match else 0.0 for match in matches], targets.lengths
        )
        yield "match", closeness
        yield "word of match", closeness * shared(targets, stored, 1) * (targets.values != UNKNOWN)
        yield "phrase of match", closeness * shared(targets, stored, 3)


def _kinds(pairs: Comparison) -> Features:
    kinds, lengths = pairs.written.kinds, pairs.targets.lengths
    last = places_in_rows(lengths) == np.repeat(lengths - 1, lengths)
    # Names and identifiers are rightly left as they are.
    plain = np.array([key.isalpha() and key[1:] == key[1:].lower() for key in pairs.written.keys])
    yield "unknown", pairs.targets.values == UNKNOWN
    yield "unknown word", (pairs.targets.values == UNKNOWN) & plain[pairs.written.key_ids]
    yield "copied", np.isin(_spellings(pairs.written), _spellings(pairs.read)) & (kinds < Kind.MARK)
    yield "carried", kinds >= Kind.NUMBER
    yield "mark", kinds == Kind.MARK
    yield "last mark", (kinds == Kind.MARK) & last
    yield "spaced", pairs.written.spaced


def _spellings(tokens: Tokens) -> Array:
    return keys_of(Ragged.from_strings(tokens.keys).take(tokens.key_ids), tokens.piece_ids.row_numbers())


def _lexical_support(pairs: Comparison) -> Features:
    (renderings, keys), wanted = pairs.renderings, pairs.target_keys
    chances = gathered(np.maximum, keys, renderings.chances, wanted)
    yield "possible rendering", np.sqrt(chances)
    yield "usual rendering", chances**2
    yield "inverse rendering", np.sqrt(gathered(np.maximum, keys, renderings.inverse_chances, wanted))


def _fluency(lm: LanguageModel, targets: Ragged) -> Features:
    words = lm.tokens[np.insert(targets.values, targets.offsets[1:], END)]
    states = np.full(targets.rows, start_state(lm), np.uint32)
    scores, matches = score_rows(lm, Ragged.from_lengths(words, targets.lengths + 1), states)
    scores, lengths = scores.clip(_LEAST_SCORE) / _SCORE_UNIT, np.log(matched_lengths(lm, matches))
    at = np.arange(len(targets.values)) + targets.row_numbers()
    yield "frequency", lm.unigrams["score"][words[at]].clip(_LEAST_SCORE) / _SCORE_UNIT
    yield "fluency", scores[at]
    yield "next fluency", scores[at + 1]
    yield "n-gram", lengths[at]
    yield "next n-gram", lengths[at + 1]


def _source_coverage(pairs: Comparison) -> Features:
    (renderings, keys), (found, expected) = pairs.renderings, pairs.accounted()
    present = renderings.chances * np.isin(keys, pairs.target_keys)
    yield "omitted", expected * ~found
    yield "rendered", pooled(np.add, renderings.owners, present, len(found)).clip(max=1)
