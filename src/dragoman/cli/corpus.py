"""The `corpus` commands."""

from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated

import typer

import dragoman
from dragoman.cli.options import Json, Threads, listed
from dragoman.cli.output import protect, require_one_standard_input
from dragoman.cli.terminal import print_json, reporting, show

app = typer.Typer(
    help="Measure, clean, split, select and convert training data.",
    no_args_is_help=True,
    rich_markup_mode=None,
)

_Inputs = Annotated[list[Path], typer.Argument(metavar="INPUT...", help="What `train` takes.")]
_Output = Annotated[
    Path,
    typer.Option(
        "--output",
        "-o",
        metavar="OUT",
        help="NAME.tmx, .xlf, .po, .tsv, .csv or .bitext, or NAME for NAME.de and NAME.en."
        " Add .gz or .xz to compress.",
    ),
]
_Pairs = Annotated[
    list[str] | None, typer.Option(metavar="de-en", help="The languages of files that do not name them.")
]
_HeldOut = Annotated[
    list[Path] | None,
    typer.Option(metavar="INPUT", help="Text to count unknown words in; repeat for each file."),
]
_Size = Annotated[int | None, typer.Option(metavar="N", help="Its units.", show_default="5%, at most 1,000")]


@app.command()
def stats(
    inputs: _Inputs, dev: _HeldOut = None, test: _HeldOut = None, pairs: _Pairs = None, as_json: Json = False
) -> None:
    """Count each language's segments, words and vocabulary, and the unknown words of dev and test sets."""
    from dragoman.views.corpus import statistics_table

    require_one_standard_input([*inputs, *(dev or ()), *(test or ())])
    with reporting(log_stages=False) as progress:
        figures = dragoman.corpus_stats(
            inputs, dev=dev or (), test=test or (), pairs=listed(pairs), progress=progress
        )
    if as_json:
        print_json(figures)
    else:
        show(statistics_table(figures))


@app.command()
def clean(
    inputs: _Inputs, output: _Output, pairs: _Pairs = None, as_json: Json = False, threads: Threads = None
) -> None:
    """Remove duplicates and bad pairs. The rejects go to NAME-rejects.tsv, each with its reason."""
    protect(inputs, output)
    with reporting() as progress:
        result = dragoman.clean_corpus(
            inputs, output, pairs=listed(pairs), threads=threads, progress=progress
        )
    figures = {
        "read": result.read,
        "kept": len(result.kept),
        "rejected": dict(Counter(reject.reason for reject in result.rejects if reject.whole).most_common()),
        "kept_in_part": dict(
            Counter(reject.reason for reject in result.rejects if not reject.whole).most_common()
        ),
    }
    _report(figures, result.files, as_json)


@app.command()
def split(
    inputs: _Inputs,
    folder: Annotated[
        Path, typer.Option("--output", "-o", metavar="FOLDER", help="Where train, dev and test go.")
    ],
    dev: _Size = None,
    test: _Size = None,
    format: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="lines, tmx, xliff, xliff2, po, tsv, csv or bitext. Add .gz or .xz to compress.",
            show_default="lines, or tmx if lines would lose something",
        ),
    ] = None,
    pairs: _Pairs = None,
    as_json: Json = False,
) -> None:
    """Split into training, dev and test sets by a stable hash, keeping near-duplicates together."""
    with reporting() as progress:
        result = dragoman.split_corpus(
            inputs, folder, dev=dev, test=test, format=format, pairs=listed(pairs), progress=progress
        )
    _report({name: len(units) for name, units in result.parts.items()}, result.files, as_json)


@app.command()
def select(
    pool: Annotated[
        list[Path], typer.Argument(metavar="POOL...", help="What `train` takes, or text in one language.")
    ],
    like: Annotated[
        list[Path], typer.Option(metavar="SAMPLE", help="The kind of text wanted; repeat for each file.")
    ],
    output: _Output,
    top: Annotated[
        int | None,
        typer.Option(metavar="N", help="How many units to take.", show_default="those that score above 0"),
    ] = None,
    pairs: _Pairs = None,
    as_json: Json = False,
    threads: Threads = None,
) -> None:
    """Take the units that are most like a sample, the best first. Their scores go to NAME-scores.tsv."""
    protect([*pool, *like], output)
    with reporting() as progress:
        result = dragoman.select_corpus(
            pool, like, output, top=top, pairs=listed(pairs), threads=threads, progress=progress
        )
    _report({"read": result.read, "selected": len(result.units)}, result.files, as_json)


@app.command()
def convert(
    inputs: _Inputs,
    output: _Output,
    format: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="xliff2 writes XLIFF 2.0, not 1.2.", show_default="by the name of OUT"
        ),
    ] = None,
    pairs: Annotated[
        list[str] | None,
        typer.Option(
            metavar="de-en", help="The languages to write, and those of files that do not name them."
        ),
    ] = None,
    unmark: Annotated[
        bool, typer.Option("--unmark", help="Write machine output even to a format that cannot mark it.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Write translations in another format, and say what it cannot hold."""
    protect(inputs, output)
    with reporting(log_stages=False) as progress:
        result = dragoman.convert_corpus(
            inputs, output, format=format, pairs=listed(pairs), unmark=unmark, progress=progress
        )
    _report({"read": result.read, "written": result.written}, result.files, as_json)


def _report(figures: Mapping[str, object], files: list[Path], as_json: bool) -> None:
    if as_json:
        print_json({**figures, "files": list(map(str, files))})
        return
    for name, figure in figures.items():
        for detail, count in figure.items() if isinstance(figure, dict) else [("", figure)]:
            typer.echo(f"{count:>11,}  {name.replace('_', ' ')}{': ' * bool(detail)}{detail}")
    typer.echo(f"Wrote {', '.join(map(str, files))}", err=True)
