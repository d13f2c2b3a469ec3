"""A corpus's statistics as a table."""

from rich import box
from rich.table import Table

from dragoman.model.corpora.statistics import Statistics


def statistics_table(figures: Statistics) -> Table:
    """A row for each language and set."""
    compared = any(len(sets) > 1 for sets in figures.values())
    table = Table("Language", "Set", box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for heading in ("Segments", "Words", "Vocabulary", *("Unknown", "Rate") * compared):
        table.add_column(heading, justify="right")
    for language, sets in figures.items():
        for name, own in sets.items():
            cells = [
                f"{value:.2%}" if figure == "unknown_rate" else f"{value:,}" for figure, value in own.items()
            ]
            table.add_row(language if name == "train" else "", name, *cells)
    return table
