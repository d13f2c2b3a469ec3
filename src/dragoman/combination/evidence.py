"""What a whole dev set shows. It is fixed at tuning, so that no sentence's result depends on its batch."""

from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple

import numpy as np

from dragoman.combination.grams import extend_hashes
from dragoman.combination.words import key_hashes
from dragoman.kernels.tally import Tally

JOINT = "\n"  # between the keys of an entry; it is in no key


class Evidence(NamedTuple):
    names: Mapping[str, str] = {}  # the references' spelling, by each variant
    marks: Mapping[str, str] = {}  # by key: the references' quotation marks and apostrophe
    synonyms: Mapping[str, float] = {}  # by two keys: how often they are linked where both occur
    habits: Mapping[
        str, float
    ] = {}  # by n-gram: how much likelier the references are to have it than votes say


class Tables:
    """The same, for looking up by hash."""

    def __init__(self, evidence: Evidence) -> None:
        self._evidence = evidence

    @cached_property
    def synonyms(self) -> Tally:
        return _tally(self._evidence.synonyms, ordered=False)

    @cached_property
    def habits(self) -> Tally:
        return _tally(self._evidence.habits, ordered=True)


def _tally(entries: Mapping[str, float], ordered: bool) -> Tally:
    split = [entry.split(JOINT) for entry in entries]
    hashes = key_hashes([keys[0] for keys in split])
    for place in range(1, max(map(len, split), default=0)):
        longer = [number for number, keys in enumerate(split) if len(keys) > place]
        words = key_hashes([split[number][place] for number in longer])
        hashes[longer] = extend_hashes(hashes[longer], words) if ordered else hashes[longer] + words
    return Tally.of(hashes, np.fromiter(entries.values(), np.float32))
