"""The `score` command."""

from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import dragoman
from dragoman.cli.options import Json, Threads, listed, numbered
from dragoman.cli.output import STANDARD_OUTPUT, require_one_standard_input, writing
from dragoman.cli.terminal import print_json, reporting, show

if TYPE_CHECKING:
    from dragoman.metrics.comparison import Comparison

Gold = Annotated[
    Path | None, typer.Option(metavar="FILE", help="The right word links: i-j is sure, i?j or ipj possible.")
]
OneBased = Annotated[bool, typer.Option("--one-based", help="The gold counts words from 1, not from 0.")]
Confidence = Annotated[bool, typer.Option("--confidence", help="Add 95% confidence intervals.")]
Paired = Annotated[bool, typer.Option("--paired", help="Test each file's difference from the first.")]
Sentences = Annotated[bool, typer.Option("--sentences", help="Score each line.")]
Signatures = Annotated[bool, typer.Option("--signatures", help="Add each metric's settings, for citing.")]
Html = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Write a report with the files side by side.")
]
SourceText = Annotated[
    Path | None, typer.Option(metavar="FILE", help="The source text, to show in the report.")
]


def score(
    hypotheses: Annotated[
        list[Path],
        typer.Argument(
            metavar="HYP...", help="Translations, one a line; or with --gold, word links or beads."
        ),
    ],
    references: Annotated[
        list[Path] | None,
        typer.Option("--ref", metavar="FILE", help="Reference translations; repeat for several."),
    ] = None,
    metrics: Annotated[
        list[str] | None,
        typer.Option(metavar="NAMES", help="Any of bleu, chrf, ter, wer and prf.", show_default="bleu,chrf"),
    ] = None,
    target: Annotated[
        str | None,
        typer.Option(
            "--to",
            metavar="LANGUAGE",
            help="Their language, which says how to find words.",
            show_default="from the reference's name",
        ),
    ] = None,
    confidence: Confidence = False,
    paired: Paired = False,
    sentences: Sentences = False,
    signatures: Signatures = False,
    html: Html = None,
    source: SourceText = None,
    gold: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="The right word links (i-j sure, i?j possible) or beads ([9, 10]:[9])."
        ),
    ] = None,
    one_based: OneBased = False,
    as_json: Json = False,
    threads: Threads = None,
) -> None:
    """Score translations against references, as sacreBLEU does, or alignments against a gold standard."""
    require_one_standard_input([*hypotheses, *(references or []), source, gold])
    extras = {"confidence": confidence, "paired": paired, "sentences": sentences, "signatures": signatures}
    if gold and not any([references, metrics, target, html, source, *extras.values()]):
        _print(_alignment_scores(hypotheses, gold, one_based), as_json)
        return
    if not references or gold or one_based:
        raise dragoman.DragomanError(
            "give --ref FILE [--metrics] [--to] for translations, or --gold FILE [--one-based] for word links"
        )
    if paired and len(hypotheses) < 2:
        raise dragoman.DragomanError("--paired needs two files or more; give the baseline first")
    if source and not html:
        raise dragoman.DragomanError("--source is shown only in the report; add --html FILE")
    if sentences and not as_json and (confidence or paired or signatures):
        raise dragoman.DragomanError("--sentences prints a table of its own; add --json to have the rest too")
    if html == STANDARD_OUTPUT and (as_json or sentences):
        raise dragoman.DragomanError(
            "the report and the scores cannot share standard output; name a file for --html"
        )
    comparison = _compare(hypotheses, references, listed(metrics), target, threads, html, source)
    if sentences and not as_json:
        from dragoman.views.scores import sentence_rows

        with writing(STANDARD_OUTPUT, []) as stream:
            stream.writelines(f"{row}\n".encode() for row in sentence_rows(comparison.sentence_scores()))
    elif html != STANDARD_OUTPUT:
        _print(comparison.as_dict(**extras), as_json)


def _print(by_file: dict[str, dict[str, Any]], as_json: bool) -> None:
    if as_json:
        print_json(by_file)
    else:
        from dragoman.views.scores import score_table

        show(score_table(by_file))


def _alignment_scores(files: list[Path], gold: Path, one_based: bool) -> dict[str, dict[str, float]]:
    from dragoman.formats.beads import are_beads, parse_beads
    from dragoman.formats.fields import KeptLines

    with reporting() as progress:
        wanted = KeptLines(gold)
        if are_beads(wanted):
            if one_based:
                raise dragoman.DragomanError("--one-based is for word links; beads count from 0", gold)
            beads = parse_beads("\n".join(wanted).splitlines(), wanted.name)
            return {str(file): dragoman.score_beads(file, beads) for file in files}
        return {
            str(file): dragoman.score_links(file, wanted, one_based=one_based, progress=progress)
            for file in files
        }


def _compare(
    hypotheses: list[Path],
    references: list[Path],
    metrics: list[str],
    target: str | None,
    threads: int | None,
    html: Path | None,
    source: Path | None,
) -> "Comparison":
    """Writes the report too, if one is asked for."""
    from dragoman.formats.lines import language_of, read_parallel

    inputs = [*references, *hypotheses, *filter(None, [source])]
    with writing(html, inputs) if html else nullcontext() as report, reporting() as progress:
        columns = read_parallel(inputs)
        source_lines = columns.pop() if source else None
        wanted, outputs = columns[: len(references)], columns[len(references) :]
        systems = dict(zip(numbered(map(str, hypotheses)), outputs, strict=True))
        language = target or language_of(references[0])
        comparison = dragoman.compare(systems, wanted, metrics, language, threads=threads, progress=progress)
        if report:
            with progress.stage("Marking differences"):
                report.write(dragoman.draw_comparison(comparison, source_lines).encode())
    return comparison
