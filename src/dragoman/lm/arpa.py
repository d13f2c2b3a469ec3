"""Language models from and to ARPA files."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

import numpy as np

from dragoman.formats.arpa import LN_10, Ngrams, read_ngrams, spell_rows, spellings_of, write_sections
from dragoman.formats.files import AnyPath, display_name
from dragoman.kernels.hashing import Numbering, distinct, hash_table_rows
from dragoman.kernels.ragged import Array, Ragged
from dragoman.kernels.workers import Workers
from dragoman.lm.automaton import LanguageModel
from dragoman.lm.ngrams import Level, Listing
from dragoman.lm.unfolding import unfold
from dragoman.progress import Progress
from dragoman.text.vocabulary import BEGIN, SPECIAL_WORDS, UNKNOWN

_MISSING_UNKNOWN = -100 * LN_10
_CHUNK_ROWS = 1 << 14


def read_arpa(
    path: AnyPath,
    progress: Progress,
    known: Sequence[str] = SPECIAL_WORDS,
    respell: Callable[[str], str] = str,
) -> tuple[list[Level], list[str]]:
    """The model and its words, as one step of progress. Of a repeated n-gram, the first listing counts.

    The `known` words keep their numbers. `respell` gives the word that a spelling in the file stands for.
    """
    sections, words = read_ngrams(path, known, respell, progress)
    unigrams = _unigrams(sections[0], len(words))
    if np.isneginf(unigrams.scores[UNKNOWN]):
        progress.note(f"{display_name(path)} has no <unk>, so unknown words get the log10 probability -100")
        unigrams.scores[UNKNOWN] = _MISSING_UNKNOWN
    levels = [unigrams, *reversed(list(_longer_levels(sections)))]
    for below, level in pairwise(levels):
        added = np.flatnonzero(np.isnan(level.scores))
        level.scores[added] = below.backoffs[level.contexts[added]] + below.scores[level.suffixes[added]]
    return levels, words


def write_arpa(
    path: AnyPath,
    model: LanguageModel | Sequence[Level],
    words: Sequence[str],
    progress: Progress,
    threads: int | None = 1,
) -> None:
    """As one step of progress. `words` are the vocabulary's, the special ones included."""
    listings = list(unfold(model)) if isinstance(model, LanguageModel) else model
    counts = [int(np.isfinite(listing.scores).sum()) for listing in listings]
    spellings = spellings_of(words, np.isfinite(listings[0].scores), path)

    def section(length: int) -> Iterator[Ragged]:
        def spell(rows: Array) -> Ragged:
            return spell_rows(_spelt_out(listings[:length], rows), spellings, length < len(listings))

        listed = np.flatnonzero(np.isfinite(listings[length - 1].scores))
        batches = (listed[start : start + _CHUNK_ROWS] for start in range(0, len(listed), _CHUNK_ROWS))
        for text in Workers(threads).stream(spell, batches):
            yield text
            progress.advance(text.rows / sum(counts))

    write_sections(path, counts, map(section, range(1, len(listings) + 1)))


def _unigrams(listed: Ngrams, size: int) -> Level:
    scores, backoffs = np.full(size, -np.inf, np.float32), np.zeros(size, np.float32)
    words, firsts = np.unique(listed.words, return_index=True)
    scores[words], backoffs[words] = listed.scores[firsts], listed.backoffs[firsts]
    scores[BEGIN] = 0
    zeros = np.zeros(size, np.int32)
    return Level(np.arange(size, dtype=np.int32), zeros, zeros, scores, backoffs)


def _longer_levels(sections: list[Ngrams]) -> Iterator[Level]:
    """From the longest down to the bigrams. It empties `sections`, to free their memory."""
    ngrams, _ = _numbered(sections.pop())
    while sections:
        words, scores, backoffs = ngrams
        if len(sections) == 1:
            sections.pop()
            contexts, suffixes = words[:, 0].copy(), words[:, 1].copy()
        else:
            ngrams, numbering = _numbered(sections.pop())
            ngrams, contexts = _find_or_add(ngrams, numbering, words[:, :-1])
            ngrams, suffixes = _find_or_add(ngrams, numbering, words[:, 1:])
        yield Level(words[:, -1].copy(), contexts, suffixes, scores, backoffs)


def _numbered(ngrams: Ngrams) -> tuple[Ngrams, Numbering]:
    """Without repeats, so that an n-gram's number is its row."""
    numbering, keys = Numbering(len(ngrams.words)), hash_table_rows(ngrams.words)
    numbering.add(keys)
    if numbering.size < len(keys):
        firsts = distinct(keys)[1]
        ngrams = Ngrams(*(column[firsts] for column in ngrams))
    return ngrams, numbering


def _find_or_add(ngrams: Ngrams, numbering: Numbering, wanted: Array) -> tuple[Ngrams, Array]:
    """The rows of the wanted n-grams. Those that pruning took away are added, with NaN for a score."""
    rows = numbering.add(hash_table_rows(wanted))
    if missing := numbering.size - len(ngrams.words):
        added = Ngrams(np.empty((missing, wanted.shape[1]), np.int32), *np.zeros((2, missing), np.float32))
        fresh = np.flatnonzero(rows >= len(ngrams.words))
        added.words[rows[fresh] - len(ngrams.words)], added.scores[:] = wanted[fresh], np.nan
        ngrams = Ngrams(*map(np.concatenate, zip(ngrams, added, strict=True)))
    return ngrams, rows


def _spelt_out(listings: Sequence[Level | Listing], rows: Array) -> Ngrams:
    """Some n-grams of the last listing."""
    words = np.empty((len(rows), len(listings)), np.int32)
    ngrams = Ngrams(words, listings[-1].scores[rows], listings[-1].backoffs[rows])
    for position in reversed(range(len(listings))):
        words[:, position], rows = listings[position].words[rows], listings[position].contexts[rows]
    return ngrams
