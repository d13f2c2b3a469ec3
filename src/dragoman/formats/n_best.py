"""A system's output: plain lines, or n-best lists as Moses or `translate --n-best` writes them."""

import re

from dragoman.errors import DragomanError
from dragoman.formats.files import AnyPath, display_name, read_lines

# By the number of the first sentence.
_LAYOUTS = {
    0: re.compile(
        r"(?P<sentence>[0-9]{1,9}) \|\|\| (?P<text>.*?) *\|\|\|.*?\|\|\| *"
        r"(?P<score>-inf|[-+]?[0-9]*\.?[0-9]+(?:[eE][-+]?[0-9]+)?) *(?:\|\|\|[^\r]*)?"
    ),
    1: re.compile(r"(?P<sentence>[0-9]{1,9})\t(?P<score>-?[0-9]+\.[0-9]{3})\t(?P<text>[^\r]*)"),
}


def read_output(path: AnyPath) -> list[str] | list[list[tuple[str, float]]]:
    """An item for each sentence. A file holds lists if its first line is one's."""
    lines = read_lines(path)
    start = next((line.partition("\r")[0] for line in lines if line.strip()), "")
    for first, layout in _LAYOUTS.items():
        if layout.fullmatch(start):
            return _lists(lines, layout, first, display_name(path))
    return lines


def _lists(lines: list[str], layout: re.Pattern[str], first: int, name: str) -> list[list[tuple[str, float]]]:
    lists: list[list[tuple[str, float]]] = [[]]
    for number, line in enumerate(lines, 1):
        if line.strip():
            if not (entry := layout.fullmatch(line)):
                raise DragomanError(
                    "the file starts as an n-best list, but this line is no entry of one", name, number
                )
            sentence = int(entry["sentence"]) - first
            if not len(lists) - 1 <= sentence < 2 * len(lines):
                raise DragomanError(
                    f"the sentences of an n-best list must count up from {first}", name, number
                )
            lists += ([] for _ in range(sentence + 1 - len(lists)))
            lists[sentence].append((entry["text"], float(entry["score"])))
    return lists
