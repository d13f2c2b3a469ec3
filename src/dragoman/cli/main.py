"""The `dragoman` command."""

import gc
import os
import sys
from typing import Annotated

import typer

from dragoman.cli import (
    aligning,
    combining,
    corpus,
    engines,
    learning,
    lexicon,
    lm,
    memory,
    models,
    scoring,
    serving,
    translating,
)
from dragoman.errors import DragomanError

app = typer.Typer(
    help="Machine translation from your own translations: on a CPU, offline.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command()(models.train)
app.command()(translating.translate)
app.command()(models.tune)
app.command()(models.info)
app.add_typer(engines.app, name="engine")
app.add_typer(memory.app, name="memory")
app.command()(serving.serve)
app.command()(serving.key)
app.command()(learning.learn)
app.command()(learning.forget)
app.command()(learning.corrections)
app.command()(combining.combine)
app.command()(scoring.score)
importers = typer.Typer(
    help="Make a model from another toolkit's.", no_args_is_help=True, rich_markup_mode=None
)
importers.command("moses")(models.import_moses)
app.add_typer(importers, name="import")
app.command()(models.export)
app.add_typer(aligning.app, name="align")
app.add_typer(corpus.app, name="corpus")
app.command()(lexicon.lexicon)
app.add_typer(lm.app, name="lm")


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        typer.echo(f"dragoman {version('dragoman')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    pass


def main() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the threads are our own, and starting its takes time
    gc.set_threshold(200_000)  # imports and corpora make many objects and few cycles
    try:
        app(prog_name="dragoman")
    except DragomanError as error:
        typer.echo(f"dragoman: {error}", err=True)
        sys.exit(2)
    except OSError as error:  # such as a full disk under standard output
        typer.echo(f"dragoman: {error}", err=True)
        os._exit(1)  # a normal exit would try the failed write again
    finally:
        gc.freeze()  # spares the last collection, of everything that Numba loaded
