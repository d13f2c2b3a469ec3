"""The part of a model that searches its translation memory."""

from collections.abc import Sequence
from typing import NamedTuple

from dragoman.engines.linker import Linker
from dragoman.engines.word_list import WordList
from dragoman.errors import DragomanError
from dragoman.formats.files import AnyPath
from dragoman.markup.stripping import untagged
from dragoman.memory.differences import Difference, differences
from dragoman.memory.matches import FUZZY, Context, Match
from dragoman.memory.search import Query
from dragoman.model.concordance import Citation, concordance
from dragoman.model.correcting import Texts, strings
from dragoman.model.library import Library
from dragoman.model.memories import Memories
from dragoman.model.translator import LONGEST_SEGMENT, TOO_LONG
from dragoman.model.word_lookup import Headword, look_up
from dragoman.progress import Progress

MOST_MATCHES, MOST_CITATIONS = 100, 10_000


class Compared(NamedTuple):
    match: Match
    differences: list[Difference]  # between the query and its source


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
        _require_short(lines)
        segments = [memory.source.tokeniser.segment(untagged(line)) for line in lines]
        queries = list(map(Query, segments, checked_contexts(contexts, len(lines))))
        found = memory.search(queries, memory.keys(segments), least / 100, most) if lines else []
        return [
            [memory.repaired(segment, match) if match.kind == FUZZY else match for match in own]
            for segment, own in zip(segments, found, strict=True)
        ]

    def search(
        self,
        text: str,
        source: str | None = None,
        target: str | None = None,
        *,
        least: int = 70,
        most: int = 5,
        context: Context | None = None,
    ) -> list[Compared]:
        """One text's `matches`, with where each differs from it."""
        (found,) = self.matches(
            [text], source, target, least=least, most=most, contexts=[context or Context()]
        )
        segment = self._library.tokeniser(self._library.matrix.pair(source, target)[0]).segment
        return [Compared(match, differences(segment(text), segment(match.source))) for match in found]

    def concordance(
        self,
        words: str,
        source: str | None = None,
        target: str | None = None,
        *,
        in_target: bool = False,
        most: int = 20,
    ) -> list[Citation]:
        """The stored pairs that have these words in a row, in any letter case. Corrections come first."""
        if not 1 <= most <= MOST_CITATIONS:
            raise DragomanError(f"ask for 1 to {MOST_CITATIONS:,} segments")
        _require_short(strings([words]))
        pair = self._library.matrix.pair(source, target)
        return concordance(self._memories, Linker(self.word_list(*pair)), pair, words, in_target, most)

    def look_up(self, words: str, source: str | None = None, target: str | None = None) -> list[Headword]:
        """The likeliest translations of each word, by the engines' word tables."""
        _require_short(strings([words]))
        return look_up(self.word_list(source, target), words)

    def word_list(self, source: str | None = None, target: str | None = None) -> WordList:
        """The word tables of a pair's own engine, or else of its most promising way."""
        return self._library.word_list(*self._library.matrix.pair(source, target))

    def export_memory(
        self,
        output: AnyPath,
        source: str | None = None,
        target: str | None = None,
        *,
        progress: Progress | None = None,
    ) -> int:
        """Writes the segments that are in force, in the format that the name asks for. Returns how many."""
        from dragoman.formats.outputs import Destination
        from dragoman.memory.units import UnitsInForce

        pair, progress = self._library.matrix.pair(source, target), progress or Progress()
        destination = Destination(
            output,
            pair,
            [own for pattern in ("*.sqlite", "stages/*") for own in self._library.path.glob(pattern)],
            pair,
        )
        units = UnitsInForce(self._memories.of(*pair), pair)
        destination.write(units, progress)
        return destination.note_losses(units, progress)


def _require_short(texts: Sequence[str]) -> None:
    if any(len(text) > LONGEST_SEGMENT for text in texts):
        raise DragomanError(TOO_LONG)


def checked_contexts(contexts: Sequence[Context] | None, count: int) -> list[Context]:
    if contexts is not None and len(contexts) != count:
        raise DragomanError(f"{count} texts but {len(contexts)} contexts; give one for each")
    return [Context()] * count if contexts is None else [Context(*own) for own in contexts]
