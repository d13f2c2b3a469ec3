"""A PO file as units."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from dragoman.formats.files import read_bytes
from dragoman.formats.marks import Status, how_made
from dragoman.formats.naming import bilingual_languages, no_target_language
from dragoman.formats.po.accelerators import accelerator_of
from dragoman.formats.po.entries import OUR_COMMENT, Entry, read_entries
from dragoman.formats.po.header import Header, Plurals, decoded, with_line_feeds
from dragoman.formats.units import Made, Original, Unit
from dragoman.progress import Progress

_MANY = 100  # a number that takes the ordinary plural


def read_po(
    path: Path, pair: tuple[str, str] | None, progress: Progress, originals: bool = False
) -> Iterator[Unit]:
    """The translated entries, without accelerator marks; with `originals`, all of them as they are."""
    entries = read_entries(with_line_feeds(decoded(read_bytes(path), path)[0]), path)
    if (first := next(entries, None)) is None:
        return
    header = Header(first.forms[0] if first.is_header else "")
    source, target = bilingual_languages(path, header.source, header.target, pair)
    if target == source:
        progress.note(
            f"{path}: both sides would be in {source}; give the language pair if its msgids are not"
        )
        return
    plurals = header.plurals or Plurals.of("en")
    for entry in chain([first], entries):
        for text, translation in _texts(entry, plurals):
            if translation and not target:
                raise no_target_language(path)
            if not originals and (accelerator := accelerator_of(text)):
                text, translation = map(accelerator.taken_from, (text, translation))
            if text and (translation or originals):
                texts = {source: text} | ({target: translation} if target and translation else {})
                original = _original(entry) if originals else None
                made = _made(entry) if translation else Made.BY_HAND
                yield Unit(texts, path.name, entry.line, "", entry.context or "", original, made)


def _texts(entry: Entry, plurals: Plurals) -> Iterator[tuple[str, str]]:
    """A plural entry gives its singular and its ordinary plural."""
    sources = {0: entry.singular}
    if entry.plural is not None:
        sources = {plurals.form_of(1): entry.singular, plurals.form_of(_MANY): entry.plural}
    for form, text in sources.items():
        yield text.strip(), entry.forms[form].strip() if form < len(entry.forms) and text else ""


def _made(entry: Entry) -> Made:
    status = Status.UNCHECKED if "fuzzy" in entry.flags else Status.CONFIRMED
    return how_made(status, entry.marks, entry.singular, "".join(entry.forms))


def _original(entry: Entry) -> Original:
    comments = (line for line in entry.comments if not line.startswith((OUR_COMMENT, "#,", "#:", "#|")))
    notes = tuple(filter(None, (line.removeprefix("#").removeprefix(".").strip() for line in comments)))
    placed = any(line.startswith("#:") for line in entry.comments)
    return Original({}, notes, placed or entry.plural is not None or bool(set(entry.flags) - {"fuzzy"}))
