"""The `score` command."""

from pathlib import Path
from typing import Annotated

import typer

import dragoman
from dragoman.cli.options import Json, Threads, listed
from dragoman.cli.output import require_one_standard_input
from dragoman.cli.terminal import print_json, reporting, show

Gold = Annotated[
    Path | None, typer.Option(metavar="FILE", help="The right word links: i-j is sure, i?j or ipj possible.")
]
OneBased = Annotated[bool, typer.Option("--one-based", help="The gold counts words from 1, not from 0.")]


def score(
    hypotheses: Annotated[
        list[Path],
        typer.Argument(metavar="HYP...", help="Translations, one a line; or with --gold, word links."),
    ],
    references: Annotated[
        list[Path] | None,
        typer.Option("--ref", metavar="FILE", help="Reference translations; repeat for several."),
    ] = None,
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
    gold: Gold = None,
    one_based: OneBased = False,
    as_json: Json = False,
    threads: Threads = None,
) -> None:
    """Score translations against references, as sacreBLEU does, or word links against a gold standard."""
    require_one_standard_input([*hypotheses, *(references or []), gold])
    if gold and not (references or metrics or target):
        by_file = _link_scores(hypotheses, gold, one_based)
    elif references and not (gold or one_based):
        by_file = _translation_scores(hypotheses, references, listed(metrics), target, threads)
    else:
        raise dragoman.DragomanError(
            "give --ref FILE [--metrics] [--to] for translations, or --gold FILE [--one-based] for word links"
        )
    if as_json:
        print_json(by_file)
    else:
        from dragoman.views.summary import score_table

        show(score_table(by_file))


def _link_scores(files: list[Path], gold: Path, one_based: bool) -> dict[str, dict[str, float]]:
    from dragoman.formats.fields import KeptLines

    with reporting() as progress:
        wanted = KeptLines(gold)
        return {
            str(file): dragoman.score_links(file, wanted, one_based=one_based, progress=progress)
            for file in files
        }


def _translation_scores(
    hypotheses: list[Path],
    references: list[Path],
    metrics: list[str],
    target: str | None,
    threads: int | None,
) -> dict[str, dict[str, float]]:
    from dragoman.formats.lines import language_of, read_parallel
    from dragoman.kernels.workers import Workers

    columns = read_parallel([*references, *hypotheses])
    wanted, systems = columns[: len(references)], columns[len(references) :]
    language = target or language_of(references[0])
    with reporting():
        scores = Workers(threads).map(lambda lines: dragoman.score(lines, wanted, metrics, language), systems)
        return dict(zip(map(str, hypotheses), scores, strict=True))
