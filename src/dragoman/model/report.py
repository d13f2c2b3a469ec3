"""What a run translated, and what the checks found."""

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple, Self

from dragoman.engines.base import Translation
from dragoman.engines.recall.engine import CORRECTION, MEMORY
from dragoman.formats.tables import write_table
from dragoman.text.checks import Flag


class Result(NamedTuple):
    """One sentence, as a reader sees it."""

    place: str
    source: str
    translation: str
    flags: Sequence[Flag]
    terms: int = 0  # that the glossary has in it
    engine: str = ""
    confidence: float | None = None

    @classmethod
    def of(cls, place: str, source: str, translation: Translation) -> Self:
        text, flags, terms = translation.text, translation.flags, len(translation.terms)
        return cls(place, source, text, flags, terms, translation.engine, translation.confidence)


class FileReport(NamedTuple):
    input: str
    output: str  # "" if it failed
    source: str = ""
    target: str = ""
    segments: int = 0  # that were translated
    kept: int = 0  # that had a translation already
    terms: int = 0
    flagged: Sequence[Result] = ()
    error: str = ""
    recalled: int = 0  # segments that are corrections or exact matches

    def counting(self, results: Iterable[Result]) -> "FileReport":
        segments, terms, recalled, flagged = 0, 0, 0, []
        for result in results:
            segments, terms = segments + 1, terms + result.terms
            recalled += result.engine in (CORRECTION, MEMORY)
            flagged += [result] * bool(result.flags)
        return self._replace(segments=segments, terms=terms, flagged=flagged, recalled=recalled)


class Report(NamedTuple):
    files: list[FileReport]

    @property
    def flagged(self) -> list[Result]:
        return [result for file in self.files for result in file.flagged]

    def totals(self) -> dict[str, Any]:
        sums = {
            name: sum(getattr(file, name) for file in self.files)
            for name in ("segments", "recalled", "kept", "terms")
        }
        kinds = Counter(flag.kind for result in self.flagged for flag in result.flags)
        return sums | {"flagged": len(self.flagged), "flags": dict(kinds.most_common())}

    def write(self, path: Path) -> None:
        """A row of TSV or CSV for each flag."""
        rows = [(file, own, flag) for file in self.files for own in file.flagged for flag in own.flags]
        columns = {
            "file": [file.input for file, _, _ in rows],
            "place": [own.place for _, own, _ in rows],
            "check": [flag.kind for _, _, flag in rows],
            "detail": [flag.detail for _, _, flag in rows],
            "segment": [own.source for _, own, _ in rows],
            "machine translation": [own.translation for _, own, _ in rows],
            "confidence": ["" if own.confidence is None else f"{own.confidence:.0%}" for _, own, _ in rows],
        }
        write_table(path, [], [], columns)
