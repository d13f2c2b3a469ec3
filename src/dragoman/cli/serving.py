"""The `serve` and `key` commands."""

import logging
from pathlib import Path
from typing import Annotated

import typer

import dragoman
from dragoman.cli.options import ModelFolder, Threads, listed
from dragoman.cli.terminal import reporting
from dragoman.service.settings import Limits

_USUAL = Limits()


def serve(
    model: ModelFolder,
    port: Annotated[int, typer.Option(metavar="N", min=0, max=65535, help="0 takes any free one.")] = 5000,
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="Any but loopback needs --keys.")
    ] = "127.0.0.1",
    keys: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="API keys from `dragoman key`. Every request then needs one."),
    ] = None,
    data: Annotated[
        Path | None,
        typer.Option(
            metavar="FOLDER", help="Where uploads and edits are kept.", show_default="MODEL/workbench"
        ),
    ] = None,
    allow_origin: Annotated[
        list[str] | None, typer.Option(metavar="URL", help="Another site whose pages may call it.")
    ] = None,
    root_path: Annotated[
        str, typer.Option(metavar="/PATH", help="The path under which a proxy serves it.")
    ] = "",
    max_characters: Annotated[
        int, typer.Option(metavar="N", min=1, help="In one request.")
    ] = _USUAL.characters,
    max_upload: Annotated[int, typer.Option(metavar="MB", min=1, help="Of one file.")] = _USUAL.upload_bytes
    >> 20,
    rate_limit: Annotated[
        int, typer.Option(metavar="N", min=1, help="Requests a minute, for each key.")
    ] = _USUAL.requests_a_minute,
    memory: Annotated[float, typer.Option(metavar="GB", help="How much the loaded engines may take.")] = 4.0,
    threads: Threads = None,
) -> None:
    """Serve a model over HTTP, with a web workbench for translators."""
    logging.basicConfig(format="%(message)s")
    logging.getLogger("dragoman").setLevel(logging.INFO)
    with reporting(log_stages=False) as progress:
        dragoman.serve(
            model,
            host=host,
            port=port,
            keys=keys,
            data=data,
            origins=listed(allow_origin),
            root_path=root_path,
            limits=Limits(
                characters=max_characters, upload_bytes=max_upload << 20, requests_a_minute=rate_limit
            ),
            memory=memory,
            threads=threads,
            progress=progress,
        )


def key(
    file: Annotated[Path, typer.Argument(help="The file of keys, for `serve --keys`.")],
    name: Annotated[str, typer.Argument(help="Whose key it is. An earlier key of that name stops working.")],
    can: Annotated[
        list[str] | None, typer.Option(metavar="memory,correct", help="What it may do besides translating.")
    ] = None,
) -> None:
    """Make an API key and print it. The file keeps only its hash."""
    typer.echo(dragoman.add_key(file, name, list(dict.fromkeys(["translate", *listed(can)]))))
