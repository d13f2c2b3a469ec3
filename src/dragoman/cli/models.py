"""Commands that make and describe models."""

from pathlib import Path
from typing import Annotated, Any

import typer

import dragoman
from dragoman.cli.options import (
    Avoid,
    Cluster,
    GlossaryFiles,
    Json,
    ModelFolder,
    NewModel,
    RouteOption,
    Source,
    Target,
    Threads,
    listed,
)
from dragoman.cli.output import files_of, writing
from dragoman.cli.terminal import print_json, reporting, show


def train(
    inputs: Annotated[
        list[Path],
        typer.Argument(
            metavar="INPUT...",
            help="TMX, XLIFF, PO, tables, parallel files such as train.de train.en, or folders of "
            "those or of translated documents.",
        ),
    ],
    output: NewModel,
    pairs: Annotated[
        list[str] | None,
        typer.Option(
            metavar="de-en,en-fr|all",
            help="The pairs to train an engine for.",
            show_default="a matrix of all",
        ),
    ] = None,
    pivots: Annotated[
        list[str] | None,
        typer.Option(metavar="en,es", help="The languages to pivot through.", show_default="from the data"),
    ] = None,
    avoid: Avoid = None,
    bridge: Annotated[
        list[str] | None,
        typer.Option(
            metavar="table|data:fr,en,de", help="Make one fr-de engine from the tables or data through en."
        ),
    ] = None,
    dev: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="INPUT",
            help="Translations to tune on; repeat for each file.",
            show_default="cut from the input",
        ),
    ] = None,
    mono: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="More text in a target language, such as news.en."),
    ] = None,
    glossary: GlossaryFiles = None,
    effort: Annotated[
        str, typer.Option(metavar="fast|default|high", help="How much time to spend on better translations.")
    ] = "default",
    word_characters: Annotated[
        list[str] | None,
        typer.Option(
            metavar="LANGUAGE=CHARACTERS", help="Further characters that join two letters into one word."
        ),
    ] = None,
    threads: Threads = None,
    cluster: Cluster = None,
) -> None:
    """Train a model from translations. Run it again to resume, or to retrain what changed."""
    settings = [setting.partition("=") for setting in word_characters or []]
    if not all(characters for _, _, characters in settings):
        raise dragoman.DragomanError("--word-characters takes a language and its characters, such as sv=:")
    with reporting() as progress:
        model = dragoman.train(
            inputs,
            output,
            pairs=listed(pairs),
            pivots=listed(pivots),
            avoid=listed(avoid),
            bridges=bridge,
            dev=dev or (),
            mono=mono or (),
            glossary=glossary,
            effort=effort,
            word_characters={language: characters for language, _, characters in settings},
            threads=threads,
            cluster=cluster,
            progress=progress,
        )
        facts = model.info()
        for pair in facts["pairs"]:
            scores = f", dev BLEU {pair['dev_scores']['bleu']:.1f}" if pair["dev_scores"] else ""
            progress.note(
                f"Trained {pair['source']}-{pair['target']} on {pair['segments']:,} segments{scores}"
            )
        _note_routes(facts, progress)


def tune(
    model: ModelFolder,
    pairs: Annotated[
        list[str] | None, typer.Option(metavar="de-en,en-fr", help="The pairs to tune.", show_default="all")
    ] = None,
    route: RouteOption = "auto",
    method: Annotated[
        str | None,
        typer.Option(
            metavar="network|mbr|select|rescore", help="How the engines vote.", show_default="network"
        ),
    ] = None,
    also: Annotated[
        list[str] | None, typer.Option(metavar="de,cs", help="Tune for reading these source languages too.")
    ] = None,
    dev: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="INPUT", help="Translations to tune on; repeat for each file.", show_default="the model's"
        ),
    ] = None,
    threads: Threads = None,
    cluster: Cluster = None,
) -> None:
    """Choose and tune the pairs' routes on the dev set, or tune the weights of a given route."""
    with reporting() as progress:
        dragoman.tune_routes(
            model,
            pairs=listed(pairs),
            route=route,
            method=method,
            also=listed(also),
            dev=dev,
            threads=threads,
            cluster=cluster,
            progress=progress,
        )


def _note_routes(facts: dict[str, Any], progress: dragoman.Progress) -> None:
    for route in facts["routes"]:
        if route["weights"] == "tuned":
            progress.note("Route {source}-{target}: {route}, dev BLEU {dev_bleu:.1f}".format(**route))
    untuned = [r for r in facts["routes"] if r["weights"] != "tuned" and r["available"] != "direct"]
    if untuned and any(route["weights"] == "tuned" for route in facts["routes"]):
        progress.note(
            f"{len(untuned)} more pair(s) have pivots; `dragoman tune` chooses and tunes their routes"
        )


def info(
    model: ModelFolder,
    html: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write the matrix as a heat map.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Show a model's languages, engines, routes and dev scores."""
    facts = dragoman.load(model).info()
    if html:
        with writing(html, files_of(model)) as stream:
            stream.write(dragoman.draw_matrix(facts).encode())
    if as_json:
        print_json(facts)
    else:
        from dragoman.views.summary import summary

        show(summary(facts))


def import_moses(
    ini: Annotated[Path, typer.Argument(metavar="INI", help="A moses.ini whose tables are text.")],
    source: Annotated[str, typer.Option("--from", metavar="LANGUAGE", help="The model's source language.")],
    target: Annotated[str, typer.Option("--to", metavar="LANGUAGE", help="Its target language.")],
    output: NewModel,
) -> None:
    """Import a phrase-based Moses model. It then takes and gives tokenised text, as Moses does."""
    with reporting() as progress:
        dragoman.import_moses(ini, output, source=source, target=target, progress=progress)


def export(
    model: ModelFolder,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FOLDER", help="The folder to write.")],
    source: Source = None,
    target: Target = None,
) -> None:
    """Write one pair for Moses: phrase table, reordering table, ARPA model and moses.ini."""
    with reporting() as progress:
        dragoman.export_moses(model, output, source=source, target=target, progress=progress)
