"""Commands that make and describe models."""

from pathlib import Path
from typing import Annotated

import typer

import dragoman
from dragoman.cli.options import Json, ModelFolder, NewModel, Source, Target, Threads, listed
from dragoman.cli.terminal import print_json, reporting, show


def train(
    inputs: Annotated[
        list[Path],
        typer.Argument(
            metavar="INPUT...",
            help="TMX, TSV, CSV or `a ||| b` files, parallel files such as train.de train.en, or folders.",
        ),
    ],
    output: NewModel,
    pairs: Annotated[
        list[str] | None, typer.Option(metavar="de-en,en-fr", help="The pairs to train.", show_default="all")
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
            dev=dev or (),
            mono=mono or (),
            effort=effort,
            word_characters={language: characters for language, _, characters in settings},
            threads=threads,
            progress=progress,
        )
        for pair in model.info()["pairs"]:
            scores = f", dev BLEU {pair['dev_scores']['bleu']:.1f}" if pair["dev_scores"] else ""
            progress.note(
                f"Trained {pair['source']}-{pair['target']} on {pair['segments']:,} segments{scores}"
            )


def info(model: ModelFolder, as_json: Json = False) -> None:
    """Show a model's languages, engines and dev scores."""
    facts = dragoman.load(model).info()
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
