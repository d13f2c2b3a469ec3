"""An XLIFF file as a stream of units."""

from collections.abc import Iterator
from pathlib import Path

from dragoman.formats.codes import Code, Coded
from dragoman.formats.naming import bilingual_languages, no_target_language
from dragoman.formats.units import Made, Original, Unit, with_codes
from dragoman.formats.xliff.inline import ANNOTATIONS, Inline
from dragoman.formats.xliff.segment import Segment
from dragoman.formats.xliff.structure import UNITS, File, own_language
from dragoman.formats.xliff.writing import NO_KEY
from dragoman.formats.xml import line_of, local_name, stream_xml
from dragoman.progress import Progress

_UNPORTABLE = ("{*}alt-trans", "{*}sub", "{*}sm", "{*}matches", "{*}glossary", "{*}metadata")


def read_xliff(
    path: Path, pair: tuple[str, str] | None, progress: Progress, originals: bool = False
) -> Iterator[Unit]:
    """A unit for each translated segment; with `originals`, for the untranslated ones too."""
    file = None
    # Groups and files are asked for so that they, too, are let go.
    for element in stream_xml(path, [*UNITS, "group", "file"], ["xliff"], progress):
        if local_name(element) not in UNITS or (home := next(element.iterancestors("{*}file"), None)) is None:
            continue
        if file is None or file.element is not home:
            file = File.of(home)
            declared = file.languages(path)
            source, target = bilingual_languages(path, *declared, pair)
        for segment in file.segments(element):
            own = None if declared[1] else own_language(segment.target, path)
            wanted = segment.original.words and (segment.is_translated or (originals and not segment.frozen))
            if wanted and (unit := _unit(segment, source, own or target, path, originals)):
                yield unit


def _unit(segment: Segment, source: str, target: str | None, path: Path, originals: bool) -> Unit | None:
    sides, made = {source: segment.original}, Made.BY_HAND
    if segment.translation and segment.is_translated:
        if not target:
            raise no_target_language(path)
        if target == source or (segment.frozen and segment.is_copy):
            return None
        sides[target], made = segment.translation, segment.made()
    key = "" if NO_KEY.fullmatch(segment.key()) else segment.key()
    texts = {language: side.words for language, side in sides.items()}
    original = _original(segment, sides) if originals else None
    return Unit(texts, path.name, line_of(segment.unit), "", key, original, made)


def _original(segment: Segment, sides: dict[str, Inline]) -> Original:
    coded = {language: _without_annotations(side) for language, side in sides.items()}
    annotated = any(len(coded[language]) < len(side.parts) for language, side in sides.items())
    rich = annotated or next(segment.unit.iter(*_UNPORTABLE), None) is not None
    return Original(with_codes(coded), tuple(note.text for note in segment.notes() if note.text), rich)


def _without_annotations(side: Inline) -> Coded:
    """They stand for nothing in the original document."""
    return [
        part
        for at, part in enumerate(side.parts)
        if not isinstance(part, Code) or local_name(side.elements[at]) not in ANNOTATIONS
    ]
