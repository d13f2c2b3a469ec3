"""Two ways for the same text in other languages to steer the search."""

from collections.abc import Mapping, Sequence

import numpy as np

from dragoman.engines.base import Translation
from dragoman.engines.phrase.parts import Parts
from dragoman.kernels.hashing import Numbering, distinct, hash_rows, look_up, pair_keys
from dragoman.kernels.ragged import Array, Ragged
from dragoman.kernels.tally import Tally
from dragoman.lm.automaton import LanguageModel
from dragoman.lm.counting import count_ngrams
from dragoman.lm.kneser_ney import with_markers
from dragoman.lm.ngrams import Level
from dragoman.search.options import Options
from dragoman.text.orthography import Orthography
from dragoman.text.vocabulary import SPECIAL_WORDS, UNKNOWN
from dragoman.tune.tuner import Weights

_LEAST = 0.01  # the probability of what another source does not account for
DRAWS = 10  # translations of each source
_ORDER = 4
_CONSTRAINT = "constraint"


class OtherOptions:
    """Parallel decoding (Och and Ney 2001): an option must be likely given every source, not only its own."""

    def __init__(self, others: Mapping[str, tuple[Parts, Sequence[str]]]) -> None:
        """By language: its engine's parts, and its text for each sentence, which may be blank."""
        self.scores = [f"{unit} from {language}" for language in others for unit in ("words", "phrases")]
        self.language_models: dict[str, LanguageModel] = {}
        self._tables = [table for parts, texts in others.values() for table in _chances(parts, texts)]

    def default_weights(self) -> Weights:
        """These add to the engine's own."""
        return dict.fromkeys(self.scores, 0.5) | {"words": -0.5 * len(self.scores)}

    def features(self, options: Options, sentences: Array) -> Array:
        words, phrases = _keys(options, sentences)
        columns = []
        for of_words, of_phrases in zip(self._tables[::2], self._tables[1::2], strict=True):
            columns.append(_row_sums(options.words, of_words.get(words, np.zeros(len(words)))))
            columns.append(of_phrases.get(phrases, np.zeros(len(phrases))))
        return np.column_stack(columns).astype(np.float32)

    def symbols(self, options: Options, sentences: Array) -> list[Ragged]:
        return []


class OtherTranslations:
    """Constrained decoding (Schwartz 2008): the search is held to what the other sources translate into.

    One engine can seldom write another's whole sentence, so the hold is on n-grams, and is a weighted one.
    """

    def __init__(self, target: Orthography, others: Mapping[str, Sequence[Sequence[Translation]]]) -> None:
        """By language: each sentence's n-best list, which may be empty."""
        self.scores, self._numbering = [f"words from {language}" for language in others], Numbering()
        drawn = [self._drawn(target, lists) for lists in others.values()]
        size = len(SPECIAL_WORDS) + self._numbering.size
        self._shares = np.column_stack([np.bincount(texts.values, minlength=size) for texts in drawn]) / DRAWS
        self.language_models = {
            _CONSTRAINT: _share_model(Ragged.concatenate(drawn), size, DRAWS * len(others))
        }

    def default_weights(self) -> Weights:
        """These add to the engine's own."""
        return dict.fromkeys(self.scores, 0.5) | {"words": -0.5, _CONSTRAINT: 2.0}

    def features(self, options: Options, sentences: Array) -> Array:
        shares = self._shares[self.symbols(options, sentences)[0].values].clip(max=1)
        return np.column_stack([_row_sums(options.words, own) for own in shares.T]).astype(np.float32)

    def symbols(self, options: Options, sentences: Array) -> list[Ragged]:
        numbers = look_up(self._numbering.slots, _keys(options, sentences)[0])
        return [
            options.words.with_values(
                np.where(numbers < 0, UNKNOWN, numbers + len(SPECIAL_WORDS)).astype(np.int32)
            )
        ]

    def _drawn(self, target: Orthography, lists: Sequence[Sequence[Translation]]) -> Ragged:
        """The lists' texts, repeated to fill the draws, in symbols that each sentence has of its own."""
        texts = [translation.text for listed in lists for translation in listed]
        words = target.encode(target.tokens(map(target.tokeniser.segment, texts)))
        sentences = np.repeat(np.arange(len(lists)), list(map(len, lists)))
        symbols = self._numbering.add(pair_keys(sentences[words.row_numbers()], words.values)) + len(
            SPECIAL_WORDS
        )
        draws = [len(range(rank, DRAWS, len(listed))) for listed in lists for rank in range(len(listed))]
        return words.with_values(symbols).take(np.repeat(np.arange(len(texts)), np.array(draws, np.int64)))


def _share_model(texts: Ragged, size: int, draws: int) -> LanguageModel:
    """A word scores the shares of the draws that have each n-gram ending in it."""
    levels: list[Level] = []
    for ngrams in count_ngrams(with_markers(texts).values, size, _ORDER):
        shares = np.minimum(ngrams.counts / draws, 1).astype(np.float32)
        scores = shares + levels[-1].scores[ngrams.suffixes] if levels else np.full_like(shares, -1)
        levels.append(Level(*ngrams[:3], scores, np.zeros_like(scores)))
    return LanguageModel.compile(levels)


def _chances(parts: Parts, texts: Sequence[str]) -> tuple[Tally, Tally]:
    """For each target word and phrase of a text's options: how much likelier it is than the rest."""
    tokens = parts.source.tokens(map(parts.source.tokeniser.segment, texts))
    words = parts.source.encode(tokens)
    options = parts.options(tokens, words)
    rarity = options.features[:, parts.scores.index("rarity")]
    chances = np.exp(options.features[:, parts.scores.index("p(target|source)")] + rarity)
    tables = []
    by_word = np.repeat(chances, options.words.lengths)
    for keys, values in zip(
        _keys(options, words.row_numbers()[options.starts]), (by_word, chances), strict=True
    ):
        numbers, firsts = distinct(keys)
        totals = np.bincount(numbers, values, len(firsts)).clip(max=1)
        tables.append(Tally.of(keys[firsts], np.log1p(totals / _LEAST)))
    return tables[0], tables[1]


def _keys(options: Options, sentences: Array) -> tuple[Array, Array]:
    """Of the options' words and of their phrases, within each sentence."""
    words = pair_keys(np.repeat(sentences, options.words.lengths), options.words.values)
    return words, hash_rows(options.words) + sentences.astype(np.uint64)


def _row_sums(rows: Ragged, values: Array) -> Array:
    return np.bincount(rows.row_numbers(), values, rows.rows)
