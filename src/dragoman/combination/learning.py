"""What a dev set's networks and references show of names, synonyms and typography."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple, Self

import numpy as np
from anyascii import anyascii

from dragoman.combination.evidence import JOINT, Evidence
from dragoman.combination.grams import Grams
from dragoman.combination.linking import UNLINKED
from dragoman.combination.marks import APOSTROPHE, QUOTES, Line
from dragoman.combination.method import Setting
from dragoman.combination.voting import Vote
from dragoman.combination.words import Words
from dragoman.kernels.hashing import distinct, pair_keys

FEWEST = 2  # sentences that must show a thing
_CLEAR = 3  # lines that must show a kind of mark
_NAME_LIKENESS = 0.75


class References(NamedTuple):
    words: Words
    grams: Grams

    @classmethod
    def of(cls, references: Sequence[Sequence[str]], setting: Setting) -> Self:
        """`references` has a list for each translator. The texts run sentence by sentence."""
        lines = [line for row in zip(*references, strict=True) for line in row]
        sentences = np.arange(len(lines)) // len(references)
        words = Words.of(lines, sentences, setting.tokeniser, setting.evidence.names)
        return cls(words, Grams.of(words, sentences, np.ones((len(lines), 1), np.float32)))


def lexical_evidence(blocks: Iterable[tuple[Vote, References]]) -> Evidence:
    """All but the habits. The blocks are made without evidence."""
    linked: Counter[tuple[str, str]] = Counter()
    offered: Counter[str] = Counter()
    wanted: Counter[str] = Counter()
    small: set[str] = set()
    lines: list[dict[str, str]] = []
    for vote, references in blocks:
        lines += (Line.of(references.words, text).marks() for text in range(references.words.texts.rows))
        linked.update(_linked_keys(vote))
        offered.update(map(vote.words.keys.__getitem__, vote.words.key_ids.tolist()))
        wanted.update(map(references.words.keys.__getitem__, references.words.key_ids.tolist()))
        small.update(key.lower() for key in vote.words.tokens.keys if not key[0].isupper())
    frequent = sorted(pair for pair, count in linked.items() if count >= FEWEST)
    synonyms = {
        JOINT.join(pair): round(0.5 * linked[pair] / (min(offered[key] for key in pair) + 2), 3)
        for pair in frequent
    }
    names = {
        variant: name
        for pair in frequent
        for variant, name in (pair, pair[::-1])
        if wanted[name] >= FEWEST
        and not wanted[variant]
        and small.isdisjoint(pair)
        and _is_variant(variant, name)
    }
    return Evidence(names, _house_marks(lines), synonyms)


def _linked_keys(vote: Vote) -> Iterator[tuple[str, str]]:
    """Each two different words that are linked, once for each sentence."""
    (primaries, others), links, words = vote.networks.pairing, vote.links, vote.words
    found = links.values != UNLINKED
    starts = np.repeat(np.repeat(words.texts.offsets[primaries], others.lengths), links.lengths)
    ours, theirs = (
        words.texts.values[(starts + links.values)[found]],
        words.texts.take(others.values).values[found],
    )
    ours, theirs = np.minimum(ours, theirs), np.maximum(ours, theirs)
    firsts = distinct(pair_keys(ours, theirs))[1]
    firsts = firsts[(ours != theirs)[firsts]]
    for one, other in zip(
        words.key_ids[ours[firsts]].tolist(), words.key_ids[theirs[firsts]].tolist(), strict=True
    ):
        yield min(words.keys[one], words.keys[other]), max(words.keys[one], words.keys[other])


def _is_variant(one: str, other: str) -> bool:
    """Of two capitalised words. One that holds the other is more likely its inflection or compound."""
    if one in other or other in one or abs(len(one) - len(other)) > 2 or not (one + other).isalpha():
        return False
    return SequenceMatcher(None, anyascii(one), anyascii(other)).ratio() >= _NAME_LIKENESS


def _house_marks(lines: Sequence[dict[str, str]]) -> dict[str, str]:
    """The commonest way to write each pair of quotation marks, and the apostrophe."""
    marks: dict[str, str] = {}
    for keys in (*QUOTES.items(), (APOSTROPHE,)):
        ways = Counter(tuple(line[key] for key in keys) for line in lines if keys[0] in line)
        for way, count in ways.most_common(1):
            marks |= dict(zip(keys, way, strict=True)) if count >= _CLEAR else {}
    return marks
