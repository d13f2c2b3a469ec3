"""A sentence alignment that a person corrects. After any edit, each sentence is in exactly one bead."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from dragoman.errors import DragomanError
from dragoman.formats.files import AnyPath
from dragoman.model.sentence_alignment import align_sentences
from dragoman.model.sentence_lists import Sentence, joined_text
from dragoman.model.sentence_sources import Sources
from dragoman.progress import Progress

MOST_SENTENCES = 30_000  # of one document


class Reviewed(NamedTuple):
    """A bead under review."""

    source: list[int]
    target: list[int]
    confidence: float | None = None  # the aligner's, until the bead is changed
    confirmed: bool = False  # by a person


class Splice(NamedTuple):
    """An edit: from `start` on, some beads give way to others."""

    start: int
    removed: list[Reviewed]
    added: list[Reviewed]

    @classmethod
    def between(cls, old: list[Reviewed], new: list[Reviewed]) -> "Splice":
        start = _alike(old, new)
        end = _alike(reversed(old[start:]), reversed(new[start:]))
        return cls(start, old[start : len(old) - end], new[start : len(new) - end])

    def inverse(self) -> "Splice":
        return Splice(self.start, self.added, self.removed)

    def applied(self, beads: list[Reviewed]) -> list[Reviewed]:
        return [*beads[: self.start], *self.added, *beads[self.start + len(self.removed) :]]


class Texts(NamedTuple):
    languages: Sequence[str]
    sentences: Sequence[Sequence[str]]  # by side. A blank line keeps its number, but is in no bead.

    def of(self, bead: Reviewed) -> list[str]:
        return [
            joined_text([Sentence(side[at], "", 0) for at in run], range(len(run)))
            for side, run in zip(self.sentences, bead[:2], strict=True)
        ]


def start_review(
    paths: Sequence[AnyPath], source: str | None, target: str | None, lines: bool, progress: Progress
) -> tuple[Texts, list[Reviewed]]:
    sources = Sources(paths, (source, target), lines)
    for name, side in zip(sources.names, sources.sentences, strict=True):
        if len(side) > MOST_SENTENCES:
            cause = f"it has {len(side):,} sentences, and the limit is {MOST_SENTENCES:,}; split it"
            raise DragomanError(cause, name)
    languages = sources.languages  # now, so that a mistake in them shows before the aligner runs
    found = align_sentences(paths[0], paths[1], source, target, lines=lines, threads=1, progress=progress)
    sentences = [[sentence.text for sentence in side] for side in (found.source, found.target)]
    return Texts(languages, sentences), [
        Reviewed([*bead.source], [*bead.target], round(bead.confidence, 3))
        for bead in found.beads
        if any(found.texts(bead))
    ]


def linking(beads: list[Reviewed], source: Collection[int], target: Collection[int]) -> Splice:
    """These sentences leave their beads, and form one. That is how beads are merged and split, too."""
    sources, targets = set(source), set(target)
    new, result, taken = Reviewed(sorted(sources), sorted(targets)), [], 0
    for bead in beads:
        if bead[:2] == new[:2]:
            return Splice(0, [], [])
        if sources.isdisjoint(bead.source) and targets.isdisjoint(bead.target):
            result.append(bead)
            continue
        rest = Reviewed(sorted({*bead.source} - sources), sorted({*bead.target} - targets))
        taken += _size(bead) - _size(rest)
        is_home = new.source[0] in bead.source if sources else new.target[0] in bead.target
        parts = [rest] if not is_home else [new, rest] if _precedes(new, rest) else [rest, new]
        result += filter(_size, parts)
    if not taken or taken < _size(new):
        raise DragomanError("give the numbers of sentences that the documents have, counting from 0")
    return Splice.between(beads, _in_source_order(result))


def confirming(beads: list[Reviewed], at: int, confirmed: bool) -> Splice:
    bead = bead_at(beads, at)
    return Splice(at, [bead], [bead._replace(confirmed=confirmed)])


def bead_at(beads: list[Reviewed], at: int) -> Reviewed:
    if not 0 <= at < len(beads):
        raise DragomanError(f"there are {len(beads):,} beads, counted from 0")
    return beads[at]


def _size(bead: Reviewed) -> int:
    return len(bead.source) + len(bead.target)


def _precedes(one: Reviewed, other: Reviewed) -> bool:
    if one.source and other.source:
        return one.source < other.source
    return one.target < other.target if one.target and other.target else bool(one.source)


def _in_source_order(beads: list[Reviewed]) -> list[Reviewed]:
    """A bead with no source stays behind the one that it follows."""
    places = [-1]
    for bead in beads:
        places.append(bead.source[0] if bead.source else places[-1])
    return [beads[at] for at in sorted(range(len(beads)), key=lambda at: places[at + 1])]


def _alike(ours: Iterable[Reviewed], theirs: Iterable[Reviewed]) -> int:
    """How many are the same from the start."""
    count = 0
    for one, other in zip(ours, theirs, strict=False):
        if one != other:
            break
        count += 1
    return count
