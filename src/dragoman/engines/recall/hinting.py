"""Which stored pairs a request draws on, and how much each of their phrases counts."""

from collections.abc import Sequence

import numpy as np

from dragoman.engines.hints import Hints
from dragoman.engines.recall.examples import Examples
from dragoman.engines.recall.extraction import shared_phrases
from dragoman.kernels.ragged import Array, Ragged
from dragoman.memory.keys import Keys, masked
from dragoman.memory.learnt import Learnt, related
from dragoman.memory.matches import Match
from dragoman.memory.search import PairMemory
from dragoman.text.tokens import Tokens, count_as_words

P = dict(
    floor=0.4,
    match=3.0,
    second=0.5,
    corr=1.0,
    decay=0.9,
    base=0.3,
    idf=0.3,
    common=2.0,
    run=0.3,
    most=6,
    per=4,
    long=0.2,
    cbase=0.5,
    novel=1.0,
)
_LONGEST = 1000  # tokens of a request or an example


def hints_for(
    memory: PairMemory, examples: Examples, tokens: Tokens, keys: Keys, matches: Sequence[Sequence[Match]]
) -> list[Hints | None]:
    rarities = _rarities(memory, keys.words.values)
    drawn = [_of_matches(own) for own in matches]
    if learnt := [holding for holding in memory.holdings if isinstance(holding, Learnt)]:
        most = P["most"] + keys.words.lengths // P["per"]
        for own, corrections in zip(drawn, related(learnt, keys.words, rarities, most), strict=True):
            for rank, correction in enumerate(corrections):
                pair = correction.source, correction.target
                own[pair] = (
                    own.get(pair, (0, 0))[0],
                    max(own.get(pair, (0, 0))[1], P["corr"] * P["decay"] ** rank),
                )
    asked = masked(tokens)
    drawn = [
        own if length <= _LONGEST else {} for own, length in zip(drawn, asked.lengths.tolist(), strict=True)
    ]
    if not any(drawn):
        return [None] * len(drawn)
    chosen = examples.of([pair for own in drawn for pair in own])
    firsts = np.cumsum([0, *map(len, drawn)])
    owners = np.repeat(np.arange(len(drawn)), np.diff(firsts))
    phrases = shared_phrases(asked.take(owners), chosen)
    by_token = np.zeros(len(asked.values))
    by_token[count_as_words(tokens.kinds)] = rarities
    _weigh(
        phrases, np.array([say for own in drawn for say in own.values()]), asked.with_values(by_token), owners
    )
    edges = phrases["example"].searchsorted(firsts)
    phrases["example"] -= firsts[owners[phrases["example"]]].astype(np.int32)
    return [
        Hints(
            [own.target for own in chosen[first:last]],
            [own.names for own in chosen[first:last]],
            phrases[start:end],
        )
        if start < end
        else None
        for first, last, start, end in zip(firsts, firsts[1:], edges, edges[1:], strict=False)
    ]


def _of_matches(matches: Sequence[Match]) -> dict[tuple[str, str], tuple[float, float]]:
    return {
        (match.source, match.target): (
            P["match"] * max(match.percent / 100 - P["floor"], 0) * P["second"] ** rank,
            0,
        )
        for rank, match in enumerate(matches)
    }


def _rarities(memory: PairMemory, words: Array) -> Array:
    """By the oldest holding, which is the training text if there is any."""
    shelf = memory.holdings[0].shelf
    starts, ends = shelf.by_word.ranges(words)
    return np.log(1 / ((ends - starts) / (shelf.words.rows + 100) + 1e-4) / np.exp(P["common"])).clip(0.01)


def _weigh(phrases: Array, says: Array, rarities: Ragged, owners: Array) -> None:
    lengths, starts = (
        phrases["end"] - phrases["start"],
        rarities.offsets[owners[phrases["example"]]] + phrases["start"],
    )
    rarity = Ragged.gather(rarities.values, starts, lengths.astype(np.int64)).sums()
    as_match, as_correction = says[phrases["example"]].T
    run = 1 + P["run"] * np.log(phrases["bonus"])
    size = lengths + P["long"] * (lengths - 1)
    phrases["bonus"] = run * (
        as_match * (size + P["base"] * rarity) + as_correction * (P["cbase"] * size + P["idf"] * rarity)
    )
