"""Writes a corpus in another format."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from functools import cache
from pathlib import Path
from typing import NamedTuple

from dragoman.errors import DragomanError
from dragoman.formats.files import AnyPath
from dragoman.formats.outputs import FORMATS, Destination, format_of
from dragoman.formats.spool import spooled
from dragoman.formats.units import Made, Unit
from dragoman.model.sources import Inputs, files_of, only_pair, open_source
from dragoman.progress import Progress
from dragoman.text.languages import family, items, parse_pair, resolve


class Conversion(NamedTuple):
    read: int
    written: int
    files: list[Path]


def convert_corpus(
    inputs: Inputs,
    output: AnyPath,
    *,
    format: str | None = None,
    pairs: str | Iterable[str] = (),
    unmark: bool = False,
    progress: Progress | None = None,
) -> Conversion:
    """The output's name gives its format; `format` is needed only for "xliff2".

    `pairs` chooses the languages. A format with no marks takes machine output only with `unmark`.
    """
    progress, asked = progress or Progress(), items(pairs if isinstance(pairs, str) else list(pairs))
    if "marks" in FORMATS[format_of(output, format)].holds and unmark:
        raise DragomanError("--unmark is for formats that cannot mark machine output; leave it out", output)
    wanted = list(dict.fromkeys(tag for pair in asked for tag in parse_pair(pair)))
    found: dict[str, None] = {}
    units = open_source(inputs, asked, progress, originals=True).units
    with ExitStack() as stack:
        with progress.stage("Reading"):
            spool = stack.enter_context(spooled(_in_languages(units, wanted, found, unmark)))
        if not found:
            raise DragomanError("the input has no text; check that the files are the right ones")
        if len(found) > 1 or not spool.size:  # a template has only its source
            for language in wanted:
                resolve(language, found)
        tags = [tag for tag in found if _serves(tag, tuple(wanted))]
        destination = Destination(output, tags, files_of(inputs), only_pair(asked), format)
        with progress.stage("Writing"):
            destination.write(spool, progress)
            return Conversion(spool.size, destination.note_losses(spool, progress), destination.files)


def _in_languages(
    units: Iterable[Unit], wanted: list[str], found: dict[str, None], unmark: bool
) -> Iterator[Unit]:
    """Adds the languages of all the input to `found`."""
    for unit in units:
        found.update(dict.fromkeys(unit.texts))
        if wanted:
            unit = unit._replace(
                texts={tag: text for tag, text in unit.texts.items() if _serves(tag, tuple(wanted))}
            )
        if unit.texts:
            yield unit._replace(made=Made.BY_HAND) if unmark and unit.made is Made.BY_MACHINE else unit


@cache
def _serves(tag: str, wanted: tuple[str, ...]) -> bool:
    return not wanted or family(tag) in map(family, wanted)
