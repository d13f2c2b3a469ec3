"""The `memory` commands."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import dragoman
from dragoman.cli.options import Json, ModelFolder, Source, Target
from dragoman.cli.terminal import print_json, reporting, show

if TYPE_CHECKING:
    from rich.text import Text

app = typer.Typer(
    help="Search, count against and export the translation memory.",
    no_args_is_help=True,
    rich_markup_mode=None,
)

_Most = Annotated[int, typer.Option(metavar="N", help="How many to show at most.")]


@app.command()
def search(
    model: ModelFolder,
    text: Annotated[str, typer.Argument(metavar="TEXT", help="A source segment.")],
    source: Source = None,
    target: Target = None,
    least: Annotated[int, typer.Option(metavar="PERCENT", help="The lowest similarity to show.")] = 70,
    most: _Most = 5,
    key: Annotated[str, typer.Option(metavar="ID", help="The segment's id, for a match in context.")] = "",
    before: Annotated[str, typer.Option(metavar="TEXT", help="The segment before it, likewise.")] = "",
    as_json: Json = False,
) -> None:
    """Show the stored segments that are most like a text, with the differences marked."""
    from dragoman.views.matches import matches_json, matches_text

    with reporting(log_stages=False):
        found = dragoman.load(model).search(
            text, source, target, least=least, most=most, context=dragoman.Context(key, before)
        )
    if as_json:
        print_json(matches_json(found))
    else:
        _show(matches_text(text, found), f"No match of {least}% or more")


@app.command()
def concordance(
    model: ModelFolder,
    words: Annotated[list[str], typer.Argument(metavar="WORDS...", help="A word or a phrase, in any case.")],
    source: Source = None,
    target: Target = None,
    in_target: Annotated[bool, typer.Option("--in-target", help="Look in the translations.")] = False,
    most: _Most = 20,
    as_json: Json = False,
) -> None:
    """Show the stored segments that have a word or phrase, with its counterpart marked."""
    from dragoman.views.matches import citations_json, citations_text

    with reporting(log_stages=False):
        found = dragoman.load(model).concordance(
            " ".join(words), source, target, in_target=in_target, most=most
        )
    if as_json:
        print_json(citations_json(found))
    else:
        _show(
            citations_text(found),
            "No translation has these words"
            if in_target
            else "No source has these words; --in-target looks in the translations",
        )


@app.command()
def analyse(
    model: ModelFolder,
    file: Annotated[Path, typer.Argument(help="What `translate` takes; - is standard input.")],
    source: Source = None,
    target: Target = None,
    retarget: Annotated[
        bool, typer.Option("--retarget", help="Count what is translated into another language too.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Count the words of a document or folder by how well the memory matches them."""
    from dragoman.views.matches import analysis_json, analysis_table
    from dragoman.views.text import visible

    with reporting(log_stages=False) as progress:
        analysis = dragoman.load(model).analyse(file, source, target, retarget=retarget, progress=progress)
    if as_json:
        print_json(analysis_json(analysis))
    else:
        show(analysis_table(analysis))
    if kept := sum(own.kept for own in analysis.files):
        typer.echo(f"Not counted: {kept:,} passage(s) that have a translation already", err=True)
    if errors := [own.error for own in analysis.files if own.error]:
        typer.echo("\n".join(map(visible, errors)), err=True)
        raise dragoman.DragomanError(f"{len(errors):,} of {len(analysis.files):,} files could not be counted")


@app.command()
def export(
    model: ModelFolder,
    output: Annotated[
        Path,
        typer.Option("--output", "-o", metavar="OUT", help="NAME.tmx, or what else `corpus convert` writes."),
    ],
    source: Source = None,
    target: Target = None,
) -> None:
    """Write a pair's training segments and corrections, without what is forgotten or superseded."""
    with reporting(log_stages=False) as progress:
        count = dragoman.load(model).export_memory(output, source, target, progress=progress)
    typer.echo(f"Wrote {count:,} segment(s)", err=True)


def _show(view: "Text", otherwise: str) -> None:
    if view:
        show(view)
    else:
        typer.echo(otherwise, err=True)
