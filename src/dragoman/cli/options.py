"""Options that several commands share, so that they are spelt and explained alike."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

ModelFolder = Annotated[Path, typer.Argument(metavar="MODEL", help="A model folder.", show_default=False)]
NewModel = Annotated[Path, typer.Option("--output", "-o", metavar="MODEL", help="The model folder to write.")]
Source = Annotated[str | None, typer.Option("--from", metavar="LANGUAGE", help="The source language.")]
Target = Annotated[str | None, typer.Option("--to", metavar="LANGUAGE", help="The target language.")]
Threads = Annotated[
    int | None, typer.Option(metavar="N", help="How many threads to use.", show_default="all cores")
]
Cluster = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="A Dask scheduler to share the work out.")
]
Avoid = Annotated[list[str] | None, typer.Option(metavar="en,es", help="Languages not to pivot through.")]
RouteOption = Annotated[
    str, typer.Option(metavar="auto|direct|via:en,es|direct+via:en,es", help="The engines and pivots to use.")
]
GlossaryFiles = Annotated[
    list[Path] | None,
    typer.Option(metavar="FILE", help="Terms to use: TBX, CSV, TSV or XLSX; repeat for several."),
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def listed(values: list[str] | None) -> list[str]:
    """The items of an option that may be repeated or separated by commas."""
    return [item.strip() for value in values or [] for item in value.split(",") if item.strip()]


def numbered(names: Iterable[str]) -> list[str]:
    """A file that is given again is numbered, so that it has a name of its own."""
    seen: Counter[str] = Counter()
    distinct = []
    for name in names:
        seen[name] += 1
        distinct.append(f"{name} ({seen[name]})" if seen[name] > 1 else name)
    return distinct
