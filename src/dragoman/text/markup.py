"""Text with inline tags, as every format hands it over: a tree, and so always well nested."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple


class Tag(NamedTuple):
    """Formatting around some content, or with none, a thing between two words.

    Translation gives each tag back once, under the same parent and with the same `code`.
    """

    code: Any  # whatever its format needs to write it again
    content: "Content" = ()
    # Its content is not translated. It moves as a word does; or if that content is white space, stays put.
    kept: bool = False
    counts: bool = False  # whether what is kept will show as a number


Content = Sequence[str | Tag]


def text_of(content: Content) -> str:
    return "".join(part if isinstance(part, str) else text_of(part.content) for part in content)


def tags_in(content: Content) -> Iterator[Tag]:
    """At every depth, in the order in which they open."""
    for part in content:
        if isinstance(part, Tag):
            yield part
            yield from tags_in(part.content)


def has_words(content: Content) -> bool:
    """Whether there is anything to translate. A number alone may need other separators, so counts."""
    return any(
        any(map(str.isalnum, part)) if isinstance(part, str) else not part.kept and has_words(part.content)
        for part in content
    )


def joined(parts: Iterable[str | Tag]) -> list[str | Tag]:
    """With no empty string, and no two strings side by side."""
    content: list[str | Tag] = []
    for part in parts:
        if isinstance(part, str) and content and isinstance(content[-1], str):
            content[-1] += part
        elif part != "":
            content.append(part)
    return content


class Opening(NamedTuple):
    name: object  # which its closing has too
    code: Any


class Closing(NamedTuple):
    name: object
    code: Any


class Pair(NamedTuple):
    """The code of a tag that `paired` made of two."""

    opening: Any
    closing: Any


DEEPEST = 100  # tags within tags


def paired(parts: Iterable[str | Tag | Opening | Closing]) -> list[str | Tag]:
    """The tree of a format that opens and closes its tags apart.

    What has no partner, crosses a pair or lies deeper than `DEEPEST` stays a lone tag with its own code.
    """
    flat: list[str | Tag] = []
    pending: list[tuple[Opening, int]] = []
    for part in parts:
        if isinstance(part, Opening) and len(pending) < DEEPEST:
            pending.append((part, len(flat)))
        elif isinstance(part, Closing) and any(opening.name == part.name for opening, _ in pending):
            opening, start = pending.pop()
            while opening.name != part.name:
                opening, start = pending.pop()
            flat[start:] = [Tag(Pair(opening.code, part.code), joined(flat[start + 1 :]))]
            continue
        flat.append(Tag(part.code) if isinstance(part, Opening | Closing) else part)
    return joined(flat)


def unpaired(content: Content) -> Iterator[str | Tag]:
    """Undoes `paired`: each `Pair` is two lone tags again."""
    for part in content:
        if isinstance(part, Tag) and isinstance(part.code, Pair):
            yield Tag(part.code.opening)
            yield from unpaired(part.content)
            yield Tag(part.code.closing)
        else:
            yield part
