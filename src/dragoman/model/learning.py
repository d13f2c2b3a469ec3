"""Learning corrections, and forgetting them or training segments."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from dragoman.errors import DragomanError
from dragoman.markup.stripping import untagged
from dragoman.memory.corrections import Correction, Forgotten
from dragoman.memory.holdings import Entry, Holding
from dragoman.memory.keys import Keys, normal
from dragoman.memory.learnt import packed
from dragoman.memory.matches import Context
from dragoman.memory.search import PairMemory
from dragoman.model.memories import Memories, Pair
from dragoman.text.characters import is_blank

LONGEST_CORRECTION = 20_000  # characters of a side


class Lesson(NamedTuple):
    pair: Pair
    source: str
    target: str  # in what is to be forgotten, "" stands for any
    context: Context = Context()
    origin: str = ""


class Forgetting(NamedTuple):
    corrections: list[Correction]
    segments: list[Entry]  # of the training text


def learn(memories: Memories, lessons: Sequence[Lesson]) -> list[Correction]:
    """All or none are stored. One that is in force already is passed over."""
    for lesson in lessons:
        _require_sound(lesson)
    date, new = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ"), {}
    for pair, numbers in _by_pair(lessons).items():
        memory, own = memories.of(*pair, trained=False), [lessons[number] for number in numbers]
        keys = _keys(memory, own)
        latest = {
            (normal(entry.source), entry.context): entry.target
            for holding in memory.holdings
            for entries in _same_sources(holding, keys)
            for entry in entries[-1:]
        }
        for number, (_, source, target, context, origin), hashes in zip(
            numbers, own, packed(keys), strict=True
        ):
            if latest.get((normal(source), context)) != target:
                latest[normal(source), context] = target
                new[number] = Correction(0, 0, *pair, source, target, *context, origin, date), hashes
    return memories.store.add([new[number] for number in sorted(new)]) if new else []


def forget(memories: Memories, lessons: Sequence[Lesson]) -> Forgetting:
    """Each takes out the corrections that it fits, or if there are none, the training segments."""
    numbers, segments = set[int](), dict[Forgotten, Entry]()
    for pair, rows in _by_pair(lessons).items():
        memory, own = memories.of(*pair), [lessons[row] for row in rows]
        keys = _keys(memory, own)
        found = [_same_sources(holding, keys) for holding in memory.holdings]
        for lesson, key, *listed in zip(own, keys.texts.astype("<u8"), *found, strict=True):
            entries = [entry for entries in listed for entry in entries if _fits(lesson, entry)]
            corrections = {entry.correction for entry in entries} - {0}
            numbers |= corrections
            for entry in () if corrections else entries:
                segments[Forgotten.of(pair, entry.source, entry.target, key.tobytes())] = entry
    return Forgetting(
        memories.store.remove(numbers, segments) if numbers or segments else [], list(segments.values())
    )


def _by_pair(lessons: Sequence[Lesson]) -> dict[Pair, list[int]]:
    numbers = defaultdict(list)
    for number, lesson in enumerate(lessons):
        numbers[lesson.pair].append(number)
    return numbers


def _keys(memory: PairMemory, lessons: Iterable[Lesson]) -> Keys:
    return memory.keys([memory.source.tokeniser.segment(untagged(lesson.source)) for lesson in lessons])


def _same_sources(holding: Holding, keys: Keys) -> list[Sequence[Entry]]:
    found = holding.shelf.by_text.latest(keys.texts, len(holding.usable))
    found = found.where(holding.usable[found.values])
    entries = holding.entries(found.values)
    return [entries[start:end] for start, end in zip(found.offsets, found.offsets[1:], strict=False)]


def _fits(lesson: Lesson, entry: Entry) -> bool:
    return not lesson.target or normal(untagged(lesson.target)) == normal(untagged(entry.target))


def _require_sound(lesson: Lesson) -> None:
    if (context := "".join([*lesson.context, lesson.origin])).encode(errors="replace").decode() != context:
        raise DragomanError(
            "the context of a correction is not valid Unicode, so nothing was learnt; mend it"
        )
    for side, text in {"source": lesson.source, "translation": lesson.target}.items():
        cause = (
            "is empty"
            if is_blank(untagged(text))
            else f"has more than {LONGEST_CORRECTION:,} characters"
            if len(text) > LONGEST_CORRECTION
            else "is not valid Unicode"
            if text.encode(errors="replace").decode() != text
            else ""
        )
        if cause:
            raise DragomanError(
                f"the {side} of a correction {cause}, so nothing was learnt; mend it", lesson.origin or None
            )
