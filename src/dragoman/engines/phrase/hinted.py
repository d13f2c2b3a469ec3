"""Options from the requests' hints. Those that the table has too keep its scores, and gain the bonus."""

from collections.abc import Sequence

import numpy as np

from dragoman.engines.base import Request
from dragoman.engines.phrase.parts import HINTED, Parts
from dragoman.engines.phrase.wordings import Spelt
from dragoman.kernels.hashing import distinct, hash_rows, pair_keys
from dragoman.kernels.ragged import Array, Ragged, places_in_rows
from dragoman.search.options import Options
from dragoman.text.languages import capitalises_nouns
from dragoman.text.orthography import Orthography
from dragoman.text.segments import Kind
from dragoman.text.tokens import Tokens
from dragoman.text.vocabulary import UNKNOWN
from dragoman.text.writing import Given, given_word

P = dict(p=1.0, lex=2.0, more=0.2)
_REORDERING = np.log(np.array([0.7, 0.08, 0.22] * 2, np.float32))


def add_hints(options: Options, requests: Sequence[Request], offsets: Array, parts: Parts) -> Spelt:
    hints = [
        (offset, own)
        for request, offset in zip(requests, offsets.tolist(), strict=False)
        for own in request.hints
    ]
    sizes, firsts = (
        [len(own.phrases) for _, own in hints],
        np.cumsum([0, *(len(own.targets) for _, own in hints)]),
    )
    phrases = np.concatenate([own.phrases for _, own in hints])
    tokens = parts.target.tokens(target for _, own in hints for target in own.targets)
    texts, examples = parts.target.encode(tokens), phrases["example"] + np.repeat(firsts[:-1], sizes)
    lows, lengths = (
        texts.offsets[examples] + phrases["low"],
        (phrases["high"] - phrases["low"]).astype(np.int64),
    )
    starts = phrases["start"] + np.repeat([offset for offset, _ in hints], sizes)
    found = _options(starts, phrases, Ragged.gather(texts.values, lows, lengths), parts)
    spellings = np.where(
        texts.values == UNKNOWN,
        hash_rows(Ragged.from_strings(tokens.keys))[tokens.key_ids] >> 33,
        texts.values,
    )
    numbers, news = distinct(
        np.concatenate(
            [
                _identities(options, options.words),
                _identities(found, Ragged.gather(spellings.astype(np.int32), lows, lengths)),
            ]
        )
    )
    known, own = numbers[: len(options.starts)], numbers[len(options.starts) :]
    bonuses = _pooled(own, examples, phrases["bonus"], len(news))
    added = news[news >= len(known)] - len(known)
    found, column = found.take(added), parts.features.index(HINTED)
    options.features[:, column], found.features[:, column] = bonuses[known], bonuses[own[added]]
    names = [own for _, hint in hints for own in hint.names]
    given = _spell_unknown(found, options, lows[added], tokens, texts, names, parts.target)
    return Spelt(
        Options.concatenate([options, found]), {len(known) + option: words for option, words in given.items()}
    )


def _options(starts: Array, phrases: Array, words: Ragged, parts: Parts) -> Options:
    """With the scores of a phrase that was seen once."""
    lengths = (phrases["end"] - phrases["start"]).astype(np.int64)
    scores = np.zeros((len(starts), len(parts.scores)), np.float32)
    guesses = {
        "p(source|target)": -P["p"],
        "p(target|source)": -P["p"],
        "lex(source|target)": -P["lex"] * lengths,
        "lex(target|source)": -P["lex"] * words.lengths,
        "rarity": -1,
    }
    for column, name in enumerate(parts.scores):
        scores[:, column] = guesses.get(name, 0)
    reordering = np.tile(_REORDERING, (len(starts), 1))
    return parts.counted(
        Options(starts.astype(np.int64), lengths, words, phrases["links"].copy(), scores, reordering)
    )


def _identities(options: Options, words: Ragged) -> Array:
    return hash_rows(words) + pair_keys(options.starts, options.lengths)


def _pooled(numbers: Array, examples: Array, bonuses: Array, size: int) -> Array:
    """The highest bonus, and a share of the others."""
    highest = np.zeros(size, np.float32)
    np.maximum.at(highest, numbers, bonuses)
    return highest + P["more"] * (np.bincount(numbers, bonuses, size) - highest)


def _spell_unknown(
    found: Options,
    table: Options,
    lows: Array,
    tokens: Tokens,
    texts: Ragged,
    names: Sequence[frozenset[str]],
    target: Orthography,
) -> dict[int, dict[int, Given]]:
    """Words that the corpus lacks are written as in the example, and heard as the table's translation."""
    words = found.words
    if not len(strange := np.flatnonzero(words.values == UNKNOWN)):
        return {}
    owners, places = words.row_numbers()[strange], places_in_rows(words.lengths)[strange]
    positions = lows[owners] + places
    worded = tokens.kinds[positions] < Kind.NUMBER
    origins = found.origins(np.arange(words.rows))[strange]
    words.values[strange] = np.where(
        worded & (origins >= 0), _free_translations(table, target)[origins], UNKNOWN
    )
    examples, given = texts.row_numbers()[positions], dict[int, dict[int, Given]]()
    for option, place, position, example in zip(
        *(own[worded].tolist() for own in (owners, places, positions, examples)), strict=True
    ):
        word = given_word(tokens, position, first=True, verbatim=False)
        initial = (
            position == texts.offsets[example] and word.text.istitle() and word.text not in names[example]
        )
        small = initial and not capitalises_nouns(target.tokeniser.language)
        given.setdefault(option, {})[place] = word._replace(text=word.text.lower()) if small else word
    return given


def _free_translations(table: Options, target: Orthography) -> Array:
    """By position: the first one-word translation, if it is a word."""
    single = np.flatnonzero((table.lengths == 1) & (table.words.lengths == 1))[::-1]
    words = np.zeros(table.starts.max() + 1, np.int32)
    words[table.starts[single]] = table.words.values[table.words.offsets[single]]
    return words * (target.kinds[words] < Kind.MARK)
