"""Tables of scores, for the terminal."""

from collections.abc import Iterator
from typing import Any

from rich.console import Group
from rich.table import Column, Table

from dragoman.views.text import visible

_TITLES = {"bleu": "BLEU", "chrf": "chrF", "ter": "TER", "wer": "WER", "prf": "P, R, F", "aer": "AER"}
_LEVEL = 0.05
INTERVALS_MEAN = "In brackets: the 95% confidence interval."
P_VALUES_MEAN = (
    f"p: the chance of so large a difference from the first file by luck alone; * is below {_LEVEL}."
)


def title_of(name: str) -> str:
    """Of a metric or a figure."""
    return _TITLES.get(name, name.title())


def figures_of(results: dict[str, Any]) -> dict[str, list[str]]:
    """From one system's part of `Comparison.as_dict`: each score, then its interval and p-value if any."""
    figures = {name: [f"{value:.2f}"] for name, value in results.items() if not isinstance(value, dict)}
    for name, (low, high) in results.get("intervals", {}).items():
        figures[name].append(f"[{low:.2f}, {high:.2f}]")
    for name, chance in results.get("p_values", {}).items():
        figures[name].append(f"p={chance:.3f}{'*' * (chance < _LEVEL)}")
    return figures


def signature_lines(results: dict[str, Any]) -> list[str]:
    return [f"{title_of(name)}: {signature}" for name, signature in results.get("signatures", {}).items()]


def score_table(by_file: dict[str, dict[str, Any]]) -> Group:
    *_, last = by_file.values()
    columns = (Column(title_of(name), justify="right", overflow="fold") for name in figures_of(last))
    table = Table(Column("File", overflow="fold"), *columns, box=None, pad_edge=False)
    for file, results in by_file.items():
        table.add_row(visible(file), *map("\n".join, figures_of(results).values()))
    notes = [INTERVALS_MEAN] * ("intervals" in last) + [P_VALUES_MEAN] * ("p_values" in last)
    notes += signature_lines(last)
    return Group(table, *["", *notes] * bool(notes))


def sentence_rows(by_file: dict[str, dict[str, list[float]]]) -> Iterator[str]:
    """From `Comparison.sentence_scores`: tab-separated, under a heading."""
    yield "\t".join(["file", "line", *next(iter(by_file.values()))])
    for file, columns in by_file.items():
        name = visible(file)
        for line, scores in enumerate(zip(*columns.values(), strict=True), 1):
            yield "\t".join([name, str(line), *(f"{score:.2f}" for score in scores)])
