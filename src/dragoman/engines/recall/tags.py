"""Where a person has put the tags of a segment, other tags on the same words go too."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import regex

from dragoman.engines.base import Translation
from dragoman.markup.placing import Placed
from dragoman.markup.stripping import Mark, Stripped, strip, untagged
from dragoman.text.inline import parse_inline
from dragoman.text.markup import Content, Tag, joined, tags_in, text_of
from dragoman.text.protected import PLACEHOLDER

_REPAIRABLE = regex.compile(rf"{PLACEHOLDER}|\d+(?:[.,\u00a0\u202f]\d+)*", regex.V1)


def as_corrected(stripped: Stripped, translations: Sequence[Translation]) -> Placed | None:
    """None unless the text is one stored segment, which has as many tags, in the same places."""
    (text, match), *others = [(own.text, own.match) for own in translations] or [("", None)]
    if others or not stripped.marks or not match or not match.is_used_as(text):
        return None
    stored, target = strip(parse_inline(match.source)), parse_inline(match.target)
    values = [found[0] for found in _REPAIRABLE.finditer(text)]
    slots = sum(1 for part in _strings(target) for _ in _REPAIRABLE.finditer(part))
    if _layout(stored) != _layout(stripped) or slots != len(values) or untagged(text) != text:
        return None
    twins = defaultdict(list)
    for theirs, ours in zip(_formatting(stored), _formatting(stripped), strict=True):
        twins[theirs.tag.code].append(ours.tag)
    kept = {mark.stand_in: mark.tag for mark in _all(stripped.marks) if mark.stand_in}

    def rebuilt(content: Content) -> Iterator[str | Tag]:
        for part in content:
            if isinstance(part, str):
                done = 0
                for slot in _REPAIRABLE.finditer(part):
                    yield from (part[done : slot.start()], kept.get(value := values.pop(0), value))
                    done = slot.end()
                yield part[done:]
            else:
                twin = twins[part.code].pop(0) if twins[part.code] else Tag(object())
                yield twin._replace(content=joined(rebuilt(part.content)))

    content = _with_margins(joined(rebuilt(target)), stripped.text)
    return Placed(content, []) if _kinship(content) == _kinship([own.tag for own in stripped.marks]) else None


def _all(marks: Sequence[Mark]) -> Iterator[Mark]:
    return (own for mark in marks for own in mark.family())


def _formatting(stripped: Stripped) -> list[Mark]:
    return [mark for mark in _all(stripped.marks) if not mark.tag.kept]


def _strings(content: Content) -> Iterator[str]:
    parts = [*content, *(part for tag in tags_in(content) for part in tag.content)]
    return (part for part in parts if isinstance(part, str))


def _layout(stripped: Stripped) -> list[tuple[int, int, bool]]:
    """The letters before each tag's start and end, which a repair does not change."""
    text = _REPAIRABLE.sub(lambda found: " " * len(found[0]), stripped.text)
    letters = [at for at, character in enumerate(text) if character.isalpha()]
    return [
        (bisect_left(letters, mark.start), bisect_left(letters, mark.end), bool(mark.tag.content))
        for mark in _formatting(stripped)
    ]


def _kinship(content: Content) -> Counter[tuple[int, int]]:
    """Each tag with its parent, by the identity of their codes."""
    parents = [Tag(None, content), *tags_in(content)]
    return Counter(
        (id(parent.code), id(part.code))
        for parent in parents
        for part in parent.content
        if isinstance(part, Tag)
    )


def _with_margins(content: Content, source: str) -> Content:
    text, lead, trail = text_of(content), source[: -len(source.lstrip())], source[len(source.rstrip()) :]
    return joined([lead * (not text.startswith(lead)), *content, trail * (not text.endswith(trail))])
