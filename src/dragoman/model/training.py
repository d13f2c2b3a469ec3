"""The training plan: which stages run, on what, and in which order."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from dragoman.corpus.columns import Column
from dragoman.corpus.dev_set import cut_dev_set
from dragoman.corpus.usable import faults
from dragoman.errors import DragomanError, require_choice
from dragoman.formats.files import AnyPath
from dragoman.kernels.fingerprint import fingerprint
from dragoman.kernels.hashing import hash_rows
from dragoman.kernels.ragged import Array, Ragged
from dragoman.kernels.workers import Workers
from dragoman.memory.store import Memory
from dragoman.model import stages
from dragoman.model.effort import EFFORTS, Effort
from dragoman.model.folder import Draft, Stored, drafting
from dragoman.model.held_out import held_out
from dragoman.model.joining import Joiner
from dragoman.model.manifest import LanguageEntry, Manifest, PairEntry
from dragoman.model.model import Model
from dragoman.model.pair_training import Language, train_pair
from dragoman.model.sources import (
    Inputs,
    Pair,
    Source,
    choose_pairs,
    columns_of,
    languages_of,
    open_source,
    read_monolingual,
    variants_of,
)
from dragoman.progress import Progress
from dragoman.text.languages import resolve
from dragoman.text.segments import Kind, Segment, kind_of
from dragoman.tune.tuner import FEWEST_SENTENCES

_LARGEST_DEV_SET = 2000
_NAMED = 5  # files in one note


def train(
    inputs: Inputs,
    output: AnyPath,
    *,
    pairs: str | Sequence[str | Pair] | None = None,
    dev: Inputs | None = None,
    mono: Inputs | None = None,
    effort: str | Effort = "default",
    word_characters: Mapping[str, str] | None = None,
    threads: int | None = None,
    progress: Progress | None = None,
) -> Model:
    """Trains a model into the folder `output`, reusing the stages there whose inputs are unchanged.

    `inputs`, `dev` and `mono` are files, or lists of strings by language. `pairs` are written "de-en";
    without any, every pair that has data is trained. `effort` is "fast", "default" or "high".
    `word_characters` gives, by language, further characters that join two letters into one word.
    """
    if not isinstance(effort, Effort):
        require_choice("effort", effort, EFFORTS)
    chosen = effort if isinstance(effort, Effort) else EFFORTS[effort]
    workers = Workers(threads, progress)
    listed = pairs.split(",") if isinstance(pairs, str) else pairs or ()
    asked = [pair if isinstance(pair, str) else ":".join(pair) for pair in listed if pair]
    source, dev_source = (open_source(files, asked, workers.progress) for files in (inputs, dev or ()))
    with drafting(Path(output), workers.progress) as draft:
        memory = _read(draft, "Reading", source, asked)
        trainer = _Trainer(draft, workers, chosen, memory.value, choose_pairs(memory.value, asked))
        more = read_monolingual(mono or (), trainer.targets)
        if dev:
            trainer.use_dev_set(_read(draft, "Reading the dev set", dev_source, asked).value)
        else:
            trainer.cut_dev_set()
        joiners = {resolve(tag, trainer.languages): value for tag, value in (word_characters or {}).items()}
        languages = {
            tag: trainer.train_language(tag, joiners.get(tag, ""), more.lines.get(tag, []))
            for tag in trainer.languages
        }
        roles = {"train": source.fingerprints, "dev": dev_source.fingerprints, "mono": more.fingerprints}
        data = [file | {"role": role} for role, files in roles.items() for file in files]
        entries = trainer.train_pairs(all_needed=bool(asked))
        manifest = Manifest(languages, entries, memory.file, data, trainer.keep_dev_set())
        draft.publish(Joiner(draft, manifest, workers).tune_what_is_cheap() if chosen.joins else manifest)
        if draft.reused:
            workers.progress.note(f"reused {draft.reused} finished stages from an earlier run")
        return Model(output)


def _read(draft: Draft, title: str, source: Source, pairs: list[str]) -> Stored[Memory]:
    readers = fingerprint(
        open_source.__module__
    )  # the stage gets its units ready-made, so does not import them
    return draft.stage(title, [source.fingerprints, pairs, readers], stages.memory, source.units)


class _Trainer:
    def __init__(
        self, draft: Draft, workers: Workers, effort: Effort, memory: Memory, pairs: list[Pair]
    ) -> None:
        self._draft, self._workers, self._note = draft, workers, workers.progress.note
        self._effort, self._memory, self._pairs = effort, memory, pairs
        self.languages, self.targets = languages_of(pairs), sorted({target for _, target in pairs})
        self._columns = columns_of(memory, self.languages)
        self._dev: dict[str, Column] = {}
        self._own_dev_set = False
        self._learnt: dict[str, Language] = {}
        for language in self.languages:
            if (found := variants_of(memory, language, self.languages)) != [language]:
                self._note(
                    f"{language} is read from {', '.join(found)}"
                    + ", in that order of preference" * (len(found) > 1)
                )

    def use_dev_set(self, dev: Memory) -> None:
        self._dev, self._own_dev_set = columns_of(dev, self.languages), True
        if not any(len(self._dev[a].shared_rows(self._dev[b])[0]) for a, b in self._pairs):
            found = ", ".join(dev.columns) or "no text"
            raise DragomanError(
                f"the dev set has {found}, so serves none of the pairs; give one in their languages"
            )

    def cut_dev_set(self) -> None:
        chosen, withheld = cut_dev_set(self._columns, self._pairs, len(self._memory.lines), FEWEST_SENTENCES)
        for language, column in self._columns.items():
            self._dev[language] = column.take(np.flatnonzero(chosen[column.units]))
            self._columns[language] = column.take(np.flatnonzero(~withheld[column.units]))
        if chosen.any():
            self._note(f"set {chosen.sum():,} segments aside as the dev set")

    def keep_dev_set(self) -> str:
        inputs = self._dev, [language.text.file for language in self._learnt.values()]
        return self._draft.stage("Keeping the dev set", inputs, held_out, self._dev, self._columns).file

    def train_language(self, tag: str, word_characters: str, more: Sequence[str]) -> LanguageEntry:
        draft, workers, lms = self._draft, self._workers, None
        inputs = tag, word_characters, self._columns[tag].texts, Ragged.from_strings(more)
        corpora = self._memory.origins[self._columns[tag].units]
        audition = self._audition(tag, corpora)
        text = draft.stage(
            f"Tokenising {tag}", [inputs, audition], stages.text, *inputs, workers.progress, audition
        )
        self._note_doubts(tag, corpora, text.value.trust)
        if tag in self.targets and len(text.value.words.values):
            title, classes = f"Language models {tag}", self._effort.classes
            lms = draft.stage(
                title, [text.file, classes], stages.language_models, text.value, classes, workers
            )
        self._learnt[tag] = Language(tag, text, lms)
        return LanguageEntry(
            text.file, lms.file if lms else "", text.value.orthography.vocabulary.size, False
        )

    def _audition(self, tag: str, corpora: Array) -> stages.Audition | None:
        """Each input file is a corpus. A dev set that is cut from them all can favour none."""
        if not self._own_dev_set or not np.diff(corpora).any():
            return None
        dev = self._dev[tag].texts
        dev = dev.take(np.flatnonzero(~np.isin(hash_rows(dev), hash_rows(self._columns[tag].texts))))
        if dev.rows < FEWEST_SENTENCES:
            self._note(
                f"{tag}: the corpora count alike, as {dev.rows} new dev segments are too few to judge them"
            )
            return None
        return stages.Audition(corpora, dev)

    def _note_doubts(self, tag: str, corpora: Array, trust: Array) -> None:
        doubted = sorted(set(zip(trust[trust < 1].tolist(), corpora[trust < 1].tolist(), strict=True)))
        if named := [f"{self._memory.files[corpus]} ({share:.2g})" for share, corpus in doubted]:
            others = f" and {len(named) - _NAMED:,} more" if len(named) > _NAMED else ""
            self._note(
                f"{tag}: a corpus unlike the dev set counts for less: {', '.join(named[:_NAMED])}{others}"
            )

    def train_pairs(self, all_needed: bool) -> list[PairEntry]:
        texts = {tag: language.text.value for tag, language in self._learnt.items()}
        rows = {
            couple: usable_rows(self._memory, self._columns, texts, couple, self._workers.progress)
            for couple in sorted({(min(pair), max(pair)) for pair in self._pairs})
        }
        usable = [pair for pair in self._pairs if len(rows[min(pair), max(pair)][pair[0]])]
        if not usable or (all_needed and usable != self._pairs):
            source, target = next(pair for pair in self._pairs if pair not in usable)
            raise DragomanError(
                f"no usable segment has both {source} and {target}; add translations between them"
            )
        # One alignment serves both directions.
        links = {couple: self._align(own) for couple, own in rows.items() if len(own[couple[0]])}
        return [
            train_pair(
                self._learnt[source],
                self._learnt[target],
                links[min(source, target), max(source, target)],
                self._dev_segments(source, target),
                self._effort,
                self._draft,
                self._workers,
            )
            for source, target in usable
        ]

    def _align(self, rows: dict[str, Array]) -> Stored[stages.Alignment]:
        name, texts = " and ".join(rows), {tag: self._learnt[tag].text for tag in rows}
        halves = {tag: stages.Half(texts[tag].value, own) for tag, own in rows.items()}
        units = self._columns[min(rows)].units[rows[min(rows)]]
        inputs = [(texts[tag].file, own) for tag, own in rows.items()], units
        links = self._draft.stage(f"Aligning {name}", inputs, stages.alignment, halves, units, self._workers)
        for fault, suspects in links.value.suspects.items():
            _note_skipped(
                name,
                f"that seem{'s' * (len(suspects) == 1)} {fault}",
                suspects,
                self._memory,
                self._workers.progress,
            )
        return links

    def _dev_segments(self, *pair: str) -> tuple[list[Segment], list[Segment]]:
        name, tokenisers = (
            "-".join(pair),
            [self._learnt[tag].text.value.orthography.tokeniser for tag in pair],
        )
        dev, learnt = (
            _shared_texts(*(columns[t.language] for t in tokenisers))
            for columns in (self._dev, self._columns)
        )
        ours, theirs = (hash_rows(one) * np.uint64(3) + hash_rows(other) for one, other in (dev, learnt))
        seen = np.isin(ours, theirs)
        if seen.any():
            self._note(f"{name}: skipped {seen.sum():,} dev segments that are in the training data too")
        rows = np.flatnonzero(~seen)[:_LARGEST_DEV_SET]
        sides = [
            list(map(t.segment, texts.take(rows).strings())) for t, texts in zip(tokenisers, dev, strict=True)
        ]
        lengths = [
            np.array([len(s.pieces) if _has_words(s) else 0 for s in side], np.int64) for side in sides
        ]
        usable = np.flatnonzero(sum(faults(*lengths).values()) == np.zeros(len(sides[0])))
        if skipped := len(sides[0]) - len(usable):
            self._note(
                f"{name}: skipped {skipped:,} dev segments that are empty, too long, lopsided or out of step"
            )
        if len(usable) < FEWEST_SENTENCES:
            cause = f"a dev set of {len(usable)} is too small" if len(seen) else "there is too little data"
            self._note(f"{name}: {cause} to tune on, so the default weights stay")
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
