"""From tokenised text to word links."""

import os
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from dragoman.align.words.aligner import POSTERIOR, Aligner, Settings
from dragoman.align.words.alignments import Alignments
from dragoman.align.words.corpus import Corpus
from dragoman.align.words.methods import DEFAULT_METHOD, METHODS
from dragoman.align.words.symmetrise import DEFAULT_HEURISTIC, require_choice
from dragoman.align.words.trained import WordAligner, load_aligner, make_folder
from dragoman.errors import DragomanError
from dragoman.formats.fields import Text
from dragoman.formats.files import AnyPath
from dragoman.kernels.workers import Workers, chunks
from dragoman.progress import Progress

_PART_LINKS = 1 << 18


def align_words(source: Text, target: Text | None = None, **options: Any) -> Alignments:
    """The links of every pair. Arguments are as for `stream_word_links`."""
    return Alignments.concatenate(stream_word_links(source, target, **options))


def stream_word_links(
    source: Text,
    target: Text | None = None,
    *,
    method: str | None = None,
    symmetrise: str | None = None,
    passes: int | None = None,
    prior: AnyPath | Sequence[Text] = (),
    sample: int | None = None,
    save: AnyPath | None = None,
    load: AnyPath | None = None,
    threads: int | None = None,
    progress: Progress | None = None,
) -> Iterator[Alignments]:
    """Trains an aligner, or loads one, and gives the links of some pairs at a time.

    Each text is a file or a list of tokenised lines. Without a target, the source has `source ||| target`
    lines, and so has each prior: a corpus or a dictionary that is learnt from but not aligned.
    """
    workers = Workers(threads, progress)
    if load is None:
        priors = [prior] if isinstance(prior, str | os.PathLike) else prior
        method = method or DEFAULT_METHOD
        symmetrise = symmetrise or (POSTERIOR if method == DEFAULT_METHOD else DEFAULT_HEURISTIC)
        settings = _settings(method, symmetrise, passes, sample, save)
        corpus = _read(source, target, priors, workers.progress)
        result = _train(corpus, settings, symmetrise, sample, save, workers)
    elif any((method, passes, prior, sample, save)):
        raise DragomanError(
            "--load does no training; leave out --method, --passes, --prior, --sample and --save"
        )
    else:
        result, corpus = load_aligner(load), _read(source, target, (), workers.progress)
    linked = [np.zeros(0, np.bool_)]
    for part in _parts(result, corpus, symmetrise, workers):
        linked.append(part.links.lengths > 0)
        yield part
    corpus.note_unlinked(np.concatenate(linked))


def _parts(
    result: Alignments | WordAligner, corpus: Corpus, symmetrise: str | None, workers: Workers
) -> Iterator[Alignments]:
    if isinstance(result, Alignments):
        yield from map(result.cut, chunks(result.links.lengths, _PART_LINKS))
    else:
        with workers.progress.stage("Aligning"):
            yield from result.stream(corpus, symmetrise, workers.threads)


def _settings(
    method: str, symmetrisation: str, passes: int | None, sample: int | None, save: AnyPath | None
) -> Settings:
    """Mistakes show before the work, not after it."""
    require_choice("method", method, METHODS)
    for name, number in {"passes": passes, "sample": sample}.items():
        if number is not None and number < 1:
            raise DragomanError(f"--{name} must be 1 or more, not {number}")
    settings = Settings.of(method, symmetrisation, passes)
    if save is not None:
        make_folder(save)
    return settings


def _read(source: Text, target: Text | None, priors: Sequence[Text], progress: Progress) -> Corpus:
    with progress.stage("Reading"):
        return Corpus(source, target, priors, progress)


def _train(
    corpus: Corpus,
    settings: Settings,
    symmetrisation: str,
    sample: int | None,
    save: AnyPath | None,
    workers: Workers,
) -> Alignments | WordAligner:
    """The links if it learnt from every pair, since its grids are then at hand; otherwise the aligner."""
    sentences, entries = corpus.training_rows(sample)
    pairs = int(corpus.usable.sum())
    sampled = sample is not None and sample < pairs
    with workers.progress.stage("Training"):
        workers.progress.expect(Aligner.steps(settings))
        aligner = Aligner(*corpus.sides(np.concatenate([sentences, entries])), settings, workers)
        aligner.train(len(sentences))
        if sampled or save is not None:
            trained = WordAligner(settings.method, symmetrisation, aligner.parameters())
            if save is not None:
                trained.save(save)
            if sampled:
                return trained
        return aligner.align(symmetrisation, pairs).spread(corpus.usable)
