"""Scores systems' output by name of metric."""

from collections.abc import Mapping, Sequence, Sized

import numpy as np

from dragoman.errors import DragomanError
from dragoman.kernels.ragged import Array
from dragoman.kernels.workers import Workers, chunks
from dragoman.metrics.batch import Batch, Lines
from dragoman.metrics.catalogue import METRICS, metric_names
from dragoman.metrics.caveats import caveats
from dragoman.metrics.comparison import Comparison
from dragoman.progress import Progress
from dragoman.text.languages import normalise

_CHUNK = 200_000  # characters


def score(
    hypotheses: Lines,
    references: Lines | Sequence[Lines],
    metrics: Sequence[str] | None = None,
    target: str | None = None,
    *,
    progress: Progress | None = None,
) -> dict[str, float]:
    """Corpus scores. `references` has a line for each hypothesis, or is a list of such lists."""
    name = "the hypotheses"
    return compare({name: hypotheses}, references, metrics, target, threads=1, progress=progress).scores()[
        name
    ]


def compare(
    systems: Mapping[str, Lines],
    references: Lines | Sequence[Lines],
    metrics: Sequence[str] | None = None,
    target: str | None = None,
    *,
    threads: int | None = None,
    progress: Progress | None = None,
) -> Comparison:
    """As `score`, for several systems by name. Each reference, and each line they share, is read once."""
    if not isinstance(systems, Mapping) or not systems:
        raise DragomanError('give the systems by name, as in {"old": old_lines, "new": new_lines}')
    outputs: dict[str, Lines] = {name: _as_lines(lines, name) for name, lines in systems.items()}
    wanted = reference_sets(references)
    require_parallel(outputs, wanted)
    names, language = metric_names(metrics), normalise(target) if target else ""
    workers = Workers(threads, progress)
    with workers.progress.stage("Scoring"):
        statistics = _statistics(list(outputs.values()), wanted, names, language, workers)
    comparison = Comparison(outputs, wanted, language, statistics)
    if progress:
        for caveat in caveats(comparison):
            progress.note(caveat)
    return comparison


def _as_lines(lines: Sequence[object], name: str) -> Lines:
    if isinstance(lines, str):
        raise DragomanError("hypotheses and references are lists of lines, not one string")
    texts = [line for line in lines if isinstance(line, str)]
    if len(texts) != len(lines):
        raise DragomanError(f'a line of {name} is not a string; give "" where there is no translation')
    return texts


def reference_sets(references: Lines | Sequence[Lines]) -> list[Lines]:
    several = len(references) and all(
        isinstance(lines, Sized) and not isinstance(lines, str) for lines in references
    )
    return [_as_lines(lines, "the references") for lines in (references if several else [references])]


def require_parallel(systems: dict[str, Lines], references: list[Lines]) -> None:
    for name, hypotheses in systems.items():
        for lines in references:
            if len(lines) != len(hypotheses):
                raise DragomanError(
                    f"{len(hypotheses)} hypotheses but {len(lines)} references; give one list of "
                    "references for each translator, each as long as the hypotheses",
                    name if len(systems) > 1 else None,
                )
    if not references[0]:
        raise DragomanError("there is nothing to score; give at least one line")


def _statistics(
    systems: list[Lines], references: list[Lines], metrics: list[str], language: str, workers: Workers
) -> dict[str, Array]:
    def measure(part: slice) -> list[Array]:
        batch = Batch.of([lines[part] for lines in systems], [lines[part] for lines in references])
        return [METRICS[name].statistics(batch, language)[batch.choices] for name in metrics]

    sizes = np.fromiter(map(len, references[0]), np.int64) + 1
    workers.progress.expect(1)
    parts = list(workers.map(measure, chunks(sizes * (len(systems) + len(references)), _CHUNK)))
    return {name: np.concatenate([part[k] for part in parts], axis=1) for k, name in enumerate(metrics)}
