"""An HTML report that sets systems side by side. The page draws only the lines that are on show."""

import re
from collections.abc import Iterator
from html import escape
from importlib.resources import files
from typing import Any

import numpy as np

from dragoman.errors import DragomanError
from dragoman.metrics.batch import Batch, Lines
from dragoman.metrics.catalogue import FIGURES
from dragoman.metrics.comparison import Comparison
from dragoman.metrics.differences import Run, differences
from dragoman.views.page import embedded, page
from dragoman.views.scores import INTERVALS_MEAN, P_VALUES_MEAN, figures_of, signature_lines, title_of
from dragoman.views.text import visible

_LINES_AT_ONCE = 200
_CONTROLS = """
<form id="controls">
<label>Order <select name="order">
<option value="line">by line</option>
<option value="spread">systems differ most</option>
<option value="gain">most gained on the baseline</option>
<option value="loss">most lost to the baseline</option>
<option value="worst">worst first</option>
</select></label>
<label>Score <select name="figure"></select></label>
<label>Systems differ by at least <input name="least" type="number" min="0" step="any" value="0"></label>
<label>Find <input name="find" type="search" dir="auto"></label>
<button type="button" name="previous">Previous</button>
<button type="button" name="next">Next</button>
<output name="count"></output>
</form>
<p class="faint">Words <mark>not in the reference</mark>, and <u>elsewhere in it</u>.
Point at a translation, or tab to it, to see what it lacks.
The baseline for the order is the first system that is ticked.</p>
<noscript>The sentences need JavaScript.</noscript>
<div id="lines"></div>
<button type="button" id="more">Next</button>
"""


def draw_comparison(comparison: Comparison, source: Lines | None = None) -> str:
    """One HTML file with the scores, and with every line's differences from the reference marked."""
    count = len(comparison.references[0])
    if source is not None and (isinstance(source, str) or len(source) != count):
        lines = 1 if isinstance(source, str) else len(source)
        raise DragomanError(f"{lines} source lines but {count} references; give a list with one for each")
    data = {
        "systems": _short_names(list(comparison.systems)),
        "language": comparison.language,
        "figures": [
            {"title": title_of(name), "sign": -1 if FIGURES[name].lower_is_better else 1}
            for name in next(iter(comparison.scores().values()))
        ],
        "source": None if source is None else list(map(visible, source)),
        "lines": list(_lines(comparison)),
    }
    style, script = ((files(__package__) / f"comparison.{kind}").read_text("utf-8") for kind in ("css", "js"))
    return page(
        "Translations compared", _summary(comparison) + _CONTROLS + embedded("data", data), style, script
    )


def _short_names(names: list[str]) -> list[str]:
    """Without the folders that they all share."""
    paths = [re.split(r"(?<=[/\\])(?=.)", name) for name in names]
    while all(len(path) > 1 and path[0] == paths[0][0] for path in paths):
        paths = [path[1:] for path in paths]
    return [visible("".join(path)) for path in paths]


def _summary(comparison: Comparison) -> str:
    by_system = comparison.as_dict(confidence=True, paired=True, signatures=True)
    *_, last = by_system.values()
    headings = "".join(f'<th class="figure">{title_of(name)}' for name in figures_of(last))
    rows = (
        f'<tr><td><label><input type="checkbox" checked> <bdi>{escape(visible(system))}</bdi></label>'
        + "".join(
            f'<td class="figure">{score}<small class="faint">{" ".join(rest)}</small>'
            for score, *rest in figures_of(results).values()
        )
        for system, results in by_system.items()
    )
    notes = [INTERVALS_MEAN, *[P_VALUES_MEAN] * ("p_values" in last), *signature_lines(last)]
    return (
        '<section><table id="systems"><thead><tr><th><label><input type="checkbox" checked> System</label>'
        f"{headings}<tbody>{''.join(rows)}</table></section>\n"
        f'<p class="faint"><small>{"<br>".join(map(escape, notes))}</small></p>'
    )


def _lines(comparison: Comparison) -> Iterator[dict[str, Any]]:
    """Each line's references, its distinct translations, and which of them each system gave."""
    by_system = comparison.sentence_scores().values()
    scores = np.array([list(own.values()) for own in by_system]).round(1)  # [system, figure, line]
    for start in range(0, len(comparison.references[0]), _LINES_AT_ONCE):
        part = slice(start, start + _LINES_AT_ONCE)
        references = [lines[part] for lines in comparison.references]
        batch = Batch.of([lines[part] for lines in comparison.systems.values()], references)
        found = list(differences(batch, comparison.language))
        for line, choices in enumerate(batch.choices.T.tolist()):
            wanted, first = [lines[line] for lines in references], choices[0]
            yield {
                "references": list(map(visible, wanted)),
                "choices": [choice - first for choice in choices],
                "translations": [
                    {
                        "text": visible(batch.hypotheses[choice]),
                        "marks": _marks(batch.hypotheses[choice], found[choice].in_hypothesis),
                        "reference": found[choice].reference,
                        "lacks": _marks(wanted[found[choice].reference], found[choice].in_reference),
                        "scores": scores[choices.index(choice), :, start + line].tolist(),
                    }
                    for choice in range(first, max(choices) + 1)
                ],
            }


def _marks(text: str, runs: list[Run]) -> list[int]:
    """Each run's verdict, start and end, counted in the code points of the text as it is shown."""
    if visible(text) == text:
        return [number for run in runs for number in run]
    places = np.cumsum([0, *(len(visible(character)) for character in text)]).tolist()
    return [number for verdict, start, end in runs for number in (verdict, places[start], places[end])]
