"""The `translate` command."""

import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import dragoman
from dragoman.cli.options import ModelFolder, Source, Target, Threads
from dragoman.cli.output import STANDARD_OUTPUT, Output, writing
from dragoman.cli.terminal import reporting
from dragoman.formats.files import read_lines

if TYPE_CHECKING:
    from dragoman.engines.base import Translation


def translate(
    model: ModelFolder,
    file: Annotated[Path, typer.Argument(help="Text with one segment a line; - is standard input.")] = Path(
        "-"
    ),
    source: Source = None,
    target: Target = None,
    output: Output = STANDARD_OUTPUT,
    engine: Annotated[
        str | None, typer.Option(metavar="phrase|ngram|word", help="The engine.", show_default="phrase")
    ] = None,
    guess: Annotated[
        bool, typer.Option(help="Read unknown words as forms or compounds of known ones.")
    ] = True,
    n_best: Annotated[
        int | None,
        typer.Option(metavar="N", help="List up to N translations: line, score and text, between tabs."),
    ] = None,
    explain: Annotated[
        bool, typer.Option("--explain", help="Show the phrases chosen and their scores.")
    ] = False,
    as_json: Annotated[
        bool, typer.Option("--json", help="A line of JSON for each line, with links and features.")
    ] = False,
    threads: Threads = None,
) -> None:
    """Translate text, writing one line for each line read."""
    to_screen = output == STANDARD_OUTPUT and sys.stdout.isatty()
    layout = _as_json if as_json else _explained if explain else _ranked if n_best else _best
    with (
        reporting(log_stages=False, bars=not to_screen) as progress,
        writing(output, [file, *model.glob("model.json"), *model.glob("stages/*")]) as stream,
    ):
        loaded = dragoman.load(model)
        loaded.engine(source, target, engine, guess)  # a mistake shows before any input is typed
        lines = read_lines(file)
        results = loaded.alternatives(
            lines,
            source,
            target,
            n_best=1 if n_best is None else n_best,
            explain=explain or as_json,
            engine=engine,
            guess=guess,
            threads=threads,
            progress=progress,
        )
        with progress.stage("Translating"):
            for number, (line, translations) in enumerate(zip(lines, results, strict=True), 1):
                stream.write(layout(number, line, translations).encode() + b"\n")


def _best(number: int, line: str, translations: list["Translation"]) -> str:
    return translations[0].text


def _ranked(number: int, line: str, translations: list["Translation"]) -> str:
    return "\n".join(f"{number}\t{translation.score:.3f}\t{translation.text}" for translation in translations)


def _explained(number: int, line: str, translations: list["Translation"]) -> str:
    from dragoman.views.explanation import explanation

    return "\n".join(explanation(line, translation) for translation in translations)


def _as_json(number: int, line: str, translations: list["Translation"]) -> str:
    from dragoman.formats.arrays import as_json

    return json.dumps({"source": line, "translations": as_json(translations)}, ensure_ascii=False)
