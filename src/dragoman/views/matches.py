"""Matches, citations and word counts, for a terminal and as JSON."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from rich import box
from rich.table import Table
from rich.text import Text

from dragoman.formats.arrays import as_json
from dragoman.markup.stripping import untagged
from dragoman.model.analysis import Analysis, total
from dragoman.model.concordance import Citation
from dragoman.model.searching import Compared
from dragoman.text.segments import Span
from dragoman.views.text import visible


def matches_text(query: str, found: Sequence[Compared]) -> Text:
    """The differences are bracketed as well as coloured, so that they survive a pipe."""
    return Text("\n").join(line for own in found for line in _match_lines(query, own))


def matches_json(found: Sequence[Compared]) -> list[dict[str, Any]]:
    return [as_json(own.match) | {"differences": as_json(own.differences)} for own in found]


def citations_text(citations: Sequence[Citation]) -> Text:
    return Text("\n").join(
        line
        for own in citations
        for line in (
            Text(_provenance(own.correction, own.origin, own.date, own.doubt), "dim"),
            _marked("  ", own.source, own.source_spans, "green"),
            _marked("  ", own.target, own.target_spans, "green"),
        )
    )


def citations_json(citations: Sequence[Citation]) -> list[dict[str, Any]]:
    return list(map(as_json, citations))


def analysis_table(analysis: Analysis) -> Table:
    table = Table("Match", box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for heading in ("Segments", "Words", "Share"):
        table.add_column(heading, justify="right")
    bands = analysis.bands
    whole = total(list(bands.values()))
    for band, (segments, words) in (bands | {"total": whole}).items():
        table.add_row(band, f"{segments:,}", f"{words:,}", f"{words / max(whole.words, 1):.1%}")
    return table


def analysis_json(analysis: Analysis) -> dict[str, Any]:
    bands = analysis.bands
    return dict(as_json({"total": total(list(bands.values())), "bands": bands, "files": analysis.files}))


def _match_lines(query: str, compared: Compared) -> Iterator[Text]:
    match, differences = compared
    about = _provenance(match.correction, match.origin, match.date, match.doubt)
    yield Text.assemble((f"{match.percent}% {match.kind}", "bold"), (f", {about}", "dim"))
    if differences:
        yield _marked("  query:    ", query, (own.query for own in differences), "green")
    yield _marked("  source:   ", match.source, (own.source for own in differences), "red")
    yield Text(f"  target:   {visible(match.target)}")
    if match.translation != untagged(match.target):
        yield Text(f"  repaired: {visible(match.translation)}")


def _provenance(correction: int, origin: str, date: str, doubt: str) -> str:
    return visible(
        ", ".join(filter(None, (f"correction {correction}" * bool(correction), origin, date[:10], doubt)))
    )


def _marked(label: str, text: str, spans: Iterable[Span], colour: str) -> Text:
    line, done = Text(label), 0
    for span in spans:
        if span.start < span.end:
            line.append(visible(text[done : span.start]))
            line.append(f"⟦{visible(span.of(text))}⟧", f"bold {colour}")
            done = span.end
    return line.append(visible(text[done:]))
