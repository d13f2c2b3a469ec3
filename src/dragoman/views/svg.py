"""Parts of SVG pictures, in a monospaced font so that a text's width is known."""

from collections.abc import Iterable
from html import escape
from typing import NamedTuple

from rich.cells import cell_len

LETTER, _MARGIN = 8, 16  # pixels; a letter is as wide as in a monospaced font of 13


class Picture(NamedTuple):
    parts: list[str]
    width: int
    height: int


def stacked(pictures: Iterable[Picture]) -> str:
    """One document, with each picture below the last."""
    groups, width, height = [], 0, 0
    for picture in pictures:
        groups.append(at(_MARGIN, height + _MARGIN, "\n".join(picture.parts)))
        width, height = max(width, picture.width + 2 * _MARGIN), height + picture.height + 2 * _MARGIN
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-family="monospace" font-size="13">\n'
        f'<rect width="{width}" height="{height}" fill="white"/>\n{"".join(groups)}\n</svg>\n'
    )


def extent(texts: Iterable[str]) -> int:
    """The width of the widest."""
    return LETTER * max(map(cell_len, texts), default=0)


def at(x: int, y: int, content: str) -> str:
    return f'<g transform="translate({x} {y})">{content}</g>'


def label(x: int, y: int, text: str, attributes: str = "") -> str:
    return f'<text x="{x}" y="{y + 4}"{attributes}>{escape(text)}</text>'
