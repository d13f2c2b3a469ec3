"""The `learn`, `forget` and `corrections` commands."""

from pathlib import Path
from typing import Annotated

import typer

import dragoman
from dragoman.cli.options import Json, ModelFolder, Source, Target
from dragoman.cli.terminal import print_json, reporting

_Text = Annotated[str | None, typer.Option("--text", metavar="TEXT", help="One source segment.")]
_Translation = Annotated[str | None, typer.Option("--translation", metavar="TEXT", help="Its translation.")]


def learn(
    model: ModelFolder,
    inputs: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[INPUT]...", help="Edited XLIFF, PO or TMX, or what else `train` takes."),
    ] = None,
    text: _Text = None,
    translation: _Translation = None,
    source: Source = None,
    target: Target = None,
    as_json: Json = False,
) -> None:
    """Learn corrections, which take effect at once."""
    single = text is not None and translation is not None
    if bool(inputs) == single or (inputs and (text or translation)):
        raise dragoman.DragomanError("give files, or one correction as --text and --translation")
    with reporting(log_stages=False) as progress:
        opened = dragoman.load(model)
        if inputs:
            learnt = opened.learn_from(inputs, source, target, progress=progress)
        else:
            learnt = opened.learn(text or "", translation or "", source, target, origin="the command line")
    if as_json:
        print_json([own._asdict() for own in learnt])
    numbers = (
        f" as number {learnt[0].number}" + f" to {learnt[-1].number}" * (len(learnt) > 1) if learnt else ""
    )
    typer.echo(f"Learnt {len(learnt):,} new correction(s){numbers}", err=True)


def forget(
    model: ModelFolder,
    inputs: Annotated[
        list[Path] | None, typer.Argument(metavar="[INPUT]...", help="Files of pairs to forget.")
    ] = None,
    text: _Text = None,
    translation: _Translation = None,
    number: Annotated[
        list[int] | None, typer.Option(metavar="N", help="A correction's number; repeat for several.")
    ] = None,
    last: Annotated[bool, typer.Option("--last", help="Undo the last `learn`.")] = False,
    everywhere: Annotated[
        bool, typer.Option("--everywhere", help="Also training segments, and what other files taught.")
    ] = False,
    source: Source = None,
    target: Target = None,
    as_json: Json = False,
) -> None:
    """Take out corrections, or with --everywhere, also segments that were trained on."""
    if sum(map(bool, (inputs, text, number, last))) != 1 or (translation and not text):
        raise dragoman.DragomanError(
            "give one of: files, --text (with or without --translation), --number or --last"
        )
    if (number or last) and (everywhere or source or target):
        raise dragoman.DragomanError("--number and --last take no --everywhere, --from or --to; leave it out")
    if translation is not None and not translation.strip():
        raise dragoman.DragomanError("--translation is empty; give the wording, or leave it out for any")
    with reporting(log_stages=False) as progress:
        opened = dragoman.load(model)
        if inputs:
            corrections, segments = opened.forget_from(
                inputs, source, target, everywhere=everywhere, progress=progress
            )
        elif text:
            corrections, segments = opened.forget(text, translation, source, target, everywhere=everywhere)
        else:
            corrections, segments = opened.undo(number), []
    if not corrections and not segments:
        raise dragoman.DragomanError(
            "there is no such correction or segment; `dragoman memory search` shows what there is"
            if everywhere
            else "there is no such correction; `dragoman corrections` lists them"
            + ", and --everywhere also takes out training segments and what other files taught"
            * bool(inputs or text)
        )
    if as_json:
        print_json(
            {
                "corrections": [own._asdict() for own in corrections],
                "segments": [own._asdict() for own in segments],
            }
        )
    later = "; the engines lose those at the next `train`" * bool(segments)
    typer.echo(
        f"Forgot {len(corrections):,} correction(s) and {len(segments):,} training segment(s){later}",
        err=True,
    )


def corrections(
    model: ModelFolder, source: Source = None, target: Target = None, as_json: Json = False
) -> None:
    """List the corrections: number, date, pair, source, translation and origin, between tabs."""
    from dragoman.views.text import visible

    found = dragoman.load(model).corrections(source, target)
    if as_json:
        print_json([own._asdict() for own in found])
        return
    for own in found:
        cells = (
            str(own.number),
            own.date,
            f"{own.source_language}-{own.target_language}",
            own.source,
            own.target,
            own.origin,
        )
        typer.echo("\t".join(map(visible, cells)).encode())
