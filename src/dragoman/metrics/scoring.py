"""Scores a system's output by name of metric."""

from collections.abc import Sequence

from dragoman.errors import DragomanError
from dragoman.metrics import bleu, chrf
from dragoman.text.languages import normalise

_METRICS = {"bleu": bleu, "chrf": chrf}


def score(
    hypotheses: Sequence[str],
    references: Sequence[str] | Sequence[Sequence[str]],
    metrics: Sequence[str] | None = None,
    target: str | None = None,
) -> dict[str, float]:
    """Corpus scores. `references` has a line for each hypothesis, or is a list of such lists."""
    if isinstance(hypotheses, str) or isinstance(references, str):
        raise DragomanError("hypotheses and references are lists of lines, not one string")
    lines = [line for line in references if isinstance(line, str)]
    sets = [lines] if len(lines) == len(references) else references
    for lines_of_set in sets:
        if len(lines_of_set) != len(hypotheses):
            raise DragomanError(
                f"{len(hypotheses)} hypotheses but {len(lines_of_set)} references; give one list of "
                "references for each translator, each as long as the hypotheses"
            )
    if not hypotheses:
        raise DragomanError("there is nothing to score; give at least one line")
    names = [name.strip().lower() for name in metrics or _METRICS]
    if unknown := [name for name in names if name not in _METRICS]:
        raise DragomanError(f"no metric {unknown[0]!r}; the metrics are: {', '.join(_METRICS)}")
    language = normalise(target) if target else ""
    return {
        name: _METRICS[name].score(_METRICS[name].statistics(hypotheses, sets, language).sum(axis=0))
        for name in names
    }
