"""XLIFF 1.1, 1.2 and 2 as documents to translate."""

from collections.abc import Iterator
from pathlib import Path

from dragoman.errors import DragomanError
from dragoman.formats.documents.base import Document, Job, Passage, Rendering, Translated
from dragoman.formats.documents.undeclared import adopt
from dragoman.formats.documents.xliff_tags import content_of, row_of
from dragoman.formats.marks import Status, machine_mark
from dragoman.formats.units import Made
from dragoman.formats.xliff.segment import TOOL, Segment, remove_listed
from dragoman.formats.xliff.structure import UNITS, File, own_language
from dragoman.formats.xml import line_of, namespace_of, parse_xml, require_root, xml_bytes
from dragoman.text.languages import family
from dragoman.text.markup import has_words

_CODES_FIXED = "the codes may not be reordered, so check the words between them"


class Xliff(Document):
    def __init__(self, data: bytes, path: Path) -> None:
        super().__init__(data, path)
        self._root = parse_xml(data, path)
        require_root(self._root, ["xliff"], path)
        self._files = [File.of(element) for element in self._root.iterchildren("{*}file")]
        self._segments = list(self._read())
        sources, targets = zip(*(file.languages(path) for file in self._files), (None, None), strict=True)
        self._sources, self._targets = list(filter(None, sources)), list(filter(None, targets))
        undeclared = (own_language(segment.target, path) for segment in self._segments)
        self.source = next(iter(self._sources), None)
        self.target = self._targets[0] if self._targets else next(filter(None, undeclared), None)

    def passages(self) -> list[Passage]:
        return list(_passages([segment for segment in self._segments if not segment.frozen]).values())

    def translated(self, job: Job) -> Translated:
        self._require_one(self._sources, "source")
        if job.retarget:
            for segment in self._segments:
                segment.forget_translation()
            self._segments = list(self._read())
        else:
            self._require_one(self._targets, "target")
        notes = [] if self.target or job.retarget else adopt(self._translations(), job.target, self.path)
        self._declare(job)
        open_ones = [segment for segment in self._segments if not segment.frozen]
        copied = _holds_only_copies(open_ones)
        wanted = {
            segment: (copied and segment.status() is Status.UNSTATED) or _is_wanted(segment)
            for segment in open_ones
        }
        passages = _passages([segment for segment in open_ones if wanted[segment] and not segment.locked])
        kept = _passages([one for one in open_ones if one.is_translated and one not in passages])
        self._write(dict(zip(passages, job.translate(list(passages.values())), strict=True)))
        return Translated(xml_bytes(self._root), len(kept), notes)

    def _translations(self) -> list[str]:
        done = (one.translation for one in self._segments if one.is_translated and not one.is_copy)
        return [translation.words for translation in done if translation]

    def _read(self) -> Iterator[Segment]:
        for file in self._files:
            for unit in file.element.iter(*(namespace_of(file.element) + name for name in UNITS)):
                yield from file.segments(unit)

    def _require_one(self, languages: list[str], side: str) -> None:
        if len(set(map(family, languages))) > 1:
            cause = f"its parts have several {side} languages ({', '.join(dict.fromkeys(languages))})"
            raise DragomanError(f"{cause}; export one file for each language pair", self.path)

    def _declare(self, job: Job) -> None:
        for file in self._files:
            source, target = file.languages(self.path)
            if not source:
                file.declaring.set(file.attributes[0], job.source)
            if job.retarget or not target:
                file.declaring.set(
                    file.attributes[1], job.target if job.retarget else self.target or job.target
                )

    def _write(self, renderings: dict[Segment, Rendering]) -> None:
        touched = {segment.unit: segment for segment in renderings}
        for segment in touched.values():
            for note in segment.notes():
                if TOOL in (note.get("from"), note.get("category")):
                    remove_listed(note)
        # The segments of a unit may share one state, in which the machine's have the last word.
        for segment in sorted(
            self._segments, key=lambda one: one not in renderings or not renderings[one].confirmed
        ):
            if segment in renderings:
                _put(segment, renderings[segment])
            elif _needs_copy(segment, segment.unit in touched):
                segment.fill(range(len(segment.original.parts)))


def _passages(segments: list[Segment]) -> dict[Segment, Passage]:
    contents = ((segment, content_of(segment.original)) for segment in segments)
    return {
        segment: Passage(
            content, f"unit {key}" if (key := segment.key()) else f"line {line_of(segment.unit)}", key
        )
        for segment, content in contents
        if has_words(content)
    }


def _is_wanted(segment: Segment) -> bool:
    """Our own output is made again, if nobody has touched it."""
    return not segment.is_translated or (segment.has_our_words and segment.made() is Made.BY_MACHINE)


def _holds_only_copies(segments: list[Segment]) -> bool:
    """Some tools fill every target with its source, and give no state that says so."""
    stateless = [one for one in segments if one.is_translated and one.status() is Status.UNSTATED]
    return len(stateless) > 1 and all(segment.is_copy for segment in stateless)


def _needs_copy(segment: Segment, beside_translation: bool) -> bool:
    """What has no words still has codes or spaces, which a merge looks for in the target."""
    if segment.locked or (segment.translation and segment.translation.parts):
        return False
    return beside_translation or not segment.frozen


def _put(segment: Segment, rendering: Rendering) -> None:
    row, fixed = row_of(rendering.content, segment.original)
    segment.fill(row)
    assert segment.translation
    segment.withdraw_proposal()
    if rendering.confirmed and not fixed:
        segment.mark_as_confirmed()
        return
    flags = [*rendering.flags, *[_CODES_FIXED] * fixed]
    if rendering.doubtful:
        flags.append(f"doubtful words: {', '.join(dict.fromkeys(rendering.doubtful))}")
    ours = "" if rendering.edited else segment.translation.words
    segment.mark_as_machine(machine_mark(segment.original.words, ours), flags)
    if rendering.confidence is not None:
        segment.propose(round(100 * rendering.confidence))
