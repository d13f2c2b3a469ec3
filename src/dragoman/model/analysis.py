"""Word counts by match band, as translators quote by."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from dragoman.errors import DragomanError
from dragoman.formats.documents.base import Job, Passage, Rendering
from dragoman.formats.documents.opening import is_document, read_document, require_translatable
from dragoman.formats.files import display_name
from dragoman.formats.lines import read_parallel
from dragoman.markup.stripping import untagged
from dragoman.memory.keys import normal
from dragoman.memory.matches import EXACT, IN_CONTEXT, Context, Match
from dragoman.model.destinations import documents_in
from dragoman.model.documents import DocumentTranslator, Model
from dragoman.model.passages import Asked, segments_of
from dragoman.model.translator import LONGEST_SEGMENT, TOO_LONG
from dragoman.progress import Progress
from dragoman.text.languages import variants
from dragoman.text.segments import Kind, Segment, kind_of

_WHOLE, _REPEATED, _NONE = "100%", "repetitions", "none"
_FUZZY = {95: "95-99%", 85: "85-94%", 75: "75-84%", 50: "50-74%"}  # by their least percentage
BANDS = (IN_CONTEXT, _WHOLE, _REPEATED, *_FUZZY.values(), _NONE)
_BLOCK = 2000  # segments searched at once


class Count(NamedTuple):
    segments: int
    words: int


class FileAnalysis(NamedTuple):
    input: str
    source: str = ""
    target: str = ""
    bands: Mapping[str, Count] = {}
    kept: int = 0  # passages that have a translation already, and are not counted
    error: str = ""


class Analysis(NamedTuple):
    files: list[FileAnalysis]

    @property
    def bands(self) -> dict[str, Count]:
        """Of all the files."""
        return {band: total([file.bands[band] for file in self.files if file.bands]) for band in BANDS}


def total(counts: Sequence[Count]) -> Count:
    return Count(sum(own.segments for own in counts), sum(own.words for own in counts))


class Analyser:
    """A segment that an earlier file had is a repetition too."""

    def __init__(
        self, model: Model, source: str | None, target: str | None, retarget: bool, progress: Progress
    ) -> None:
        self._model, self._languages, self._progress = model, (source, target), progress
        self._documents = DocumentTranslator(model, source, target, retarget, {})
        self._retarget = retarget
        self._seen: set[tuple[tuple[str, str], str]] = set()

    def analyse(self, path: Path) -> Analysis:
        """In a folder, a file that cannot be read is reported and does not stop the others."""
        if path.is_dir():
            documents = documents_in(path, path / ".unwritten", self._progress)
            return Analysis(list(map(self._within_folder, documents)))
        require_translatable(path)
        return Analysis([self._document(path) if is_document(path) else self._lines(path)])

    def _within_folder(self, path: Path) -> FileAnalysis:
        try:
            return self._document(path)
        except DragomanError as error:
            return FileAnalysis(str(path), error=str(error))

    def _lines(self, path: Path) -> FileAnalysis:
        pair, (lines,) = self._model.pair(*self._languages), read_parallel([path])
        if long := next((line for line, text in enumerate(lines, 1) if len(text) > LONGEST_SEGMENT), 0):
            raise DragomanError(f"line {long}: {TOO_LONG}", path)
        asked = [(line, Context()) for line in lines if line.strip()]
        return FileAnalysis(display_name(path), *pair, self._counted(asked, pair))

    def _document(self, path: Path) -> FileAnalysis:
        """Only a format knows which of its passages it would have translated, so it is given a dry run."""
        document, asked = read_document(path), list[Asked]()
        source, target = pair = self._documents.pair(document)

        def note(passages: Sequence[Passage]) -> list[Rendering]:
            asked.extend(segments_of(passages, source, partial(self._knows, pair)))
            return [Rendering(passage.content) for passage in passages]

        retarget = self._retarget and not (document.target and variants(target, [document.target]))
        kept = document.translated(Job(source, document.target or target, note, retarget)).kept
        return FileAnalysis(str(path), *pair, self._counted(asked, pair), kept)

    def _knows(self, pair: tuple[str, str], asked: Sequence[Asked]) -> Iterator[bool]:
        found = self._model.matches([text for text, _ in asked], *pair, least=100, most=1)
        return (any(match.overrides for match in own) for own in found)

    def _counted(self, asked: Sequence[Asked], pair: tuple[str, str]) -> dict[str, Count]:
        segments, words, tokeniser = Counter[str](), Counter[str](), self._model.tokeniser(pair[0])
        for (text, _), found in zip(asked, self._matches(asked, pair), strict=True):
            bare = normal(untagged(text))
            band = _band(found[0] if found else None, (pair, bare) in self._seen)
            self._seen.add((pair, bare))
            segments[band] += 1
            words[band] += count_words(tokeniser.segment(bare))
        return {band: Count(segments[band], words[band]) for band in BANDS}

    def _matches(self, asked: Sequence[Asked], pair: tuple[str, str]) -> Iterator[list[Match]]:
        with self._progress.stage("Searching the memory"):
            self._progress.expect(len(asked))
            for start in range(0, len(asked), _BLOCK):
                texts, contexts = zip(*asked[start : start + _BLOCK], strict=True)
                yield from self._model.matches(texts, *pair, least=min(_FUZZY), most=1, contexts=contexts)
                self._progress.advance(len(texts))


def count_words(segment: Segment) -> int:
    """What stands between spaces is one word, as in l'eau and e-mail. Marks and placeholders are none."""
    count, open_word = 0, False
    for piece, token in zip(segment.pieces, segment.tokens, strict=True):
        kind = kind_of(token.text)
        open_word &= piece == token.text and kind != Kind.UNSPACED
        count += kind in (Kind.WORD, Kind.UNSPACED, Kind.NUMBER) and not open_word
        open_word |= kind in (Kind.WORD, Kind.NUMBER)
    return count


def _band(match: Match | None, repeated: bool) -> str:
    """A repaired match, and an identical one that is in doubt, need a glance, so they count as 99%."""
    if match and match.overrides and match.kind in (IN_CONTEXT, EXACT):
        return IN_CONTEXT if match.kind == IN_CONTEXT else _WHOLE
    if repeated:
        return _REPEATED
    percent = 0 if not match else 99 if match.overrides else match.percent
    return next((band for least, band in _FUZZY.items() if percent >= least), _NONE)
