"""The stages that make a pair's tables, or its training data, out of two pairs that share a language."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from dragoman.corpus.usable import faults
from dragoman.engines.base import Request
from dragoman.engines.phrase.engine import PhraseEngine
from dragoman.engines.phrase.table import PhraseTable
from dragoman.engines.phrase.triangulation import triangulate
from dragoman.engines.running import translate_in_chunks
from dragoman.kernels.ragged import Array, Ragged
from dragoman.kernels.workers import Workers, chunks
from dragoman.model.engine_stages import without_texts
from dragoman.model.stages import Half, Text
from dragoman.progress import Progress
from dragoman.text.orthography import Orthography
from dragoman.text.segments import Kind
from dragoman.text.vocabulary import UNKNOWN

_CHUNK_BYTES = 1 << 18


class Sentences(NamedTuple):
    """Part of one side of a generated corpus, in the words of the language's vocabulary."""

    words: Ragged
    contents: Array  # by position, as in `Tokens.contents`
    trust: Array  # by row

    @classmethod
    def of(cls, half: Half) -> "Sentences":
        return cls(half.words(), half.contents(), half.text.trust[half.rows])

    @classmethod
    def concatenate(cls, parts: Sequence["Sentences"]) -> "Sentences":
        words, contents, trust = zip(*parts, strict=True)
        return cls(Ragged.concatenate(words), np.concatenate(contents), np.concatenate(trust))


def triangulated_tables(
    first: dict[str, PhraseTable], second: dict[str, PhraseTable], workers: Workers
) -> dict[str, PhraseTable]:
    workers.progress.expect(len(first))
    return without_texts({name: triangulate(first[name], second[name], workers) for name in first})


def generated(engine: PhraseEngine, lines: Ragged, trust: Array, workers: Workers) -> Sentences:
    """The engine's translations of the lines, read as any text of their language is."""
    source, target = engine.parts.source.tokeniser, engine.parts.target.tokeniser
    runs, quiet = chunks(lines.lengths, _CHUNK_BYTES), Workers(workers.threads, Progress())
    workers.progress.expect(len(runs))

    def translated(run: slice) -> Sentences:
        segments = map(source.segment, lines.cut(run).strings())
        requests = [Request(segment, source.language, target.language) for segment in segments]
        results = translate_in_chunks(engine, requests, quiet)
        tokens = engine.parts.target.tokens(target.segment(best.text) for best, *_ in results)
        workers.progress.advance(1)
        return Sentences(engine.parts.target.encode(tokens), tokens.contents(), trust[run])

    return Sentences.concatenate(list(map(translated, runs)))


def usable_halves(sides: dict[str, tuple[Orthography, Sentences]]) -> dict[str, Half]:
    """By language: the two sides of a generated corpus, in the form that alignment takes."""
    flawed = faults(*(sentences.words.lengths for _, sentences in sides.values()))
    rows = np.flatnonzero(~np.any(list(flawed.values()), axis=0))
    return {
        tag: Half(_text(*side, stranger), rows) for stranger, (tag, side) in enumerate(sides.items(), start=1)
    }


def _text(orthography: Orthography, sentences: Sentences, stranger: int) -> Text:
    """An engine copies words that the vocabulary lacks, and no phrase may hold those.

    So they pass for placeholders with the content `stranger`, which has no twin on the other side.
    """
    kinds, words = orthography.kinds.copy(), sentences.words.values
    kinds[UNKNOWN] = Kind.PLACEHOLDER
    orthography = orthography._replace(kinds=kinds)
    contents = np.where(words == UNKNOWN, np.uint32(stranger), sentences.contents)
    return Text(orthography, sentences.words, contents[orthography.carried[words]], sentences.trust)
