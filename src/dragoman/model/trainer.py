"""The tasks that train a language, the engines between two languages, and a bridge."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from dragoman.corpus.columns import Column
from dragoman.corpus.untagging import without_tags
from dragoman.corpus.usable import faults
from dragoman.kernels.hashing import hash_rows
from dragoman.kernels.ragged import Array, Ragged
from dragoman.kernels.workers import Workers
from dragoman.memory.store import Memory
from dragoman.model import indexing, stages
from dragoman.model.cut import Cut
from dragoman.model.effort import Effort
from dragoman.model.folder import Draft, Generation
from dragoman.model.held_out import Columns, HeldOut
from dragoman.model.library import Library
from dragoman.model.manifest import LanguageEntry, Manifest, PairEntry
from dragoman.model.pair_training import Language, train_pair
from dragoman.model.sources import Pair, no_usable_segment, variants_of
from dragoman.model.wishes import Bridge
from dragoman.progress import Progress
from dragoman.text.segments import Kind, Segment, Tokeniser, kind_of
from dragoman.tune.tuner import FEWEST_SENTENCES

_LARGEST_DEV_SET = 2000
_NAMED = 5  # files in one note


class Corpus(NamedTuple):
    """The text to train on, by the names of its stages, so that it is cheap to send to a worker."""

    memory: str
    languages: list[str]
    cut: str = ""
    dev: str = ""  # a memory, if the user has given a dev set

    def columns(self, draft: Draft, tag: str) -> Columns:
        def column(file: str) -> Column:
            memory = draft.read(file, Memory)
            return without_tags(memory.column(variants_of(memory, tag, self.languages)))

        whole = column(self.memory)
        if not self.cut:
            return Columns(whole, column(self.dev) if self.dev else whole.take(np.arange(0)))
        cut = draft.read(self.cut, Cut)
        return Columns(cut.training(tag, whole), cut.dev(whole))


def train_language(
    draft: Draft,
    workers: Workers,
    corpus: Corpus,
    effort: Effort,
    tag: str,
    is_target: bool,
    word_characters: str,
    more: Ragged,
) -> LanguageEntry:
    memory = draft.read(corpus.memory, Memory)
    columns = corpus.columns(draft, tag)
    progress = workers.progress
    inputs = tag, word_characters, columns.training.texts, more
    corpora = memory.origins[columns.training.units]
    # A dev set that is cut from all the corpora can favour none.
    audition = _audition(tag, corpora, columns, progress) if corpus.dev else None
    text = draft.stage(f"Tokenising {tag}", [inputs, audition], stages.text, *inputs, progress, audition)
    _note_doubts(tag, memory, corpora, text.value.trust, progress)
    lms = ""
    if is_target and len(text.value.words.values):
        title, classes = f"Language models {tag}", effort.classes
        lms = draft.stage(
            title, [text.file, classes], stages.language_models, text.value, classes, workers
        ).file
    tags = variants_of(memory, tag, corpus.languages)
    stored = memory.column(tags), columns.training.units
    shelf = draft.stage(f"Indexing {tag}", [stored, text.file], indexing.shelf, *stored, text.value)
    return LanguageEntry(text.file, lms, text.value.orthography.vocabulary.size, False, tags, shelf.file)


def train_couple(
    draft: Draft,
    workers: Workers,
    corpus: Corpus,
    effort: Effort,
    entries: Mapping[str, LanguageEntry],
    pairs: Sequence[Pair],
    required: bool,
) -> list[PairEntry]:
    """One direction between two languages, or both. None if they have no usable segment."""
    memory = draft.read(corpus.memory, Memory)
    couple = min(pairs[0]), max(pairs[0])
    progress = workers.progress
    columns = {tag: corpus.columns(draft, tag) for tag in couple}
    languages = {tag: Language.of(draft, tag, entries[tag]) for tag in couple}
    texts = {tag: language.text.value for tag, language in languages.items()}
    rows = usable_rows(memory, {tag: own.training for tag, own in columns.items()}, texts, couple, progress)
    if not len(units := columns[couple[0]].training.units[rows[couple[0]]]):
        if required:
            raise no_usable_segment(pairs[0])
        return []
    name, halves = " and ".join(couple), {tag: stages.Half(texts[tag], rows[tag]) for tag in couple}
    inputs = [(entries[tag].text, rows[tag]) for tag in couple], units
    links = draft.stage(f"Aligning {name}", inputs, stages.alignment, halves, units, workers)
    for fault, suspects in links.value.suspects.items():
        _note_skipped(name, f"that seem{'s' * (len(suspects) == 1)} {fault}", suspects, memory, progress)

    def trained(pair: Pair) -> PairEntry:
        tokenisers = [texts[tag].orthography.tokeniser for tag in pair]
        dev = _dev_segments(
            tokenisers, _unlearnt([columns[tag] for tag in pair], "-".join(pair), progress), progress
        )
        return train_pair(languages[pair[0]], languages[pair[1]], links, dev, effort, draft, workers)

    return list(map(trained, pairs))


def train_bridge(
    draft: Draft, workers: Workers, effort: Effort, manifest: Manifest, wish: Bridge
) -> PairEntry:
    from dragoman.model.bridging import bridge

    library, pair = Library(draft.folder, Generation.of(draft.folder, manifest)), (wish.source, wish.target)
    lines = draft.read(manifest.dev, HeldOut).lines(pair[:1], wish.target)
    dev = _dev_segments(list(map(library.tokeniser, pair)), list(lines.values()), workers.progress)
    return bridge(*wish, library, dev, effort, draft, workers)


def _audition(tag: str, corpora: Array, columns: Columns, progress: Progress) -> stages.Audition | None:
    """Each input file is a corpus."""
    if not np.diff(corpora).any():
        return None
    dev = columns.dev.texts.take(np.flatnonzero(~columns.learnt()))
    if dev.rows < FEWEST_SENTENCES:
        progress.note(
            f"{tag}: the corpora count alike, as {dev.rows} new dev segments are too few to judge them"
        )
        return None
    return stages.Audition(corpora, dev)


def _note_doubts(tag: str, memory: Memory, corpora: Array, trust: Array, progress: Progress) -> None:
    doubted = sorted(set(zip(trust[trust < 1].tolist(), corpora[trust < 1].tolist(), strict=True)))
    if named := [f"{memory.files[corpus]} ({share:.2g})" for share, corpus in doubted]:
        others = f" and {len(named) - _NAMED:,} more" if len(named) > _NAMED else ""
        progress.note(
            f"{tag}: a corpus unlike the dev set counts for less: {', '.join(named[:_NAMED])}{others}"
        )


def _unlearnt(pair: Sequence[Columns], name: str, progress: Progress) -> list[list[str]]:
    """The two sides of the dev segments that are not in the pair's training data."""
    learnt, dev = (_shared_texts(*columns) for columns in zip(*pair, strict=True))
    ours, theirs = (hash_rows(one) * np.uint64(3) + hash_rows(other) for one, other in (dev, learnt))
    if (seen := np.isin(ours, theirs)).any():
        progress.note(f"{name}: skipped {seen.sum():,} dev segments that are in the training data too")
    return [texts.take(np.flatnonzero(~seen)[:_LARGEST_DEV_SET]).strings() for texts in dev]


def _dev_segments(
    tokenisers: Sequence[Tokeniser], lines: Sequence[list[str]], progress: Progress
) -> tuple[list[Segment], list[Segment]]:
    name = "-".join(tokeniser.language for tokeniser in tokenisers)
    sides = [list(map(tokeniser.segment, own)) for tokeniser, own in zip(tokenisers, lines, strict=True)]
    lengths = [np.array([len(s.pieces) if _has_words(s) else 0 for s in side], np.int64) for side in sides]
    usable = np.flatnonzero(sum(faults(*lengths).values()) == np.zeros(len(sides[0])))
    if skipped := len(sides[0]) - len(usable):
        progress.note(
            f"{name}: skipped {skipped:,} dev segments that are empty, too long, lopsided or out of step"
        )
    if len(usable) < FEWEST_SENTENCES:
        cause = f"a dev set of {len(usable)} is too small" if lines[0] else "there is too little data"
        progress.note(f"{name}: {cause} to tune on, so the default weights stay")
    return [sides[0][row] for row in usable], [sides[1][row] for row in usable]


def usable_rows(
    memory: Memory, columns: dict[str, Column], texts: dict[str, stages.Text], pair: Pair, progress: Progress
) -> dict[str, Array]:
    """By language: the rows of the segments that a pair can learn from."""
    one, other = pair
    rows = dict(zip(pair, columns[one].shared_rows(columns[other]), strict=True))
    usable = np.ones(len(rows[one]), np.bool_)
    lengths = [texts[language].words.lengths[rows[language]] for language in rows]
    for fault, found in faults(*lengths).items():
        skipped = columns[one].units[rows[one][found]]
        _note_skipped(f"{one} and {other}", f"with {fault}", skipped, memory, progress)
        usable &= ~found
    return {language: numbers[usable] for language, numbers in rows.items()}


def _note_skipped(languages: str, cause: str, units: Array, memory: Memory, progress: Progress) -> None:
    if len(units):
        count = "1 pair" if len(units) == 1 else f"{len(units):,} pairs"
        progress.note(f"{languages}: skipped {count} {cause} (first at {memory.place(units[0])})")


def _shared_texts(one: Column, other: Column) -> tuple[Ragged, Ragged]:
    ours, theirs = one.shared_rows(other)
    return one.texts.take(ours), other.texts.take(theirs)


def _has_words(segment: Segment) -> bool:
    return any(kind_of(piece.lstrip(segment.spaces)) < Kind.MARK for piece in segment.pieces)
