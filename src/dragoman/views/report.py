"""What a run of `translate` did and flagged."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from dragoman.formats.arrays import as_json
from dragoman.model.report import Report
from dragoman.text.checks import TERM
from dragoman.views.text import visible

_SHOWN = 10  # segments
_WIDEST = 200  # characters of a segment's flags


def report_lines(report: Report, documents: bool, written: Path | None) -> Iterator[str]:
    """Of plain lines, nothing unless there is something to flag or a term to account for."""
    totals, several = report.totals(), len(report.files) > 1
    flagged = (
        f"{file.input}, " * several + f"{own.place}: {'; '.join(map(str, own.flags))[:_WIDEST]}"
        for file in report.files
        for own in file.flagged
    )
    yield from map(visible, islice(flagged, 0 if written else _SHOWN))
    yield from (visible(file.error) for file in report.files if file.error)
    if documents:
        outputs = [file.output for file in report.files if file.output]
        where = (
            f" of {len(outputs):,} files"
            if several
            else "".join(f" into {own}" for own in outputs if own != "-")
        )
        kept = f"; kept {totals['kept']:,} existing translation(s)" * bool(totals["kept"])
        recalled = f", {totals['recalled']:,} of them from the memory" * bool(totals["recalled"])
        yield f"Translated {totals['segments']:,} segment(s){where}{recalled}{kept}"
    if totals["terms"]:
        yield f"Terms: {totals['terms'] - totals['flags'].get(TERM, 0):,} of {totals['terms']:,} honoured"
    if totals["flagged"]:
        kinds = ", ".join(f"{kind} {count:,}" for kind, count in totals["flags"].items())
        more = f"; see {written}" if written else "; --report FILE lists all" * (totals["flagged"] > _SHOWN)
        yield f"Flagged {totals['flagged']:,} of {totals['segments']:,} segment(s): {kinds}{more}"


def report_json(report: Report) -> dict[str, Any]:
    return report.totals() | as_json(report)
