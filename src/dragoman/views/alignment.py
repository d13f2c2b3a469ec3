"""Pictures of word alignments: a grid with a row for each source word and a column for each target word."""

from collections.abc import Iterable, Iterator
from html import escape
from typing import NamedTuple

from dragoman.align.words.inspection import LinkedPair, linked_pairs
from dragoman.errors import require_choice
from dragoman.formats.fields import Text
from dragoman.progress import Progress
from dragoman.views.page import page
from dragoman.views.svg import LETTER, Picture, at, extent, label, stacked
from dragoman.views.text import visible

_CELL = 20  # pixels


class _Mark(NamedTuple):
    meaning: str
    symbol: str
    shape: str  # centred on the origin. Shapes differ, so that colour is not needed to tell them apart.


_LINK = _Mark("link", "●", '<circle r="6" fill="#1f5fa8"/>')
# By whether the link was found, and by whether the gold has it as sure, as possible, or not at all.
_MARKS = {
    (True, True): _LINK._replace(meaning="right"),
    (True, False): _Mark("possible, found", "◆", '<path d="M0-7 7 0 0 7-7 0z" fill="#5b9bd5"/>'),
    (True, None): _Mark("wrong", "×", '<path d="M-5-5 5 5M5-5-5 5" stroke="#c62828" stroke-width="2.5"/>'),
    (False, True): _Mark("missed", "○", '<circle r="5.5" fill="none" stroke="#d97400" stroke-width="2"/>'),
    (False, False): _Mark("possible", "◇", '<path d="M0-6 6 0 0 6-6 0z" fill="none" stroke="#999"/>'),
}


def draw_links(
    source: Text,
    target: Text | None,
    links: Text,
    *,
    gold: Text | None = None,
    one_based: bool = False,
    lines: str | Iterable[int] | None = None,
    format: str = "text",
    progress: Progress | None = None,
) -> str:
    """A picture as text, svg or html. The texts are as for `align_words`; `lines` count from 1."""
    layouts = {"text": _as_text, "svg": _as_svg, "html": _as_html}
    require_choice("picture format", format, layouts)
    pairs = linked_pairs(source, target, links, gold, one_based, lines, progress or Progress())
    shown = [
        p._replace(source=list(map(visible, p.source)), target=list(map(visible, p.target))) for p in pairs
    ]
    return layouts[format](shown)


def _marks(pair: LinkedPair) -> dict[tuple[int, int], _Mark]:
    if pair.gold is None:
        return dict.fromkeys(pair.links, _LINK)
    return {cell: _MARKS[cell in pair.links, pair.gold.get(cell)] for cell in pair.links | pair.gold}


def _legend(pair: LinkedPair) -> list[_Mark]:
    used = set(_marks(pair).values())
    return [mark for mark in _MARKS.values() if mark in used]


def _as_text(pairs: list[LinkedPair]) -> str:
    return "\n".join("\n".join([*_text_lines(pair), ""]) for pair in pairs)


def _text_lines(pair: LinkedPair) -> Iterator[str]:
    """Every word ends its line, so neither its width nor its direction can shift the grid."""
    yield "   ".join([f"line {pair.line}", *(f"{mark.symbol} {mark.meaning}" for mark in _legend(pair))])
    yield from ("│ " * j + "┌ " + word for j, word in enumerate(pair.target))
    symbols = {cell: mark.symbol for cell, mark in _marks(pair).items()}
    for i, word in enumerate(pair.source):
        yield " ".join([*(symbols.get((i, j), "·") for j in range(len(pair.target))), word])


def _as_html(pairs: list[LinkedPair]) -> str:
    sections = (
        f"<section>{_as_svg([pair])}"
        + "".join(f'<p dir="auto">{escape(" ".join(words))}</p>' for words in (pair.source, pair.target))
        + "</section>\n"
        for pair in pairs
    )
    return page("Word alignments", "".join(sections), "p { margin: .3em 1em }")


def _as_svg(pairs: list[LinkedPair]) -> str:
    return stacked(map(_picture, pairs))


def _picture(pair: LinkedPair) -> Picture:
    parts, heading = [label(0, 0, title := f"line {pair.line}")], extent([title]) + _CELL
    for mark in _legend(pair):
        parts += [at(heading, 0, mark.shape), label(heading + 12, 0, mark.meaning)]
        heading += extent([mark.meaning]) + 2 * _CELL
    slanted = extent(pair.target)
    left, top = extent(pair.source) + LETTER, slanted * 7 // 8 + _CELL + LETTER
    parts.append(at(left, top, "\n".join(_grid(pair))))
    return Picture(
        parts, max(heading, left + _CELL * len(pair.target) + slanted // 2), top + _CELL * len(pair.source)
    )


def _grid(pair: LinkedPair) -> Iterator[str]:
    rows, columns, middle = len(pair.source), len(pair.target), _CELL // 2
    across = (f"M0 {i * _CELL}h{columns * _CELL}" for i in range(rows + 1))
    down = (f"M{j * _CELL} 0v{rows * _CELL}" for j in range(columns + 1))
    yield f'<path d="{"".join([*across, *down])}" stroke="#ddd" fill="none"/>'
    for i, word in enumerate(pair.source):
        yield label(-6, i * _CELL + middle, word, ' text-anchor="end"')
    for j, word in enumerate(pair.target):
        yield at(j * _CELL + middle, -6, label(0, 0, word, ' transform="rotate(-60)"'))
    for (i, j), mark in _marks(pair).items():
        hint = escape(f"{i}-{j} {pair.source[i]} – {pair.target[j]}: {mark.meaning}")
        yield at(j * _CELL + middle, i * _CELL + middle, f"<title>{hint}</title>{mark.shape}")
