"""Commands for a model's outside engines."""

from pathlib import Path
from typing import Annotated

import typer

import dragoman
from dragoman.cli.options import Json, ModelFolder, Threads, listed
from dragoman.cli.terminal import print_json, reporting, show

app = typer.Typer(
    help="Use neural models, servers and Apertium with a model.", no_args_is_help=True, rich_markup_mode=None
)
Name = Annotated[str, typer.Argument(metavar="NAME", help="Its name in routes.", show_default=False)]


@app.command()
def add(
    model: ModelFolder,
    name: Name,
    ctranslate2: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="A converted T5, OPUS-MT, NLLB or M2M-100 model.")
    ] = None,
    libretranslate: Annotated[
        str | None, typer.Option(metavar="URL", help="A LibreTranslate server.")
    ] = None,
    chat: Annotated[
        str | None,
        typer.Option(metavar="URL", help="An OpenAI-style server, such as http://localhost:8080/v1."),
    ] = None,
    chat_model: Annotated[str | None, typer.Option(metavar="NAME", help="The model on that server.")] = None,
    apertium: Annotated[
        str | None, typer.Option(metavar="eng-spa", help="An installed Apertium pair.")
    ] = None,
    pairs: Annotated[
        list[str] | None, typer.Option(metavar="en-de,de-en", help="The pairs that it translates.")
    ] = None,
    key_env: Annotated[
        str | None, typer.Option(metavar="VARIABLE", help="The environment variable with the server's key.")
    ] = None,
    auto: Annotated[
        bool, typer.Option("--auto", help="Let the default route use it, and so send text to a server.")
    ] = False,
    timeout: Annotated[float, typer.Option(metavar="SECONDS", help="How long to wait for an answer.")] = 60,
    tune: Annotated[
        bool, typer.Option(help="Try it on the dev set, if the default route may use it.")
    ] = True,
    threads: Threads = None,
) -> None:
    """Check an outside engine and add it, as a route, a pivot leg and a voter."""
    with reporting() as progress:
        dragoman.add_engine(
            model,
            name,
            ctranslate2=ctranslate2,
            libretranslate=libretranslate,
            chat=chat,
            chat_model=chat_model,
            apertium=apertium,
            pairs=listed(pairs),
            key_env=key_env,
            auto=auto,
            timeout=timeout,
            tune=tune,
            threads=threads,
            progress=progress,
        )


@app.command("list")
def list_engines(model: ModelFolder, as_json: Json = False) -> None:
    """Show a model's outside engines, and where the default route uses them."""
    from dragoman.views.matrix import outside_table

    engines = dragoman.list_engines(model)
    if as_json:
        print_json(engines)
    else:
        show(outside_table(engines) if engines else "No outside engines; `dragoman engine add` adds one.")


@app.command()
def remove(model: ModelFolder, name: Name) -> None:
    """Remove an outside engine."""
    with reporting() as progress:
        dragoman.remove_engine(model, name, progress=progress)
        progress.note(f"Removed {name}")
