"""Options from the requests' hints. Those that the table has too keep its scores, and gain the bonus."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from dragoman.engines.base import Request
from dragoman.engines.phrase.parts import HINTED, Parts
from dragoman.engines.phrase.wordings import Spelt
from dragoman.kernels.hashing import distinct, hash_rows, pair_keys
from dragoman.kernels.ragged import Array, Ragged, places_in_rows
from dragoman.kernels.tally import Tally
from dragoman.search.options import Options
from dragoman.text.languages import capitalises_nouns
from dragoman.text.orthography import Orthography
from dragoman.text.segments import Kind
from dragoman.text.tokens import Tokens
from dragoman.text.vocabulary import UNKNOWN
from dragoman.text.writing import Given, given_word

# The costs in nats of a phrase that the table lacks: of itself, and of each word.
_PHRASE_COST, _WORD_COST = 1.0, 2.0
_REORDERING = np.log(np.array([0.7, 0.08, 0.22] * 2, np.float32))
_FURTHER = 0.2  # the share that counts of each further example's bonus
_ECHO = 0.6  # the share of a hint's bonus for each token that its words earn in any other option too


class _Gathered(NamedTuple):
    """The hints of a batch."""

    phrases: Array  # `start` is by the batch's tokens, and `low` by `tokens`
    tokens: Tokens  # of the examples' targets
    texts: Ragged  # their words
    names: list[frozenset[str]]

    @classmethod
    def of(cls, requests: Sequence[Request], offsets: Array, target: Orthography) -> Self:
        hints = [own for request in requests for own in request.hints]
        tokens, sizes = (
            target.tokens(text for own in hints for text in own.targets),
            [len(own.phrases) for own in hints],
        )
        phrases = np.concatenate([own.phrases for own in hints])
        firsts = np.cumsum([0, *(len(own.targets) for own in hints[:-1])])
        origins = np.repeat(offsets[:-1], [len(request.hints) for request in requests])
        shifts = np.repeat(origins, sizes), tokens.offsets[phrases["example"] + np.repeat(firsts, sizes)]
        for fields, shift in zip((("start", "end"), ("low", "high")), shifts, strict=True):
            for field in fields:
                phrases[field] += shift.astype(np.int32)
        return cls(phrases, tokens, target.encode(tokens), [names for own in hints for names in own.names])

    def rows(self, values: Array) -> Ragged:
        """For each phrase, from values by position in the examples."""
        return Ragged.gather(
            values, self.phrases["low"], (self.phrases["high"] - self.phrases["low"]).astype(np.int64)
        )

    def spellings(self) -> Ragged:
        """The phrases' words, with unknown ones told apart."""
        hashes = (hash_rows(Ragged.from_strings(self.tokens.keys)) >> 33).astype(np.int32)[
            self.tokens.key_ids
        ]
        return self.rows(np.where(self.texts.values == UNKNOWN, hashes, self.texts.values))


def add_hints(table: Options, requests: Sequence[Request], offsets: Array, parts: Parts) -> Spelt:
    hints, known = _Gathered.of(requests, offsets, parts.target), len(table.starts)
    phrases, found = hints.phrases, _options(hints.phrases, hints.rows(hints.texts.values), parts)
    numbers, firsts = distinct(
        np.concatenate([_identities(table, table.words), _identities(found, hints.spellings())])
    )
    added = firsts[firsts >= known] - known
    options, column = Options.concatenate([table, found.take(added)]), parts.features.index(HINTED)
    bonuses, novelties = (
        _pooled(numbers[known:], phrases[name], len(firsts)) for name in ("bonus", "novelty")
    )
    kept = np.concatenate([numbers[:known], numbers[known:][added]])
    options.features[:, column] = (bonuses + novelties)[kept] + _echoes(
        options, found, phrases["bonus"], offsets
    )
    return Spelt(options, _spell_unknown(options, table, hints, phrases["low"][added], parts.target))


def _options(phrases: Array, words: Ragged, parts: Parts) -> Options:
    """With the scores of a phrase that was seen once."""
    lengths = (phrases["end"] - phrases["start"]).astype(np.int64)
    scores = np.zeros((len(phrases), len(parts.scores)), np.float32)
    guesses = {
        "p(source|target)": -_PHRASE_COST,
        "p(target|source)": -_PHRASE_COST,
        "lex(source|target)": -_WORD_COST * lengths,
        "lex(target|source)": -_WORD_COST * words.lengths,
        "rarity": -1,
    }
    for column, name in enumerate(parts.scores):
        scores[:, column] = guesses.get(name, 0)
    reordering = np.tile(_REORDERING, (len(phrases), 1))
    return parts.counted(
        Options(
            phrases["start"].astype(np.int64), lengths, words, phrases["links"].copy(), scores, reordering
        )
    )


def _identities(options: Options, words: Ragged) -> Array:
    return hash_rows(words) + pair_keys(options.starts, options.lengths)


def _pooled(numbers: Array, bonuses: Array, size: int) -> Array:
    """The highest bonus, and a share of the others."""
    highest = np.zeros(size, np.float32)
    np.maximum.at(highest, numbers, bonuses)
    return highest + _FURTHER * (np.bincount(numbers, bonuses, size) - highest)


def _echoes(options: Options, found: Options, bonuses: Array, offsets: Array) -> Array:
    def keys(own: Options) -> Array:
        return pair_keys(
            np.repeat(offsets.searchsorted(own.starts, "right"), own.words.lengths), own.words.values
        )

    numbers, firsts = distinct(heard := keys(found))
    highest = np.zeros(len(firsts))
    np.maximum.at(highest, numbers, np.repeat(bonuses / found.lengths, found.words.lengths))
    earned = Tally.of(heard[firsts], highest).get(keys(options), np.zeros(len(options.words.values)))
    return _ECHO * np.bincount(options.words.row_numbers(), earned, options.words.rows)


def _spell_unknown(
    options: Options, table: Options, hints: _Gathered, lows: Array, target: Orthography
) -> dict[int, dict[int, Given]]:
    """Words that the corpus lacks are written as in the example, and heard as the table's translation."""
    added, tokens, given = (
        np.arange(len(table.starts), len(options.starts)),
        hints.tokens,
        dict[int, dict[int, Given]](),
    )
    lengths, words = options.words.lengths[added], options.words.values[len(table.words.values) :]
    owners, places = np.repeat(added, lengths), places_in_rows(lengths)
    positions = np.repeat(lows, lengths) + places
    if not len(strange := np.flatnonzero((words == UNKNOWN) & (tokens.kinds[positions] < Kind.NUMBER))):
        return given
    origins = options.origins(added)[strange]
    words[strange] = _free_translations(table, target)[origins] * (origins >= 0)
    examples, nouns = hints.texts.row_numbers()[positions], capitalises_nouns(target.tokeniser.language)
    for option, place, position, example in zip(
        *(own[strange].tolist() for own in (owners, places, positions, examples)), strict=True
    ):
        word = given_word(tokens, position, first=True, verbatim=False)
        initial = position == tokens.offsets[example] and word.text.istitle()
        small = initial and not nouns and word.text not in hints.names[example]
        given.setdefault(option, {})[place] = word._replace(text=word.text.lower()) if small else word
    return given


def _free_translations(table: Options, target: Orthography) -> Array:
    """By position: the first one-word translation, if it is a word."""
    single = np.flatnonzero((table.lengths == 1) & (table.words.lengths == 1))[::-1]
    words = np.zeros(table.starts.max() + 1, np.int32)
    words[table.starts[single]] = table.words.values[table.words.offsets[single]]
    return words * (target.kinds[words] < Kind.MARK)
