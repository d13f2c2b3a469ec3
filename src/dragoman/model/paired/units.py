"""The sentences and messages of paired documents, as units."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from dragoman.align.sentences.aligner import Bead, align_many
from dragoman.errors import DragomanError
from dragoman.formats.found import Found
from dragoman.formats.units import Made, Unit
from dragoman.kernels.workers import Workers
from dragoman.model.paired.messages import message_units
from dragoman.model.paired.pairing import Versions, pair_texts
from dragoman.model.paired.texts import line_of, note_files, read_texts
from dragoman.model.sentence_lists import bitext_of, joined_text, sentences_of
from dragoman.progress import Progress
from dragoman.text.languages import family

# Of the shorter document's sentences, the share that must be in sure beads if the two are translations.
_LEAST_SHARE, _LEAST_SHARE_IF_GUESSED = 1 / 3, 0.5


def paired_units(
    documents: Mapping[Path, Found], names: Mapping[Path, str], wanted: Sequence[str], workers: Workers
) -> Iterator[Unit]:
    """Each version is aligned with one of its document's, in a `wanted` language if there is one."""
    progress = workers.progress
    groups, alone = pair_texts(list(read_texts(documents, names, progress)))
    remedy = "name translations alike, as report.en.docx and report.de.docx"
    if not groups and (named := next((text for text in alone if text.found.named), None)):
        raise DragomanError(f"this document has no partner in another language; {remedy}", named.path)
    note_files(
        f"{{}} document(s) have no partner in another language ({remedy})",
        [text.name for text in alone],
        progress,
    )
    guesses = [" = ".join(text.name for text in group.texts.values()) for group in groups if group.guessed]
    note_files("paired {} document(s) by their content", guesses, progress)
    uses = Counter(language for group in groups for language in group.texts)
    families = [*map(family, wanted)]

    def merit(language: str) -> tuple[bool, int, bool]:
        return family(language) in families, uses[language], family(language) == "en"

    hubbed = [(max(sorted(group.texts), key=merit), group) for group in groups]
    keyed = [(hub, group) for hub, group in hubbed if group.texts[hub].is_keyed]
    yield from message_units(keyed, progress)
    yield from _aligned([(hub, group) for hub, group in hubbed if not group.texts[hub].is_keyed], workers)


def _aligned(groups: list[tuple[str, Versions]], workers: Workers) -> Iterator[Unit]:
    """Beads that agree on the hub's sentences make one unit."""
    sentences = [{tag: sentences_of(text, tag) for tag, text in group.texts.items()} for _, group in groups]
    by_pair: dict[tuple[str, str], list[int]] = defaultdict(list)
    for number, (hub, group) in enumerate(groups):
        for language in sorted(group.texts.keys() - {hub}):
            by_pair[hub, language].append(number)
    rows: list[dict[tuple[int, ...], dict[str, str]]] = [defaultdict(dict) for _ in groups]
    for (hub, language), numbers in by_pair.items():
        bitexts = [bitext_of(sentences[number][hub], sentences[number][language]) for number in numbers]
        tally = _Tally(hub, language)
        for number, beads in zip(numbers, align_many(bitexts, workers=Workers(workers.threads)), strict=True):
            for bead in tally.sure(beads, groups[number][1]):
                rows[number][bead.source][language] = joined_text(sentences[number][language], bead.target)
        tally.note(workers.progress)
    for (hub, group), own, found in zip(groups, sentences, rows, strict=True):
        for run, texts in sorted(found.items()):
            first = own[hub][run[0]]
            line = line_of(first.place, first.paragraph + 1)
            yield Unit(
                {hub: joined_text(own[hub], run)} | texts, group.texts[hub].name, line, made=Made.BY_ALIGNMENT
            )


class _Tally:
    """Sifts the beads of one pair of languages, and counts what becomes of them."""

    def __init__(self, *languages: str) -> None:
        self._languages = languages
        self._pairs = self._kept = self._doubtful = self._unmatched = 0
        self._unrelated: list[str] = []

    def sure(self, beads: list[Bead], group: Versions) -> list[Bead]:
        matched = [bead for bead in beads if bead.is_pair]
        kept = [bead for bead in beads if bead.is_sure_pair]
        shorter = min(sum(len(bead.source) for bead in beads), sum(len(bead.target) for bead in beads))
        share = len(kept) / max(shorter, 1)
        if share < (_LEAST_SHARE_IF_GUESSED if group.guessed else _LEAST_SHARE):
            self._unrelated.append(" and ".join(group.texts[language].name for language in self._languages))
            return []
        self._pairs += 1
        self._kept += len(kept)
        self._doubtful += len(matched) - len(kept)
        self._unmatched += len(beads) - len(matched)
        return kept

    def note(self, progress: Progress) -> None:
        progress.note(
            f"{'-'.join(self._languages)}: aligned {self._pairs:,} pair(s) of documents;"
            f" kept {self._kept:,} bead(s), and dropped {self._doubtful:,} doubtful one(s)"
            f" and {self._unmatched:,} sentence(s) with no match"
        )
        note_files("left out {} pair(s) that do not read as translations", self._unrelated, progress)
