"""Which stored pairs a request draws on, and how much each of their phrases counts.

The figures were chosen on dev sets: those of corrections by learning each reference after translating it.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from dragoman.engines.hints import Hints
from dragoman.engines.recall.examples import Examples
from dragoman.engines.recall.extraction import shared_phrases
from dragoman.kernels.ragged import Array, Ragged, heaviest
from dragoman.memory.keys import Keys, masked
from dragoman.memory.learnt import Learnt, related
from dragoman.memory.matches import SUSPECT, Match
from dragoman.memory.search import PairMemory
from dragoman.text.tokens import Tokens, count_as_words

LEAST_TO_STEER = 60  # percent, for a training segment
_LONGEST = 1000  # tokens of a request
_COMMON, _RAREST = np.exp(-2), 1e-4  # shares of the segments: a word that is in more has no rarity
_CORRECTIONS, _WORDS_A_CORRECTION = 8, 4  # a request draws on so many, and one more for so many words
_OLDER, _WORSE = 0.9, 0.5  # what a correction and a match keep of the say of the one before
_UNTRAINED = 4.0  # times the say, for a match that the engines have not learnt from
_TRAINED = 2.2  # times the square of the likeness, for one that they have
_NEXT, _BEHIND = 0.8, 0.95  # what such a one keeps for each match before it, and each percent below the best
_NO_HELP = 0.3  # the similarity at which a match has no say
# A phrase's bonus for each token and for its words' rarity: from a match, and from a correction.
_OF_MATCH, _OF_CORRECTION = (1.2, 0.18), (0.3, 0.18)
_LONGER, _IN_RUN = 0.4, 0.3  # more for each further token, and for the log of the matching run's length
_NEWS, _RARE_ENOUGH = 2.5, (1.0, 2.0)  # for a word that a correction translates in a new way
_TAUGHT, _TERM = 15.0, 4  # a correction of so few tokens teaches a term, and twice as surely if it has two
_WHOLE = 0.6  # more for each unit of rarity, if the request has all of a correction's source


@dataclass
class _Say:
    as_match: float = 0
    as_correction: float = 0


def hints_for(
    memory: PairMemory, examples: Examples, tokens: Tokens, keys: Keys, matches: Sequence[Sequence[Match]]
) -> list[Hints | None]:
    asked, rarities = masked(tokens), _rarities(memory, keys.words.values)
    drawn = _drawn(memory, keys.words, rarities, matches)
    drawn = [own if size <= _LONGEST else {} for own, size in zip(drawn, asked.lengths.tolist(), strict=True)]
    if not any(drawn):
        return [None] * len(drawn)
    chosen, firsts = examples.of([pair for own in drawn for pair in own]), np.cumsum([0, *map(len, drawn)])
    owners = np.repeat(np.arange(len(drawn)), np.diff(firsts))
    phrases, by_token = shared_phrases(asked.take(owners), chosen), np.zeros(len(asked.values))
    by_token[count_as_words(tokens.kinds)] = rarities
    says = np.array([(say.as_match, say.as_correction) for own in drawn for say in own.values()])
    sizes, numbers = np.array([len(example.keys) for example in chosen]), phrases["example"].copy()
    _weigh(phrases, asked.offsets[owners[numbers]], by_token, says[numbers], sizes[numbers])
    phrases["example"] -= firsts[owners[numbers]].astype(np.int32)
    edges, targets, names = (
        numbers.searchsorted(firsts),
        [own.target for own in chosen],
        [own.names for own in chosen],
    )
    return [
        Hints(targets[first:last], names[first:last], phrases[start:end]) if start < end else None
        for first, last, start, end in zip(firsts, firsts[1:], edges, edges[1:], strict=False)
    ]


def _drawn(
    memory: PairMemory, words: Ragged, rarities: Array, matches: Sequence[Sequence[Match]]
) -> list[dict[tuple[str, str], _Say]]:
    drawn: list[dict[tuple[str, str], _Say]] = [defaultdict(_Say) for _ in matches]
    for says, own in zip(drawn, matches, strict=True):
        for rank, match in enumerate(own):
            if match.correction or (
                memory.steers and match.percent >= LEAST_TO_STEER and match.doubt != SUSPECT
            ):
                says[match.source, match.target].as_match = _say_of(match, rank, own[0])
    if learnt := [holding for holding in memory.holdings if isinstance(holding, Learnt)]:
        most = _CORRECTIONS + words.lengths // _WORDS_A_CORRECTION
        for says, corrections in zip(drawn, related(learnt, words, rarities, most), strict=True):
            for rank, correction in reversed(list(enumerate(corrections))):
                says[correction.source, correction.target].as_correction = _OLDER**rank
    return drawn


def _say_of(match: Match, rank: int, best: Match) -> float:
    """The engines have learnt from a training segment already, so it adds little unless it is very close."""
    likeness = max(match.percent / 100 - _NO_HELP, 0)
    if match.correction:
        return _UNTRAINED * likeness * _WORSE**rank
    return _TRAINED * likeness**2 * _NEXT**rank * _BEHIND ** max(best.percent - match.percent, 0)


def _rarities(memory: PairMemory, words: Array) -> Array:
    """By the oldest holding, which is the training text if there is any. In a handful, no word is common."""
    shelf = memory.holdings[0].shelf
    starts, ends = shelf.by_word.ranges(words)
    return np.log(_COMMON / ((ends - starts) / (shelf.words.rows + 100) + _RAREST)).clip(0.01)


def _weigh(phrases: Array, origins: Array, rarities: Array, says: Array, sizes: Array) -> None:
    """`rarities` is by token of the batch, and the rest by phrase."""
    lengths, runs = (phrases["end"] - phrases["start"]).astype(np.int64), phrases["bonus"].copy()
    covered = Ragged.gather(np.arange(len(rarities)), origins + phrases["start"], lengths)
    own = covered.with_values(rarities[covered.values])
    size, rarity, (as_match, as_correction) = lengths + _LONGER * (lengths - 1), own.sums(), says.T
    phrases["bonus"] = (1 + _IN_RUN * np.log(runs)) * (
        as_match * (_OF_MATCH[0] * size + _OF_MATCH[1] * rarity)
        + as_correction * (_OF_CORRECTION[0] * size + (_OF_CORRECTION[1] + _WHOLE * (runs >= sizes)) * rarity)
    )
    # Only the newest correction of a word can be news, so a later one takes an earlier one back.
    newest, rarest = (
        np.zeros(len(rarities)),
        covered.values[heaviest(own.row_numbers(), own.values, own.rows)],
    )
    np.maximum.at(newest, covered.values, np.repeat(as_correction, lengths))
    news = _NEWS * rarities[rarest].clip(*_RARE_ENOUGH)
    taught = (
        (lengths == sizes)
        * (sizes <= _TERM)
        * np.minimum(sizes, 2)
        * _TAUGHT
        * np.minimum(rarities[rarest], 1)
    )
    phrases["novelty"] = (
        (phrases["novelty"] * news + taught) * (as_correction > 0) * (as_correction == newest[rarest])
    )
