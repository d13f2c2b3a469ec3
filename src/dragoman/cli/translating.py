"""The `translate` command."""

import json
import sys
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import dragoman
from dragoman.cli.options import Avoid, Cluster, ModelFolder, RouteOption, Source, Target, Threads, listed
from dragoman.cli.output import STANDARD_OUTPUT, Output, explanation_format, files_of, writing
from dragoman.cli.terminal import reporting
from dragoman.formats.lines import read_parallel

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
    route: RouteOption = "auto",
    avoid: Avoid = None,
    pivot_texts: Annotated[
        int, typer.Option(metavar="N", help="How many translations a chain passes on.")
    ] = 1,
    engine: Annotated[
        str | None,
        typer.Option(
            metavar="phrase|ngram|word",
            help="The engine; several, as in phrase,ngram, vote.",
            show_default="phrase",
        ),
    ] = None,
    also: Annotated[
        list[str] | None,
        typer.Option(metavar="LANGUAGE=FILE", help="The same text in another language; repeat for several."),
    ] = None,
    method: Annotated[
        str | None,
        typer.Option(
            metavar="network|mbr|select|rescore|parallel|constrained|single",
            help="How engines or sources are joined.",
            show_default="the best on dev",
        ),
    ] = None,
    guess: Annotated[
        bool, typer.Option(help="Read unknown words as forms or compounds of known ones.")
    ] = True,
    n_best: Annotated[
        int | None,
        typer.Option(metavar="N", help="List up to N translations: line, score and text, between tabs."),
    ] = None,
    explain: Annotated[
        bool,
        typer.Option(
            "--explain",
            help="Show the phrases or votes behind each line; votes also with -o NAME.svg or .html.",
        ),
    ] = False,
    as_json: Annotated[
        bool, typer.Option("--json", help="A line of JSON for each line, with links and features.")
    ] = False,
    memory: Annotated[float, typer.Option(metavar="GB", help="How much the loaded engines may take.")] = 4.0,
    threads: Threads = None,
    cluster: Cluster = None,
) -> None:
    """Translate text, writing one line for each line read."""
    to_screen = output == STANDARD_OUTPUT and sys.stdout.isatty()
    layout = _as_json if as_json else _explained if explain else _ranked if n_best else _best
    others = _other_sources(also or [])
    with (
        reporting(log_stages=False, bars=not to_screen) as progress,
        writing(output, [file, *others.values(), *files_of(model)]) as stream,
    ):
        alternatives = partial(
            dragoman.load(model, memory=memory).alternatives,
            source=source,
            target=target,
            n_best=1 if n_best is None else n_best,
            explain=explain or as_json,
            route=route,
            avoid=listed(avoid),
            pivot_texts=pivot_texts,
            engine=engine,
            guess=guess,
            method=method,
            threads=threads,
            progress=progress,
        )
        alternatives([], also=dict.fromkeys(others, ()))  # a mistake shows before any input is typed
        lines, *same = read_parallel([file, *others.values()])
        results = alternatives(lines, also=dict(zip(others, same, strict=True)), cluster=cluster)
        with progress.stage("Translating"):
            if layout is _explained and (format := explanation_format(output)) != "text":
                stream.write(_picture([best for best, *_ in results], format).encode())
                return
            for number, (line, translations) in enumerate(zip(lines, results, strict=True), 1):
                stream.write(layout(number, line, translations).encode() + b"\n")


def _other_sources(settings: list[str]) -> dict[str, Path]:
    files = {language: Path(file) for language, _, file in (s.partition("=") for s in settings) if file}
    if len(files) < len(settings):
        raise dragoman.DragomanError(
            "--also takes a language and a file, such as es=notices.es, once for each language"
        )
    return files


def _picture(results: list["Translation"], format: str) -> str:
    if not any(best.voices for best in results):
        raise dragoman.DragomanError(
            "only a vote can be drawn, and this is one engine; write the explanation as text"
        )
    return dragoman.draw_votes(results, format)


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
