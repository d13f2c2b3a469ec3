"""Pictures of a consensus: each system's say, and the confusion network with its votes."""

from collections.abc import Iterable, Iterator, Sequence
from html import escape
from typing import Protocol

from rich.cells import cell_len

from dragoman.combination.verdict import Slot, Voice
from dragoman.errors import require_choice
from dragoman.views import svg
from dragoman.views.page import page
from dragoman.views.text import padded, visible

_NO_WORD = "∅"
_COLUMNS = 100  # of a terminal, after which the network goes on below
_ROW, _NODE, _PICTURE_WIDTH = 26, 18, 1100  # pixels
_CHOSEN, _OTHER = "#1f5fa8", "#999"


class Voted(Protocol):
    """A `Verdict` or a `Translation`."""

    @property
    def text(self) -> str: ...
    @property
    def voices(self) -> Sequence[Voice]: ...
    @property
    def slots(self) -> Sequence[Slot]: ...


def draw_votes(results: Iterable[Voted], format: str = "text") -> str:
    """A picture of each explained result, as text, svg or html."""
    require_choice("picture format", format, ("text", "svg", "html"))
    if format == "text":
        return "".join("\n".join([f"→ {visible(r.text)}", *vote_lines(r), "", ""]) for r in results)
    if format == "svg":
        return svg.stacked(_captioned(number, result) for number, result in enumerate(results, 1))
    sections = (_section(number, result) for number, result in enumerate(results, 1))
    return page("Consensus", "".join(sections), "h2 { font-size: 1.1em }")


def vote_lines(result: Voted) -> Iterator[str]:
    """The voices, and then the network: in each column the chosen word comes first."""
    yield from _voice_lines(result.voices)
    columns = [_labels(slot) for slot in result.slots]
    for band in _bands([max(map(cell_len, column)) + 2 for column in columns], _COLUMNS):
        yield ""
        for rank in range(max(len(columns[slot]) for slot in band)):
            cells = (
                padded(columns[slot][rank] if rank < len(columns[slot]) else "", size)
                for slot, size in band.items()
            )
            yield ("  " + "".join(cells)).rstrip()


def _voice_lines(voices: Sequence[Voice]) -> Iterator[str]:
    width = max((cell_len(visible(voice.name)) for voice in voices), default=0)
    for voice in voices:
        name = padded(visible(voice.name), width)
        steps = [visible(voice.pivot)] * bool(voice.pivot) + [visible(voice.text) + _remark(voice)]
        yield f"  {name}  {voice.weight:.2f}  {steps[0]}"
        yield from (f"  {'':{width}}     →  {step}" for step in steps[1:])


def _remark(voice: Voice) -> str:
    return f"  [{'abstains: ' * (not voice.weight)}{', '.join(voice.flaws)}]" if voice.flaws else ""


def _ranked(slot: Slot) -> list[str]:
    return sorted(slot.votes, key=lambda word: word != slot.chosen)


def _labels(slot: Slot) -> list[str]:
    return [
        (visible(word) or _NO_WORD) + f" {slot.votes[word]:.2f}" * (len(slot.votes) > 1)
        for word in _ranked(slot)
    ]


def _bands(sizes: Sequence[int], room: int) -> list[dict[int, int]]:
    """Runs of slots that fit side by side, with the size of each."""
    bands: list[dict[int, int]] = []
    for slot, size in enumerate(sizes):
        if not bands or sum(bands[-1].values()) + size > room:
            bands.append({})
        bands[-1][slot] = size
    return bands


def _section(number: int, result: Voted) -> str:
    rows = "".join(
        f'<tr><th>{escape(visible(voice.name))}<td class="figure">{voice.weight:.2f}'
        f'<td dir="auto">{escape(visible(voice.text))}<td class="faint">{escape(_remark(voice))}'
        + f'<tr><td><td><td dir="auto" class="faint">{escape(visible(voice.pivot))}'
        * bool(voice.pivot)
        for voice in result.voices
    )
    heading = f'<h2>{number}. <span dir="auto">{escape(visible(result.text))}</span></h2>'
    network = svg.stacked([_network(result.slots)]) if result.slots else ""
    return f"<section>{heading}<table>{rows}</table>{network}</section>\n"


def _captioned(number: int, result: Voted) -> svg.Picture:
    lines = [f"{number}. {visible(result.text)}", *_voice_lines(result.voices)]
    parts = [svg.label(0, row * _ROW * 2 // 3, line) for row, line in enumerate(lines)]
    network, top = _network(result.slots), (len(lines) + 1) * _ROW * 2 // 3
    return svg.Picture(
        [*parts, svg.at(0, top, "".join(network.parts))],
        max(network.width, svg.extent(lines)),
        top + network.height,
    )


def _network(slots: Sequence[Slot]) -> svg.Picture:
    """Nodes in a line, and an arc for each word that is as thick as its votes. The chosen path is on top."""
    parts, width, top = [], 0, _ROW // 2
    for band in _bands([svg.extent(_labels(slot)) + 2 * _NODE for slot in slots], _PICTURE_WIDTH):
        left = 0
        for slot, size in band.items():
            parts.append(svg.at(left, top, "".join(_arcs(slots[slot], size))))
            left += size
        width, top = max(width, left), top + _ROW * (1 + max(len(slots[slot].votes) for slot in band))
    return svg.Picture(parts, width, top - _ROW)


def _arcs(slot: Slot, size: int) -> Iterator[str]:
    for rank, (word, text) in enumerate(zip(_ranked(slot), _labels(slot), strict=True)):
        depth, colour = rank * _ROW, _OTHER if rank else _CHOSEN
        shape = f"M0 0Q0 {depth} {_NODE} {depth}H{size - _NODE}Q{size} {depth} {size} 0"
        thickness = 0.5 + 3 * slot.votes[word]
        yield f'<path d="{shape}" fill="none" stroke="{colour}" stroke-width="{thickness:.1f}"/>'
        yield svg.label(_NODE, depth - 11, text, "" if rank else f' fill="{_CHOSEN}" font-weight="bold"')
    yield f'<circle r="4"/><circle cx="{size}" r="4"/>'
