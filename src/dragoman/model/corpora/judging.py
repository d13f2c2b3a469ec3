"""Finds the faults of a corpus, text by text, so that one bad translation does not cost a unit its others."""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

import numpy as np

from dragoman.align.words.grid import Side
from dragoman.corpus.columns import filled
from dragoman.corpus.dev_set import fullest_last
from dragoman.corpus.foreign import LanguageCheck
from dragoman.corpus.suspects import misaligned, untranslated
from dragoman.corpus.usable import faults
from dragoman.kernels.hashing import distinct, hash_rows, hash_table_rows
from dragoman.kernels.ragged import Array, Ragged
from dragoman.kernels.workers import Workers
from dragoman.model.corpora.reading import Corpus, tokenise
from dragoman.model.stages import word_links
from dragoman.text.identifying import load_identifier

_MISALIGNED = "misaligned"


class Fault(NamedTuple):
    reason: str
    units: Array
    blamed: str = ""  # the language that the reason is about, if it is about one
    removed: str = ""  # the language whose text goes; without one, the whole unit does


class _Language(NamedTuple):
    tag: str
    side: Side
    rows: Array  # by unit: its row of `side`, or -1 if it has no words or is a duplicate
    check: LanguageCheck

    def of(self, units: Array) -> Side:
        return self.side.take(self.rows[units])


def find_faults(corpus: Corpus, workers: Workers) -> Iterator[Fault]:
    """Each text is compared with one other of its unit, the hub: the one in the corpus's fullest language."""
    repeated = _duplicates(corpus)
    yield Fault("duplicate", np.flatnonzero(repeated))
    languages = list(_tokenised(corpus, repeated, workers))
    present = np.array([language.rows >= 0 for language in languages])
    hubs, partners = present.argmax(axis=0), present.sum(axis=0) - 1
    alone = (partners < 1) & ~repeated
    texts, tongues = (filled(own.values(), corpus.size) for own in (corpus.memory.columns, corpus.columns))
    varied = (texts > 1) & (tongues == 1)
    yield Fault("only variants of one language", np.flatnonzero(alone & varied))
    yield Fault("an empty side", np.flatnonzero(alone & ~varied))
    strikes = np.zeros(corpus.size, np.int64)
    for (at, hub), (other_at, other) in combinations(enumerate(languages), 2):
        shared = np.flatnonzero(present[at] & present[other_at])
        if (hubs[shared] == at).any():
            with workers.progress.stage(f"Checking {hub.tag}-{other.tag}"):
                found = list(_pair_faults(hub, other, shared, workers))
            for reason, units, blamed in found:
                units = units[hubs[units] == at]
                strikes[units] += reason == _MISALIGNED
                yield Fault(reason, units, blamed, other.tag)
    # A hub that fits few of its partners is itself the stray, and vouches for none of them.
    yield Fault(_MISALIGNED, np.flatnonzero((partners > 1) & (2 * strikes > partners)))


def _duplicates(corpus: Corpus) -> Array:
    """By unit: whether another has the same texts and codes, and is more surely right, newer, or first."""
    memory = corpus.memory
    texts = np.zeros((corpus.size, len(memory.columns) + 1), np.uint64)
    coded = {unit: original.variation for unit, original in corpus.originals.items() if original.variation}
    texts[list(coded), -1] = hash_rows(Ragged.from_strings(coded.values()))
    for at, column in enumerate(memory.columns.values()):
        texts[column.units, at] = hash_rows(column.texts) * (column.texts.lengths > 0)
    ages = np.ones(len(texts), np.int64)
    ages[memory.dates.units] = -np.unique(memory.dates.texts.strings(), return_inverse=True)[1]
    order = np.lexsort((ages, memory.made))
    repeated = np.ones(len(texts), np.bool_)
    repeated[order[distinct(hash_table_rows(texts.view(np.int32))[order])[1]]] = False
    return repeated


def _tokenised(corpus: Corpus, repeated: Array, workers: Workers) -> Iterator[_Language]:
    """The fullest language first."""
    progress, identifier = workers.progress, load_identifier()
    written = {
        tag: column.take(np.flatnonzero((column.texts.lengths > 0) & ~repeated[column.units]))
        for tag, column in corpus.columns.items()
    }
    for tag in reversed(fullest_last(written)):
        text = tokenise(tag, written[tag].texts, progress)
        side = Side(text.words, text.orthography.vocabulary.words())
        rows, worded = np.full(corpus.size, -1), np.flatnonzero(text.words.lengths)
        rows[written[tag].units[worded]] = worded
        check = LanguageCheck(identifier, tag, side)
        if check.doubt:
            progress.note(f"{tag}: not checked for the wrong language, as {check.doubt}")
        yield _Language(tag, side, rows, check)


def _pair_faults(
    hub: _Language, other: _Language, units: Array, workers: Workers
) -> Iterator[tuple[str, Array, str]]:
    """Each test sees only the units that passed those before it, so the aligner learns from no copies."""
    unusable = faults(*(language.side.words.lengths[language.rows[units]] for language in (hub, other)))
    for reason, found in unusable.items():
        yield reason, units[found], ""
    units = units[~np.any(list(unusable.values()), axis=0)]
    found = untranslated(hub.of(units), other.of(units))
    yield "untranslated", units[found], ""
    for language, partner in ((other, hub), (hub, other)):
        units = units[~found]
        found = language.check.wrong(language.of(units), partner.of(units))
        yield "wrong language", units[found], language.tag
    if len(units := units[~found]):
        source, target = hub.of(units), other.of(units)
        alignments = word_links(source, target, workers)
        yield _MISALIGNED, units[misaligned(alignments, source.words, target.words)], ""
