"""Which sentences are in the wrong language. py3langid is asked only where it can be believed."""

from collections import Counter

import numpy as np
import regex
from py3langid.langid import LanguageIdentifier

from dragoman.align.words.grid import Side
from dragoman.corpus.suspects import lettered, totals
from dragoman.kernels.ragged import Array
from dragoman.text.characters import UNSPACED
from dragoman.text.identifying import label_of

_FEWEST_WORDS, _FEWEST_BYTES = 4, 20
_SAMPLE, _TELLING_SAMPLE = 2000, 20  # sentences
_FAMILIAR = 0.7  # a sentence with this share of words from recognised sentences needs no look
_LIKELIER = 50  # times as likely as its own language must another be
_LEAST_CHANCE = 0.3  # of that other: text that is in no language is spread thinly over many
_NEEDLESS_SPACE = regex.compile(f"(?<={UNSPACED}) (?={UNSPACED})|(?<=') ", regex.V1)


class LanguageCheck:
    """Of one language's sentences. It learns from a sample whether the identifier recognises them."""

    def __init__(self, identifier: LanguageIdentifier, language: str, side: Side) -> None:
        self._identifier, self._is_word = identifier, lettered(side)
        self._label = label_of(language)
        self._familiar = np.zeros(len(side.types), np.bool_)
        self.doubt = ""  # why nothing is checked
        if self._label not in identifier.labels:
            self.doubt = "the identifier does not know it"
            return
        long = np.flatnonzero(side.words.lengths > _FEWEST_WORDS)
        guesses: Counter[str] = Counter()
        for sentence in side.words.take(long[:: len(long) // _SAMPLE + 1]).lists():
            if text := _text([side.types[word] for word in sentence if self._is_word[word]]):
                guesses[guess := identifier.classify(text)[0]] += 1
                self._familiar[sentence] |= guess == self._label
        if guesses.total() >= _TELLING_SAMPLE and (commonest := guesses.most_common(1)[0][0]) != self._label:
            self.doubt = f"most of it reads as {commonest}; is it labelled rightly?"

    def wrong(self, side: Side, partner: Side) -> Array:
        """By sentence, none of them empty. Words that its partner has too are names or code."""
        found = np.zeros(side.words.rows, np.bool_)
        if self.doubt:
            return found
        words, familiar = (
            totals(side.words, self._is_word),
            totals(side.words, self._is_word & self._familiar),
        )
        rows = np.flatnonzero((words >= _FEWEST_WORDS) & (familiar < _FAMILIAR * words))
        for row, ours, theirs in zip(
            rows, *(one.words.take(rows).lists() for one in (side, partner)), strict=True
        ):
            shared = {partner.types[word].casefold() for word in theirs}
            own = (side.types[word] for word in ours if self._is_word[word])
            if text := _text([word for word in own if word.casefold() not in shared]):
                chances = dict(self._identifier.rank(text))
                found[row] = max(chances.values()) > max(_LEAST_CHANCE, _LIKELIER * chances[self._label])
        return found


def _text(words: list[str]) -> str:
    """Nothing, if there is too little to go by."""
    text = _NEEDLESS_SPACE.sub("", " ".join(words))
    return text if len(words) >= _FEWEST_WORDS and len(text.encode(errors="replace")) >= _FEWEST_BYTES else ""
