"""The part of a model that searches its translation memory."""

from collections.abc import Sequence

from dragoman.errors import DragomanError
from dragoman.markup.stripping import untagged
from dragoman.memory.matches import FUZZY, Context, Match
from dragoman.memory.search import Query
from dragoman.model.correcting import Texts, strings
from dragoman.model.library import Library
from dragoman.model.memories import Memories

MOST_MATCHES = 100


class Searching:
    _library: Library
    _memories: Memories

    def matches(
        self,
        texts: Texts,
        source: str | None = None,
        target: str | None = None,
        *,
        least: int = 70,
        most: int = 5,
        contexts: Sequence[Context] | None = None,
    ) -> list[list[Match]]:
        """For each text, the stored segments that are `least` percent like it, the best first."""
        if not (1 <= least <= 100 and 1 <= most <= MOST_MATCHES):
            raise DragomanError(f"ask for 1 to {MOST_MATCHES} matches, of 1 to 100 percent")
        memory, lines = self._memories.of(*self._library.matrix.pair(source, target)), strings(texts)
        segments = [memory.source.tokeniser.segment(untagged(line)) for line in lines]
        queries = list(map(Query, segments, checked_contexts(contexts, len(lines))))
        found = memory.search(queries, memory.keys(segments), least / 100, most) if lines else []
        return [
            [memory.repaired(segment, match) if match.kind == FUZZY else match for match in own]
            for segment, own in zip(segments, found, strict=True)
        ]


def checked_contexts(contexts: Sequence[Context] | None, count: int) -> list[Context]:
    if contexts is not None and len(contexts) != count:
        raise DragomanError(f"{count} texts but {len(contexts)} contexts; give one for each")
    return [Context()] * count if contexts is None else [Context(*own) for own in contexts]
