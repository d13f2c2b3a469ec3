"""The corrections in edited files."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache

from dragoman.errors import DragomanError
from dragoman.formats.documents.opening import format_of
from dragoman.formats.po.accelerators import accelerator_of
from dragoman.formats.units import Made, Unit
from dragoman.memory.coded import with_tags
from dragoman.memory.matches import Context
from dragoman.model.learning import Lesson
from dragoman.model.memories import Pair
from dragoman.model.sources import Inputs, open_source
from dragoman.progress import Progress
from dragoman.text.characters import is_blank
from dragoman.text.languages import variants

_UNCONFIRMED = {
    Made.BY_MACHINE: "that are unchecked or still the machine's",
    Made.BY_ALIGNMENT: "that only an aligner has paired",
}


def read_lessons(inputs: Inputs, pairs: Sequence[Pair], confirmed: bool, progress: Progress) -> list[Lesson]:
    """XLIFF and PO teach their own direction, and other files every one of `pairs` that they have.

    Unless only `confirmed` units are wanted, each comes also as training would have read it.
    """
    lessons, skipped, seen, before = [], Counter[Made](), set[str](), Unit({})
    named = [":".join(pairs[0])] if len({frozenset(pair) for pair in pairs}) == 1 else []
    for unit in open_source(inputs, named, progress, originals=True).units:
        seen.update(unit.texts)
        unit = _without_accelerator(unit) if format_of(unit.origin) == "po" else unit
        own = list(_lessons(unit, before if before.origin == unit.origin else Unit({}), pairs, not confirmed))
        if confirmed and unit.made in _UNCONFIRMED:
            skipped[unit.made] += bool(own)
        else:
            lessons += own
        before = unit
    for made, count in (+skipped).items():
        progress.note(f"skipped {count:,} unit(s) {_UNCONFIRMED[made]}")
    if seen and not any(variants(source, seen) and variants(target, seen) for source, target in pairs):
        raise DragomanError(
            f"the input has {', '.join(sorted(seen))}, so serves none of: {', '.join(map('-'.join, pairs))}"
        )
    return lessons


def _without_accelerator(unit: Unit) -> Unit:
    """A message is translated without it."""
    if not (accelerator := accelerator_of(next(iter(unit.texts.values())))):
        return unit
    return unit._replace(texts={tag: accelerator.taken_from(text) for tag, text in unit.texts.items()})


def _lessons(unit: Unit, before: Unit, pairs: Sequence[Pair], also_plain: bool) -> Iterator[Lesson]:
    tags = tuple(tag for tag, text in unit.texts.items() if not is_blank(text))
    directed = format_of(unit.origin) in ("xliff", "po") and len(pairs) > 1
    coded, origin = unit.original and unit.original.coded, f"{unit.origin or 'input'}, line {unit.line}"
    for pair, source, target in _serving(tags, tuple(pairs), directed):
        plain = [(unit.texts[source], unit.texts[target])]
        wordings = with_tags(unit.coded(source), unit.coded(target)) + plain * also_plain if coded else plain
        context = Context(unit.context, before.texts.get(source, ""))
        yield from (Lesson(pair, *wording, context, origin) for wording in wordings)


@cache
def _serving(tags: tuple[str, ...], pairs: tuple[Pair, ...], directed: bool) -> list[tuple[Pair, str, str]]:
    found = ((pair, variants(pair[0], tags), variants(pair[1], tags)) for pair in pairs)
    return [
        (pair, sources[0], targets[0])
        for pair, sources, targets in found
        if sources and targets and sources[0] != targets[0] and (not directed or sources[0] == tags[0])
    ]
