"""An ICU message as whole sentences, one for each combination of its branches, and back."""

import re
from collections.abc import Callable, Sequence
from itertools import takewhile
from typing import NamedTuple

from dragoman.errors import DragomanError
from dragoman.formats.documents.icu import ARGUMENT, Head, Message, Parts, Selector
from dragoman.formats.documents.icu_plurals import shows_number, with_forms
from dragoman.formats.documents.message_tags import COUNT, parse_message, with_tags
from dragoman.text.inline import write_inline
from dragoman.text.markup import Content, Tag

MOST_COMBINATIONS = 500


class _Choice(NamedTuple):
    """A selector that has taken in the text around it."""

    selector: Selector
    outcomes: list["_Choice | int"]  # for each branch, a further choice or the number of a sentence
    had_neighbours: bool


class Sentences:
    def __init__(self, message: Message) -> None:
        self._message = message
        self.contents: list[Content] = []
        self._tree = self._lifted(message.parts, {})

    def write(self, contents: Sequence[Content], source: str, target: str) -> str:
        """The message that has these sentences, and the plural forms of the target."""

        def adapt(selector: Selector) -> Selector:
            return with_forms(selector, self._message, source, target)

        if list(map(list, contents)) == self.contents:
            return self._message.write(_adapted(self._message.parts, adapt))
        return self._message.write(_merged(self._factored(self._tree, contents, adapt)))

    def _lifted(self, parts: Parts, chosen: dict[tuple[object, ...], int]) -> _Choice | int:
        """Selectors that ask the same question give the same answer."""
        for at, selector in enumerate(parts):
            if isinstance(selector, Selector):
                question = (selector.head, *(branch.key for branch in selector.branches))
                outcomes = [
                    self._lifted([*parts[:at], *branch.parts, *parts[at + 1 :]], chosen | {question: number})
                    for number, branch in enumerate(selector.branches)
                    if chosen.get(question, number) == number
                ]
                return outcomes[0] if question in chosen else _Choice(selector, outcomes, len(parts) > 1)
        if len(self.contents) == MOST_COMBINATIONS:
            raise DragomanError(
                f"a message's branches may combine in at most {MOST_COMBINATIONS} ways; split it"
            )
        text = "".join(part for part in parts if isinstance(part, str))
        self.contents.append(with_tags(parse_message(text), ARGUMENT, self._kept))
        return len(self.contents) - 1

    def _factored(
        self, tree: _Choice | int, contents: Sequence[Content], adapt: Callable[[Selector], Selector]
    ) -> Parts:
        """Word by word, with what all branches share outside their selector."""
        if isinstance(tree, int):
            return [word for part in contents[tree] for word in _words(part)]
        branches = [
            branch._replace(parts=self._factored(outcome, contents, adapt))
            for branch, outcome in zip(tree.selector.branches, tree.outcomes, strict=True)
        ]
        selector = adapt(tree.selector._replace(branches=branches))
        rows = [branch.parts for branch in selector.branches]
        start = end = 0
        if tree.had_neighbours and any(row != rows[0] for row in rows):
            start = self._shared(rows, selector.head)
            end = self._shared([row[start:][::-1] for row in rows], selector.head)
        branches = [b._replace(parts=_merged(b.parts[start : len(b.parts) - end])) for b in selector.branches]
        return [*rows[0][:start], selector._replace(branches=branches), *rows[0][len(rows[0]) - end :]]

    def _shared(self, rows: list[Parts], head: Head) -> int:
        """How many words all start with. A plural keeps its number, which has no meaning outside it."""

        def is_shared(words: tuple[str | Selector, ...]) -> bool:
            return all(word == words[0] for word in words) and not shows_number(
                words[:1], head, self._message
            )

        return len(list(takewhile(is_shared, zip(*rows, strict=False))))

    def _kept(self, marker: re.Match[str]) -> Tag:
        argument = self._message.arguments[int(marker[1])]
        counts = argument.counts or COUNT.fullmatch(argument.text)
        return Tag(marker[0], [f"{{{argument.name}}}"], kept=True, counts=bool(counts))


def _words(part: str | Tag) -> list[str]:
    """With the spaces between them. An element stays whole."""
    return re.findall(r"\s+|\S+", part) if isinstance(part, str) else [write_inline([part])]


def _adapted(parts: Parts, adapt: Callable[[Selector], Selector]) -> Parts:
    def inside_out(selector: Selector) -> Selector:
        branches = [branch._replace(parts=_adapted(branch.parts, adapt)) for branch in selector.branches]
        return adapt(selector._replace(branches=branches))

    return [part if isinstance(part, str) else inside_out(part) for part in parts]


def _merged(parts: Parts) -> Parts:
    merged: list[str | Selector] = []
    for part in parts:
        if isinstance(part, str) and merged and isinstance(merged[-1], str):
            merged[-1] += part
        else:
            merged.append(part)
    return merged
