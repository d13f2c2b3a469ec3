"""The training plan for a bridge: one engine from source to target, made of the two through a pivot."""

from collections.abc import Sequence

import numpy as np

from dragoman.engines.phrase.table import PhraseTable
from dragoman.errors import DragomanError
from dragoman.kernels.workers import Workers
from dragoman.memory.store import Memory
from dragoman.model import bridge_stages, engine_stages, stages
from dragoman.model.bridge_stages import Sentences
from dragoman.model.effort import Effort
from dragoman.model.folder import Draft, Stored
from dragoman.model.library import Library
from dragoman.model.manifest import DEFAULT_ENGINE, PairEntry
from dragoman.model.pair_training import Language, PairTrainer
from dragoman.model.sources import columns_of
from dragoman.text.segments import Segment


def bridge(
    way: str,
    source: str,
    via: str,
    target: str,
    library: Library,
    dev: tuple[Sequence[Segment], Sequence[Segment]],
    effort: Effort,
    draft: Draft,
    workers: Workers,
) -> PairEntry:
    """The library has both legs: source to `via`, and `via` to target."""
    label, (one, other) = (
        f"{way}:{via}",
        (Language.of(draft, tag, library.manifest.languages[tag]) for tag in (source, target)),
    )
    trainer = PairTrainer(f"{source}-{target} by {label}", one, other, dev, effort, draft, workers)
    pair = (_by_table if way == "table" else _by_data)(trainer, via, library)
    legs = library.pairs[source, via], library.pairs[via, target]
    return pair._replace(bridge=label, segments=min(leg.segments for leg in legs))


def _by_table(trainer: PairTrainer, via: str, library: Library) -> PairEntry:
    legs = library.pairs[trainer.source.tag, via], library.pairs[via, trainer.target.tag]
    tables = trainer.draft.stage(
        f"Phrases {trainer.name}",
        [leg.tables for leg in legs],
        bridge_stages.triangulated_tables,
        *(_tables(library, leg) for leg in legs),
        trainer.workers,
    )
    return trainer.from_tables(tables)


def _by_data(trainer: PairTrainer, via: str, library: Library) -> PairEntry:
    name, source, target, _, _, draft, workers = trainer
    halves, inputs = _generated_corpus(trainer, via, library)
    links = draft.stage(
        f"Aligning {name}", inputs, stages.alignment, halves, halves[source.tag].rows, workers
    )
    if not len(links.value.units):
        cause = f"{name}: translating the {via} text gave nothing to learn from"
        raise DragomanError(f"{cause}; add translations, or choose another pivot")
    texts = {tag: half.text for tag, half in halves.items()}
    data = engine_stages.Direction.of(source.tag, target.tag, texts, links.value)
    tables = draft.stage(
        f"Phrases {name}", [links.file, name], engine_stages.tables_with_words, data, workers
    )
    return trainer.from_corpus(tables, data)


def _generated_corpus(
    trainer: PairTrainer, via: str, library: Library
) -> tuple[dict[str, stages.Half], list[str]]:
    """Each leg's data, with the pivot's side translated where an engine can; and the files that it is of."""
    source, target = trainer.source, trainer.target
    parts: dict[str, list[Sentences]] = {source.tag: [], target.tag: []}
    files = []
    for leg, kept, lacking in (
        (library.pairs[source.tag, via], source, target.tag),
        (library.pairs[via, target.tag], target, source.tag),
    ):
        if (via, lacking) in library.pairs:
            aligned = library.files[leg.alignment].read(stages.Alignment)
            translated = _translate(trainer, library, library.pairs[via, lacking], aligned)
            parts[kept.tag].append(Sentences.of(stages.Half(kept.text.value, aligned.rows[kept.tag])))
            parts[lacking].append(translated.value)
            files += [leg.alignment, translated.file]
    sides = {tag: (library.orthography(tag), Sentences.concatenate(own)) for tag, own in parts.items()}
    return bridge_stages.usable_halves(sides), files


def _translate(
    trainer: PairTrainer, library: Library, pair: PairEntry, aligned: stages.Alignment
) -> Stored[Sentences]:
    """The pair's translations of those aligned segments."""
    via, languages = pair.source, library.manifest.languages
    column = columns_of(library.files[library.manifest.memory].read(Memory), list(languages))[via]
    lines = column.texts.take(np.searchsorted(column.units, aligned.units))
    trust = library.files[languages[via].text].read(stages.Text).trust[aligned.rows[via]]
    return trainer.draft.stage(
        f"Generating {pair.target} for {trainer.name}",
        [pair.tables, pair.engines[DEFAULT_ENGINE], languages[pair.target].lms, lines, trust],
        bridge_stages.generated,
        library.engine(via, pair.target),
        lines,
        trust,
        trainer.workers,
    )


def _tables(library: Library, pair: PairEntry) -> dict[str, PhraseTable]:
    opened = library.engine(pair.source, pair.target).parts.tables
    return dict(zip(pair.engines[DEFAULT_ENGINE].tables, opened, strict=True))
