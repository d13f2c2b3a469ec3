"""From tokenised text to a language model."""

from collections.abc import Sequence

import numpy as np

from dragoman.errors import DragomanError, require_choice
from dragoman.formats.arpa import MARKERS, require_spellable
from dragoman.formats.fields import Text, WordNumbers, name_of, read_words
from dragoman.kernels.ragged import Array, Ragged
from dragoman.lm.kneser_ney import Pruning, estimate
from dragoman.lm.model import NgramModel
from dragoman.progress import Progress
from dragoman.text.vocabulary import SPECIAL_WORDS, UNKNOWN, Vocabulary

_HIGHEST_ORDER = 100
_MOST_TOKENS = 2**31 - 1
_SYMBOL_FATES = {
    "keep": "they are ordinary words (see --symbols)",
    "unk": "<unk> is the unknown word, and the others are skipped",
    "skip": "they are skipped",
}


def train_lm(
    text: Text,
    order: int = 5,
    *,
    prune: int | Sequence[int] = (),
    vocabulary: Text | None = None,
    vocabulary_size: int | None = None,
    symbols: str = "keep",
    for_arpa: bool = False,
    threads: int | None = None,
    progress: Progress | None = None,
) -> NgramModel:
    """Estimates a modified Kneser-Ney model from a path or a list of lines.

    `prune` gives, from the unigrams up, the highest count to drop; the last repeats. N-grams are also dropped
    for a word that is not in `vocabulary`, or not among the `vocabulary_size` most frequent. `symbols` says
    what a text's own <s>, </s> and <unk> are: "keep", "unk" or "skip". `for_arpa` refuses kept ones, which
    ARPA cannot hold, before the estimation.
    """
    prune = [prune] if isinstance(prune, int) else list(prune) or [0]
    _check(order, prune, vocabulary_size, symbols)
    progress, numbers = progress or Progress(), WordNumbers()
    with progress.stage("Reading"):
        progress.expect(1)
        sentences = read_words(text, numbers, progress, tabs=True, threads=threads)
        words = Vocabulary.of(numbers.words)
        sentences = _settle_symbols(sentences, words, symbols, progress)
    if not len(sentences.values):
        raise DragomanError("there are no words to train on; give one sentence a line", name_of(text))
    if len(sentences.values) + 2 * sentences.rows > _MOST_TOKENS:
        raise DragomanError("there are too many words; train on parts and interpolate them", name_of(text))
    allowed = _allowed(sentences, words, vocabulary, vocabulary_size)
    if for_arpa:
        require_spellable(_kept_symbols(sentences, words, prune[0], allowed))
    with progress.stage("Estimating"):
        pruning = Pruning(prune, allowed)
        return NgramModel(estimate(sentences, words.size, order, progress, pruning), words)


def _check(order: int, prune: list[int], vocabulary_size: int | None, symbols: str) -> None:
    if not 1 <= order <= _HIGHEST_ORDER:
        raise DragomanError(f"the order must be from 1 to {_HIGHEST_ORDER}, not {order}")
    if len(prune) > order or [0, *prune] != sorted([0, *prune]):
        raise DragomanError(f"pruning takes up to {order} counts that never fall, such as 0,0,1; not {prune}")
    if vocabulary_size is not None and vocabulary_size < 1:
        raise DragomanError(f"the vocabulary size must be 1 or more, not {vocabulary_size}")
    require_choice("treatment of symbols", symbols, _SYMBOL_FATES)


def _settle_symbols(sentences: Ragged, words: Vocabulary, symbols: str, progress: Progress) -> Ragged:
    numbers = words.ids(MARKERS)
    if not numbers.any():
        return sentences
    values = sentences.values
    literal = np.isin(values, numbers[numbers != UNKNOWN])
    progress.note(f"the text holds {literal.sum():,} of <s>, </s> and <unk>; {_SYMBOL_FATES[symbols]}")
    if symbols == "keep":
        return sentences
    if symbols == "unk":
        values[np.isin(values, words.ids(["<unk>", "<UNK>"]))] = UNKNOWN
    skipped = np.flatnonzero(literal & (values != UNKNOWN))
    return Ragged(np.delete(values, skipped), sentences.offsets - skipped.searchsorted(sentences.offsets))


def _kept_symbols(sentences: Ragged, words: Vocabulary, dropped: int, allowed: Array | None) -> list[str]:
    """Those that will be ordinary words of the model, in spite of pruning."""
    return [
        symbol
        for symbol, word in zip(MARKERS, words.ids(MARKERS), strict=True)
        if word != UNKNOWN
        and (allowed is None or allowed[word])
        and np.count_nonzero(sentences.values == word) > dropped
    ]


def _allowed(sentences: Ragged, words: Vocabulary, listed: Text | None, most: int | None) -> Array | None:
    if listed is None and most is None:
        return None
    allowed = np.full(words.size, listed is None)
    if listed is not None:
        wanted = WordNumbers()
        if not len(read_words(listed, wanted, Progress(), tabs=True).values):
            raise DragomanError("the vocabulary is empty; list the words to keep", name_of(listed))
        allowed[words.ids(wanted.words)] = True
    if most is not None:
        counts = np.bincount(sentences.values, minlength=words.size) * allowed
        counts[: len(SPECIAL_WORDS)] = 0
        allowed[np.argsort(-counts, kind="stable")[most:]] = False
    return allowed
