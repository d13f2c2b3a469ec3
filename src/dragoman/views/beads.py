"""A sentence alignment in each of its formats, one of which is a page for review."""

import json
from html import escape
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING

from dragoman.errors import require_choice
from dragoman.formats.beads import DOUBTFUL, Bead, beads_text
from dragoman.formats.documents.opening import suffix_of
from dragoman.formats.files import write_atomically
from dragoman.progress import Progress
from dragoman.views.page import embedded, page

if TYPE_CHECKING:
    from dragoman.model.sentence_alignment import SentenceAlignment

_FORMATS = ("beads", "tsv", "tmx", "html", "json")
_BY_SUFFIX = {"htm": "html", "tab": "tsv", "csv": "tsv"}
_CONTROLS = """
<form id="controls">
<label>Show <select name="show">
<option value="all">everything</option>
<option value="doubtful">doubtful beads</option>
<option value="lone">sentences with no match</option>
<option value="merged">merged sentences</option>
</select></label>
<label>Find <input name="find" type="search" dir="auto"></label>
<button type="button" name="previous">Previous</button>
<button type="button" name="next">Next</button>
<output name="count"></output>
</form>
<p class="faint">Numbers count sentences from 0, as files of beads do. Point at one to see its place.
A filter shows each match between its neighbours.</p>
<noscript>The sentences need JavaScript.</noscript>
"""


def format_for(format: str | None, output: Path) -> str:
    """Without a format, the output's suffix decides."""
    suffix = suffix_of(output)[1:]
    format = format.lower() if format else _BY_SUFFIX.get(suffix, suffix if suffix in _FORMATS else "beads")
    require_choice("format", format, _FORMATS)
    return format


def write_alignment(alignment: "SentenceAlignment", format: str, output: Path, progress: Progress) -> None:
    """A memory takes the beads with two sides; a table has a row for every bead that has text."""
    if format == "tmx":
        from dragoman.formats.tmx_writing import write_tmx

        write_tmx(output, [alignment.unit(bead) for bead in alignment.beads if bead.is_pair], progress)
    elif format == "tsv":
        from dragoman.formats.tables import write_table

        beads = _with_text(alignment)
        confidences = {"confidence": [f"{bead.confidence:.3f}" for bead in beads]}
        write_table(output, alignment.languages, list(map(alignment.unit, beads)), confidences)
    else:
        text = {"beads": _as_beads, "html": draw_beads, "json": _as_json}[format](alignment)
        with write_atomically(output) as stream:
            stream.write(text.encode(errors="backslashreplace"))


def summary(alignment: "SentenceAlignment") -> str:
    counts = alignment.counts()
    pairs = f"{counts['pairs']:,} pair(s), {counts['doubtful']:,} of them doubtful"
    return f"{pairs}; {counts['unmatched']:,} sentence(s) with no match"


def draw_beads(alignment: "SentenceAlignment") -> str:
    """One HTML file with the two texts side by side, and the doubtful beads marked."""
    from dragoman.views.text import visible

    data = {
        "doubtful": DOUBTFUL,
        "sides": [
            [(visible(one.text), visible(one.place)) for one in side]
            for side in (alignment.source, alignment.target)
        ],
        "beads": [(bead.source, bead.target, round(bead.confidence, 3)) for bead in _with_text(alignment)],
    }
    names = "".join(f"<th>{escape(visible(name))}</th>" for name in alignment.names)
    heading = f'<thead><tr>{names}<th class="figure">Confidence</th></tr></thead>'
    table = f'<table id="beads">{heading}<tbody></tbody></table>'
    style, script = ((files(__package__) / f"beads.{kind}").read_text("utf-8") for kind in ("css", "js"))
    body = f"<p>{summary(alignment)}.</p>{_CONTROLS}{table}{embedded('data', data)}"
    return page("Sentences aligned", body, style, script)


def _with_text(alignment: "SentenceAlignment") -> list[Bead]:
    return [bead for bead in alignment.beads if any(alignment.texts(bead))]


def _as_beads(alignment: "SentenceAlignment") -> str:
    return beads_text(alignment.beads)


def _as_json(alignment: "SentenceAlignment") -> str:
    return json.dumps(alignment.as_dict(), ensure_ascii=False) + "\n"
