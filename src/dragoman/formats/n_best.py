"""A system's output: plain lines, or n-best lists as Moses or `translate --n-best` writes them."""

import re
from itertools import pairwise

from dragoman.formats.files import AnyPath, read_lines

_SCORE = r"(?P<score>[-+]?[0-9]*\.?[0-9]+(?:[eE][-+]?[0-9]+)?)"
# By the number of the first sentence.
_LAYOUTS = {
    0: re.compile(
        rf"(?P<sentence>[0-9]{{1,9}}) \|\|\| (?P<text>.*?) *\|\|\|.*?\|\|\| *{_SCORE} *(?:\|\|\|.*)?"
    ),
    1: re.compile(rf"(?P<sentence>[0-9]{{1,9}})\t{_SCORE}\t(?P<text>.*)"),
}


def read_output(path: AnyPath) -> list[str] | list[list[tuple[str, float]]]:
    """An item for each sentence. A file holds lists if every line fits, and their numbers count up."""
    lines = read_lines(path)
    for first, layout in _LAYOUTS.items():
        if lines and layout.fullmatch(lines[0]):
            entries = [entry for entry in map(layout.fullmatch, lines) if entry]
            numbers = [int(entry["sentence"]) - first for entry in entries]
            counted = 0 <= numbers[0] <= numbers[-1] < 2 * len(lines) and all(
                a <= b for a, b in pairwise(numbers)
            )
            if counted and len(entries) == sum(map(bool, lines)):
                lists: list[list[tuple[str, float]]] = [[] for _ in range(numbers[-1] + 1)]
                for number, entry in zip(numbers, entries, strict=True):
                    lists[number].append((entry["text"], float(entry["score"])))
                return lists
    return lines
