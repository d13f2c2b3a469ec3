"""The metrics by name."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from dragoman.errors import require_choice
from dragoman.kernels.ragged import Array
from dragoman.metrics import bleu, chrf, prf, ter, wer
from dragoman.metrics.batch import Batch


class Figure(NamedTuple):
    """A number that a metric gives. Its functions take statistics along the last axis."""

    of_totals: Callable[[Array], Array]
    of_sentences: Callable[[Array], Array] | None = None  # where that differs
    lower_is_better: bool = False


class Metric(NamedTuple):
    statistics: Callable[[Batch, str], Array]  # a row for each hypothesis, given their language
    figures: dict[str, Figure]
    settings: str  # for its signature


_ERROR_RATE = Figure(wer.error_rates, lower_is_better=True)
METRICS = {
    "bleu": Metric(
        bleu.batch_statistics,
        {"bleu": Figure(bleu.scores, partial(bleu.scores, effective_order=True))},
        "case:mixed|eff:no|tok:{tokeniser}|smooth:exp",
    ),
    "chrf": Metric(
        chrf.batch_statistics, {"chrf": Figure(chrf.f_scores)}, "case:mixed|eff:yes|nc:6|nw:0|space:no"
    ),
    "ter": Metric(
        ter.batch_statistics, {"ter": _ERROR_RATE}, "case:lc|tok:tercom|norm:no|punct:yes|asian:no"
    ),
    "wer": Metric(wer.batch_statistics, {"wer": _ERROR_RATE}, "case:mixed|tok:{tokeniser}"),
    "prf": Metric(
        prf.batch_statistics,
        {"precision": Figure(prf.precisions), "recall": Figure(prf.recalls), "f": Figure(prf.f_scores)},
        "case:mixed|tok:{tokeniser}",
    ),
}
FIGURES = {name: figure for metric in METRICS.values() for name, figure in metric.figures.items()}
_DEFAULT = "bleu", "chrf"


def metric_names(asked: Sequence[str] | None) -> list[str]:
    """Each name once. One string may hold several, as on the command line."""
    parts = asked.split(",") if asked and isinstance(asked, str) else asked or _DEFAULT
    names = list(dict.fromkeys(name.strip().lower() for name in parts))
    for name in names:
        require_choice("metric", name, METRICS)
    return names
