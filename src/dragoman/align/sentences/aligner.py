"""Aligns the sentences of documents."""

from bisect import bisect
from collections.abc import Sequence
from itertools import accumulate, chain
from typing import NamedTuple

from dragoman.align.sentences.doubt import doubted
from dragoman.align.sentences.hints import Translation as Translation
from dragoman.align.sentences.hints import hints_of
from dragoman.align.sentences.meaning import Embed, refine
from dragoman.align.sentences.moves import with_moves
from dragoman.align.sentences.rounds import settle
from dragoman.align.sentences.sides import side_of
from dragoman.formats.beads import Bead as Bead
from dragoman.kernels.workers import Workers


class Bitext(NamedTuple):
    """The sentences of two documents, and if known, the number of each sentence's paragraph."""

    source: Sequence[str]
    target: Sequence[str]
    paragraphs: tuple[Sequence[int], Sequence[int]] | None = None


def align(
    source: Sequence[str],
    target: Sequence[str],
    *,
    known: Sequence[Translation] = (),
    embed: Embed | None = None,
    workers: Workers | None = None,
) -> list[Bead]:
    """Every sentence of both sides is in exactly one bead. Beads come in the source's order."""
    return align_many([Bitext(source, target)], known=known, embed=embed, workers=workers)[0]


def align_many(
    pairs: Sequence[Bitext],
    *,
    known: Sequence[Translation] = (),
    embed: Embed | None = None,
    workers: Workers | None = None,
) -> list[list[Bead]]:
    """As `align`, for documents in the same two languages, which share what is learnt from each."""
    full = [pair for pair in pairs if pair.source and pair.target]
    results = iter(
        _by_document(full, _align_joined(full, known, embed, workers or Workers())) if full else []
    )
    return [next(results) if pair.source and pair.target else _unmatched(pair) for pair in pairs]


def _align_joined(
    pairs: list[Bitext], known: Sequence[Translation], embed: Embed | None, workers: Workers
) -> list[Bead]:
    sources, targets = [pair.source for pair in pairs], [pair.target for pair in pairs]
    paragraphs = [pair.paragraphs or ([0] * len(pair.source), [0] * len(pair.target)) for pair in pairs]
    source, source_words = side_of(sources, [numbers[0] for numbers in paragraphs])
    target, target_words = side_of(targets, [numbers[1] for numbers in paragraphs])
    latest = settle((source, target), hints_of(source_words, target_words, known), workers)
    if embed:
        latest = refine(
            latest, (list(chain.from_iterable(sources)), list(chain.from_iterable(targets))), embed
        )
    return with_moves(doubted(latest))


def _by_document(pairs: list[Bitext], beads: list[Bead]) -> list[list[Bead]]:
    """Each document counts its sentences from 0 again."""
    if len(pairs) == 1:
        return [beads]
    sizes = [len(pair.source) for pair in pairs], [len(pair.target) for pair in pairs]
    starts = [list(accumulate(side, initial=0)) for side in sizes]
    results: list[list[Bead]] = [[] for _ in pairs]
    for source, target, confidence in beads:
        owner = (bisect(starts[0], source[0]) if source else bisect(starts[1], target[0])) - 1
        ours, theirs = (
            tuple(at - side[owner] for at in run) for run, side in zip((source, target), starts, strict=True)
        )
        results[owner].append(Bead(ours, theirs, confidence))
    return results


def _unmatched(pair: Bitext) -> list[Bead]:
    return [Bead((at,), ()) for at in range(len(pair.source))] + [
        Bead((), (at,)) for at in range(len(pair.target))
    ]
