"""The `score` command."""

from pathlib import Path
from typing import Annotated

import typer

import dragoman
from dragoman.cli.options import Json, Threads, listed
from dragoman.cli.terminal import print_json, reporting, show


def score(
    hypotheses: Annotated[list[Path], typer.Argument(metavar="HYP...", help="Translations, one a line.")],
    references: Annotated[
        list[Path], typer.Option("--ref", metavar="FILE", help="Reference translations; repeat for several.")
    ],
    metrics: Annotated[list[str] | None, typer.Option(metavar="bleu,chrf", show_default="all")] = None,
    target: Annotated[
        str | None,
        typer.Option(
            "--to",
            metavar="LANGUAGE",
            help="Their language, which picks BLEU's tokeniser.",
            show_default="from the reference's name",
        ),
    ] = None,
    as_json: Json = False,
    threads: Threads = None,
) -> None:
    """Score translations against references, as sacreBLEU does."""
    from dragoman.formats.lines import language_of, read_parallel
    from dragoman.kernels.workers import Workers

    columns = read_parallel([*references, *hypotheses])
    wanted, systems = columns[: len(references)], columns[len(references) :]
    language, names = target or language_of(references[0]), listed(metrics) or None
    with reporting():
        scores = Workers(threads).map(lambda lines: dragoman.score(lines, wanted, names, language), systems)
        by_file = dict(zip(map(str, hypotheses), scores, strict=True))
    if as_json:
        print_json(by_file)
    else:
        from dragoman.views.summary import score_table

        show(score_table(by_file))
