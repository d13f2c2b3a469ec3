"""The part of a model that learns and forgets."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from dragoman.errors import DragomanError
from dragoman.memory.corrections import Correction
from dragoman.memory.matches import Context
from dragoman.model.learning import Forgetting, Lesson, forget, learn
from dragoman.model.library import Library
from dragoman.model.memories import Memories, Pair
from dragoman.progress import Progress
from dragoman.text.languages import resolve, variants

if TYPE_CHECKING:
    from dragoman.model.sources import Inputs

Texts = str | Iterable[str]


class Correcting:
    """What these calls have returned from is on disk, and counts at once, in every process."""

    _library: Library
    _memories: Memories

    def learn(
        self,
        texts: Texts,
        translations: Texts,
        source: str | None = None,
        target: str | None = None,
        *,
        context: Context | None = None,
        origin: str = "",
    ) -> list[Correction]:
        """Stores one correction or several, and returns those that are new."""
        pair, sides = self._library.matrix.pair(source, target), (strings(texts), strings(translations))
        _require_equal(*sides)
        return learn(
            self._memories,
            [Lesson(pair, *own, context or Context(), origin) for own in zip(*sides, strict=True)],
        )

    def learn_from(
        self,
        inputs: "Inputs",
        source: str | None = None,
        target: str | None = None,
        *,
        progress: Progress | None = None,
    ) -> list[Correction]:
        """Learns the units of XLIFF, PO, TMX or other files that a person has confirmed or changed."""
        return learn(self._memories, self._read(inputs, source, target, True, progress))

    def forget(
        self,
        texts: Texts,
        translations: Texts | None = None,
        source: str | None = None,
        target: str | None = None,
        *,
        everywhere: bool = False,
    ) -> Forgetting:
        """Takes out the corrections of these texts; with `everywhere`, their training segments too.

        With `translations`, only those that have that translation. A language that is left out means any.
        """
        sources = strings(texts)
        targets = [""] * len(sources) if translations is None else strings(translations)
        _require_equal(sources, targets)
        pairs = self._pairs(source, target)
        return forget(
            self._memories,
            [Lesson(pair, *own) for pair in pairs for own in zip(sources, targets, strict=True)],
            everywhere,
        )

    def forget_from(
        self,
        inputs: "Inputs",
        source: str | None = None,
        target: str | None = None,
        *,
        everywhere: bool = False,
        progress: Progress | None = None,
    ) -> Forgetting:
        """Takes out what files of these names taught; with `everywhere`, their pairs whatever the origin."""
        lessons = self._read(inputs, source, target, not everywhere, progress)
        return forget(self._memories, lessons, everywhere)

    def undo(self, numbers: int | Iterable[int] | None = None) -> list[Correction]:
        """Takes out the corrections with these numbers; by default, those of the last call to learn."""
        known = self.corrections()
        if numbers is None:
            if known and known[-1].number != self._memories.store.last_number():
                raise DragomanError(
                    "the last correction is out already; name others by the numbers that "
                    "`dragoman corrections` lists"
                )
            wanted = {own.number for own in known if own.batch == known[-1].batch}
        else:
            wanted = {numbers} if isinstance(numbers, int) else set(numbers)
        if lacking := wanted - {own.number for own in known}:
            raise DragomanError(f"there is no correction {min(lacking)}; `dragoman corrections` lists them")
        return self._memories.store.remove(wanted, ()) if wanted else []

    def corrections(self, source: str | None = None, target: str | None = None) -> list[Correction]:
        """The oldest first."""
        return [
            own
            for own, _ in self._memories.store.changes().added
            if all(
                not tag or variants(tag, [theirs])
                for tag, theirs in ((source, own.source_language), (target, own.target_language))
            )
        ]

    def _pairs(self, source: str | None, target: str | None) -> list[Pair]:
        matrix = self._library.matrix
        if source and target:
            return [matrix.pair(source, target)]
        source, target = (tag and resolve(tag, matrix.languages) for tag in (source, target))
        return [pair for pair in matrix.pairs if source in (None, pair[0]) and target in (None, pair[1])]

    def _read(
        self,
        inputs: "Inputs",
        source: str | None,
        target: str | None,
        confirmed: bool,
        progress: Progress | None,
    ) -> list[Lesson]:
        from dragoman.model.lessons import read_lessons

        return read_lessons(inputs, self._pairs(source, target), confirmed, progress or Progress())


def strings(texts: Texts) -> list[str]:
    lines = [texts] if isinstance(texts, str) else list(texts)
    for number, line in enumerate(lines):
        if not isinstance(line, str):
            raise DragomanError(f"text {number} is {type(line).__name__}, not a string")
    return lines


def _require_equal(texts: Sequence[str], translations: Sequence[str]) -> None:
    if len(texts) != len(translations):
        raise DragomanError(f"{len(texts)} texts but {len(translations)} translations; give one for each")
