"""Sentence alignment of documents in any format."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from dragoman.align.sentences.aligner import Bead, Translation, align_many
from dragoman.errors import DragomanError
from dragoman.formats.files import AnyPath
from dragoman.formats.units import Made, Original, Unit
from dragoman.kernels.workers import Workers
from dragoman.model.sentence_lists import Sentence, bitext_of, joined_text
from dragoman.model.sentence_sources import Given, Sources
from dragoman.progress import Progress

if TYPE_CHECKING:
    from dragoman.model.glossary import Terms
    from dragoman.model.model import Model

_LOPSIDED = 2.5  # times as many sentences


class SentenceAlignment:
    """`beads` count the sentences of `source` and `target` from 0."""

    def __init__(self, sources: Sources, beads: list[Bead]) -> None:
        self._sources, self.beads, self.names = sources, beads, sources.names
        self.source, self.target = sources.sentences

    @property
    def languages(self) -> tuple[str, str]:
        """They are worked out only when they are asked for."""
        return self._sources.languages

    def texts(self, bead: Bead) -> tuple[str, str]:
        return joined_text(self.source, bead.source), joined_text(self.target, bead.target)

    def unit(self, bead: Bead) -> Unit:
        texts = dict(zip(self.languages, self.texts(bead), strict=True))
        note = f"Aligned with confidence {bead.confidence:.3f}"
        return Unit(texts, original=Original({}, (note,)), made=Made.BY_ALIGNMENT)

    def counts(self) -> dict[str, int]:
        pairs = [bead for bead in self.beads if bead.is_pair]
        return {
            "pairs": len(pairs),
            "doubtful": sum(not bead.is_sure_pair for bead in pairs),
            "unmatched": sum(any(self.texts(bead)) for bead in self.beads if not bead.is_pair),
        }

    def as_dict(self) -> dict[str, Any]:
        beads = [
            {"source": bead.source, "target": bead.target, "confidence": round(bead.confidence, 3)}
            | dict(zip(("source_text", "target_text"), self.texts(bead), strict=True))
            for bead in self.beads
        ]
        return self.counts() | {"beads": beads}


def align_sentences(
    a: Given,
    b: Given,
    source: str | None = None,
    target: str | None = None,
    *,
    lines: bool = False,
    model: "Model | AnyPath | None" = None,
    glossary: "Terms | None" = None,
    embeddings: AnyPath | None = None,
    threads: int | None = None,
    progress: Progress | None = None,
) -> SentenceAlignment:
    """Aligns two documents, or two lists of sentences. With `lines`, each line or paragraph is one sentence.

    `embeddings` is the folder of a sentence-transformers model, or its name on the Hugging Face hub.
    """
    workers, embed = Workers(threads, progress), None
    with workers.progress.stage("Reading"):
        sources = Sources((a, b), (source, target), lines)
        known = _known(sources, model, glossary, workers) if model or glossary else []
        if embeddings:
            from dragoman.align.sentences.encoder import Encoder

            embed = Encoder(embeddings)
    kept = _with_text(sources)
    source_side, target_side = (
        [side[at] for at in own] for side, own in zip(sources.sentences, kept, strict=True)
    )
    with workers.progress.stage("Aligning"):
        (beads,) = align_many(
            [bitext_of(source_side, target_side)], known=known, embed=embed, workers=workers
        )
    _warn(sources.names, [*map(len, kept)], beads, workers.progress)
    return SentenceAlignment(sources, _with_blanks(beads, kept, sources.sentences))


def _with_text(sources: Sources) -> list[list[int]]:
    """The numbers of each side's sentences. A blank line only parts paragraphs, but it keeps its number."""
    kept = [[at for at, sentence in enumerate(side) if sentence.text] for side in sources.sentences]
    for name, numbers in zip(sources.names, kept, strict=True):
        if not numbers:
            raise DragomanError("it has no text to align; check that it is the right file", name)
    return kept


def _known(
    sources: Sources, model: "Model | AnyPath | None", terms: "Terms | None", workers: Workers
) -> list[Translation]:
    from dragoman.model.dictionary import lexicon
    from dragoman.model.glossary import load_glossary
    from dragoman.model.model import Model, load

    pair, known = sources.languages, []
    if terms:
        glossary = load_glossary(terms, *pair, progress=workers.progress)
        glossary.require_any([pair])
        for entries in glossary.index(*pair).entries.values():
            known += [Translation(entry.source, entry.target or entry.source) for entry in entries]
    if model:
        for word in lexicon(model if isinstance(model, Model) else load(model), *pair, top=3).entries:
            both_ways = (word.probability * word.inverse_probability) ** 0.5
            known.append(Translation(word.source, word.target, both_ways * word.count / (word.count + 1)))
    return known


def _warn(names: Sequence[str], sizes: Sequence[int], beads: list[Bead], progress: Progress) -> None:
    sure = [bead for bead in beads if bead.is_sure_pair]
    if max(sizes) > _LOPSIDED * min(sizes):
        progress.note(
            f"{names[0]} has {sizes[0]:,} sentence(s) but {names[1]} has {sizes[1]:,};"
            " check that both are complete, and are versions of one document"
        )
    elif 4 * len(sure) < min(sizes) - 3:
        progress.note(f"few sentences match; check that {names[1]} is a translation of {names[0]}")


def _with_blanks(
    beads: list[Bead], kept: list[list[int]], sentences: Sequence[Sequence[Sentence]]
) -> list[Bead]:
    """Renumbered, and with a bead for each blank line before the first bead that passes it."""
    blanks = [[at for at in reversed(range(len(side))) if not side[at].text] for side in sentences]
    if not any(blanks):
        return beads
    result = []

    def add_blanks(source: int, target: int) -> None:
        while blanks[0] and blanks[0][-1] < source:
            result.append(Bead((blanks[0].pop(),), ()))
        while blanks[1] and blanks[1][-1] < target:
            result.append(Bead((), (blanks[1].pop(),)))

    for bead in beads:
        source, target = tuple(kept[0][at] for at in bead.source), tuple(kept[1][at] for at in bead.target)
        add_blanks(min(source, default=0), min(target, default=0))
        result.append(Bead(source, target, bead.confidence))
    add_blanks(*map(len, sentences))
    return result
