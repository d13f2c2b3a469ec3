"""From tokenised text to word links."""

import os
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from dragoman.align.words.aligner import Aligner, Settings
from dragoman.align.words.alignments import Alignments
from dragoman.align.words.corpus import Corpus
from dragoman.align.words.fertility.models import FertilityModel
from dragoman.align.words.methods import DEFAULT_METHOD, METHODS
from dragoman.align.words.names import DEFAULT_HEURISTIC, POSTERIOR
from dragoman.align.words.trained import WordAligner, load_aligner, make_folder
from dragoman.errors import DragomanError, require_choice
from dragoman.formats.bitext import SEPARATOR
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
    passes: int | Sequence[int] | None = None,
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
    `passes` is one number for all of the method's models, or one for each.
    """
    workers = Workers(threads, progress)
    if load is None:
        method = method or DEFAULT_METHOD
        symmetrise = symmetrise or (POSTERIOR if method == DEFAULT_METHOD else DEFAULT_HEURISTIC)
        settings = _settings(method, symmetrise, passes, sample)
        corpus = _read(source, target, _priors(prior), workers.progress)
        parts = _train(corpus, settings, symmetrise, sample, save, workers)
    elif prior or any(option is not None for option in (method, passes, sample, save)):
        raise DragomanError(
            "--load does no training; leave out --method, --passes, --prior, --sample and --save"
        )
    else:
        aligner = load_aligner(load)
        settings = aligner.settings(symmetrise)
        corpus = _read(source, target, (), workers.progress)
        parts = _apply(aligner, corpus, symmetrise, workers)
    if issubclass(settings.schedule[-1][0], FertilityModel):
        corpus.note_beyond_fertility(settings.directions)
    linked = [np.zeros(0, np.bool_)]
    for part in parts:
        linked.append(part.links.lengths > 0)
        yield part
    corpus.note_unlinked(np.concatenate(linked))


def _settings(
    method: str, symmetrisation: str, passes: int | Sequence[int] | None, sample: int | None
) -> Settings:
    """Mistakes show before the work, not after it."""
    require_choice("method", method, METHODS)
    each = [passes] if isinstance(passes, int) else list(passes or ())
    for name, number in {"passes": min(each, default=None), "sample": sample}.items():
        if number is not None and number < 1:
            raise DragomanError(f"--{name} must be 1 or more, not {number}")
    return Settings.of(method, symmetrisation, each)


def _priors(prior: AnyPath | Sequence[Text]) -> Sequence[Text]:
    """One file, the lines of one text, or several texts."""
    if isinstance(prior, str | os.PathLike):
        return [prior]
    texts = list(prior)
    lines = [text for text in texts if isinstance(text, str)]
    flat = len(lines) == len(texts) and any(SEPARATOR in line or "\t" in line for line in lines)
    return [lines] if flat else texts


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
) -> Iterator[Alignments]:
    sentences, entries = corpus.training_rows(sample)
    if save is not None:
        make_folder(save)  # once the input is known to be sound, but before the work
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
            parts = _apply(trained, corpus, symmetrisation, workers)
        else:  # every pair's grid is at hand
            found = aligner.align(symmetrisation, pairs).spread(corpus.usable)
            parts = map(found.cut, chunks(found.links.lengths, _PART_LINKS))
    del aligner  # frees its grids
    yield from parts


def _apply(
    aligner: WordAligner, corpus: Corpus, symmetrise: str | None, workers: Workers
) -> Iterator[Alignments]:
    with workers.progress.stage("Aligning"):
        yield from aligner.stream(corpus, symmetrise, workers.threads)
