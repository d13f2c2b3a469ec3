"""BLEU (Papineni et al. 2002), as sacreBLEU computes it by default."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import chain, count

import numpy as np

from dragoman.kernels.ragged import Array, Ragged
from dragoman.metrics.ngrams import count_matches, count_ngrams

ORDER = 4


def word_statistics(hypotheses: Ragged, sentences: Array, references: Ragged, per_sentence: int = 1) -> Array:
    """For each hypothesis: its matches and its n-grams by order, and the nearest reference's length."""
    lengths = np.sort(references.lengths.reshape(-1, per_sentence))[sentences]
    nearest = np.take_along_axis(
        lengths, np.abs(lengths - hypotheses.lengths[:, None]).argmin(axis=1)[:, None], 1
    )
    matches = count_matches(hypotheses, sentences, references, per_sentence, ORDER)
    return np.hstack([matches, count_ngrams(hypotheses.lengths, ORDER), nearest])


def statistics(hypotheses: Sequence[str], references: Sequence[Sequence[str]], language: str) -> Array:
    tokenise = _tokeniser(language)
    numbers: dict[str, int] = defaultdict(count().__next__)

    def encode(lines: Sequence[str]) -> Ragged:
        return Ragged.from_rows(
            [[numbers[word] for word in tokenise(line.rstrip()).split()] for line in lines]
        )

    interleaved = list(chain.from_iterable(zip(*references, strict=True)))
    return word_statistics(
        encode(hypotheses), np.arange(len(hypotheses)), encode(interleaved), len(references)
    )


def score(totals: Array) -> float:
    *counts, reference_length = totals.tolist()
    matches, ngrams = counts[:ORDER], counts[ORDER:]
    if not any(matches) or not all(ngrams):
        return 0.0
    log_score, stand_in = min(0, 1 - reference_length / ngrams[0]), 1.0
    for matched, total in zip(matches, ngrams, strict=True):
        stand_in /= 1 if matched else 2
        log_score += math.log((matched or stand_in) / total) / ORDER
    return 100 * math.exp(log_score)


def _tokeniser(language: str) -> Callable[[str], str]:
    from sacrebleu.tokenizers import tokenizer_13a, tokenizer_char, tokenizer_zh

    language = language.partition("-")[0]
    if language in ("zh", "yue"):
        return tokenizer_zh.TokenizerZh()
    if language in ("ja", "th", "lo", "km", "my"):
        return tokenizer_char.TokenizerChar()
    return tokenizer_13a.Tokenizer13a()
