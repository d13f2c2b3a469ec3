"""The `lexicon` command."""

from pathlib import Path
from typing import Annotated

import typer

import dragoman
from dragoman.cli.options import Json, Source, Target, Threads
from dragoman.cli.output import STANDARD_OUTPUT, Output, writing
from dragoman.cli.terminal import reporting


def lexicon(
    inputs: Annotated[
        list[Path], typer.Argument(metavar="MODEL|INPUT...", help="A model folder, or what `train` takes.")
    ],
    source: Source = None,
    target: Target = None,
    word: Annotated[
        list[str] | None,
        typer.Option(metavar="W", help="A word to look up; repeat for several.", show_default="all"),
    ] = None,
    terms: Annotated[
        bool, typer.Option("--terms", help="Propose terms of several words, the best first.")
    ] = False,
    top: Annotated[int, typer.Option(metavar="N", help="Translations for each word, at most.")] = 5,
    min_count: Annotated[
        int | None,
        typer.Option(
            metavar="N", help="Leave out what is linked less often.", show_default="3 with --terms, else 1"
        ),
    ] = None,
    examples: Annotated[
        int | None,
        typer.Option(
            metavar="N", help="Sentences for each translation.", show_default="2 with --word, else 0"
        ),
    ] = None,
    format: Annotated[
        str | None, typer.Option(metavar="table|tsv|csv|tbx", show_default="by the suffix of -o, else table")
    ] = None,
    as_json: Json = False,
    output: Output = STANDARD_OUTPUT,
    threads: Threads = None,
) -> None:
    """List each word's translations with counts and examples, or propose terms for a glossary."""
    from dragoman.views.dictionary import layout_of

    layout = layout_of("json" if as_json else format, output)
    with reporting(log_stages=False) as progress, writing(output, inputs) as stream:
        dictionary = dragoman.lexicon(
            inputs,
            source,
            target,
            words=word or (),
            terms=terms,
            top=top,
            min_count=min_count,
            examples=examples,
            threads=threads,
            progress=progress,
        )
        stream.write(layout(dictionary).encode(errors="backslashreplace"))
