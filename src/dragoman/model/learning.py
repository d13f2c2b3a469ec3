"""Learning corrections, and forgetting them or training segments."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from typing import NamedTuple

import numpy as np

from dragoman.errors import DragomanError
from dragoman.markup.stripping import untagged
from dragoman.memory.corrections import Correction, Forgotten, file_of
from dragoman.memory.holdings import Entry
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
        memory = memories.of(*pair, trained=False)
        numbers = sorted({_slot(lessons[n].source, lessons[n].context): n for n in numbers}.values())
        own = [lessons[number] for number in numbers]
        keys = _keys(memory, own)
        in_force = {
            _slot(entry.source, context): (normal(entry.source), entry.target)
            for entries in _same_sources(memory, keys).values()
            for entry in entries
            for context in (entry.context, Context())
        }
        for number, (_, source, target, context, origin), hashes in zip(
            numbers, own, packed(keys), strict=True
        ):
            if in_force.get(_slot(source, context)) != (normal(source), target):
                new[number] = Correction(0, 0, *pair, source, target, *context, origin, date), hashes
    return memories.store.add([new[number] for number in sorted(new)]) if new else []


def forget(memories: Memories, lessons: Sequence[Lesson], everywhere: bool) -> Forgetting:
    """Each takes out the corrections that it fits; one from a file, only those that the file taught.

    With `everywhere`, all that it fits go, and the training segments too.
    """
    numbers, segments = set[int](), dict[Forgotten, Entry]()
    for pair, rows in _by_pair(lessons).items():
        memory = memories.of(*pair, trained=everywhere)
        own = list({(*lessons[row][:3], file_of(lessons[row].origin)): lessons[row] for row in rows}.values())
        keys = _keys(memory, own)
        found = _same_sources(memory, keys)
        for lesson, key in zip(own, keys.texts.tolist(), strict=True):
            for entry in (entry for entry in found[key] if _fits(lesson, entry, everywhere)):
                if entry.correction:
                    numbers.add(entry.correction)
                else:
                    segments[Forgotten.of(pair, entry.source, entry.target, key.to_bytes(8, "little"))] = (
                        entry
                    )
    return Forgetting(
        memories.store.remove(numbers, segments) if numbers or segments else [], list(segments.values())
    )


def _slot(source: str, context: Context) -> tuple[str, str]:
    """Of the corrections that have the same, only the newest is ever recalled."""
    return normal(untagged(source)), f"id {context.key}" if context.key else f"after {context.before}"


def _by_pair(lessons: Sequence[Lesson]) -> dict[Pair, list[int]]:
    numbers = defaultdict(list)
    for number, lesson in enumerate(lessons):
        numbers[lesson.pair].append(number)
    return numbers


def _keys(memory: PairMemory, lessons: Iterable[Lesson]) -> Keys:
    return memory.keys([memory.source.tokeniser.segment(untagged(lesson.source)) for lesson in lessons])


def _same_sources(memory: PairMemory, keys: Keys) -> dict[int, list[Entry]]:
    """By the hash of the text, the oldest first."""
    texts = np.unique(keys.texts)
    listed: dict[int, list[Entry]] = {text: [] for text in texts.tolist()}
    for holding in memory.holdings:
        found = holding.shelf.by_text.latest(texts, len(holding.usable))
        found = found.where(holding.usable[found.values])
        for text, entry in zip(
            texts[found.row_numbers()].tolist(), holding.entries(found.values), strict=True
        ):
            listed[text].append(entry)
    return listed


def _fits(lesson: Lesson, entry: Entry, everywhere: bool) -> bool:
    if lesson.origin and not everywhere and file_of(lesson.origin) != file_of(entry.origin):
        return False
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
