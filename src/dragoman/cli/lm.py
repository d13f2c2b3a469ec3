"""The `lm` commands."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, TypeVar

import typer

import dragoman
from dragoman.cli.options import Threads, listed
from dragoman.cli.output import protect, require_one_standard_input, require_writable
from dragoman.cli.terminal import reporting
from dragoman.formats.files import write_atomically

Number = TypeVar("Number", int, float)
Lm = Annotated[Path, typer.Argument(metavar="LM", help="A binary or ARPA model.", show_default=False)]
Text = Annotated[
    Path, typer.Argument(metavar="TEXT", help="Tokenised text, one sentence a line; - is standard input.")
]
NewLm = Annotated[
    Path, typer.Option("--output", "-o", metavar="LM", help="The model to write; - is standard output.")
]
Format = Annotated[
    str | None,
    typer.Option(metavar="arpa|binary", show_default="arpa for .arpa, .arpa.gz, .arpa.xz and -; else binary"),
]

app = typer.Typer(help="Train and use n-gram language models.", no_args_is_help=True, rich_markup_mode=None)


@app.command()
def train(
    output: NewLm,
    text: Text = Path("-"),
    order: Annotated[int, typer.Option(metavar="N", help="The longest n-gram.")] = 5,
    prune: Annotated[
        list[str] | None,
        typer.Option(
            metavar="0,0,1", help="From the unigrams up, the highest count to drop; the last repeats."
        ),
    ] = None,
    vocabulary: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Keep only n-grams of the words in this file.")
    ] = None,
    vocabulary_size: Annotated[
        int | None, typer.Option(metavar="N", help="Keep only n-grams of the N most frequent words.")
    ] = None,
    symbols: Annotated[
        str,
        typer.Option(
            metavar="keep|unk|skip",
            help="For <s>, </s> and <unk> in the text: keep them as words, "
            "take <unk> as the unknown word and skip the others, or skip all three.",
        ),
    ] = "keep",
    format: Format = None,
    threads: Threads = None,
) -> None:
    """Estimate a modified Kneser-Ney model."""
    if str(output).isdecimal():  # lmplz's -o is the order
        raise dragoman.DragomanError(f"-o names the model to write; give --order {output} -o NAME")
    format = _check_output(output, format, text, vocabulary)
    with reporting() as progress:
        model = dragoman.train_lm(
            text,
            order,
            prune=numbers(prune, int, "--prune takes whole numbers, such as 0,0,1"),
            vocabulary=vocabulary,
            vocabulary_size=vocabulary_size,
            symbols=symbols,
            for_arpa=format == "arpa",
            threads=threads,
            progress=progress,
        )
        model.save(output, format, threads=threads, progress=progress)


@app.command()
def score(
    lm: Lm,
    text: Text = Path("-"),
    level: Annotated[
        list[str] | None,
        typer.Option(metavar="word,sentence,summary", help="What to print.", show_default="all"),
    ] = None,
    no_markers: Annotated[
        bool, typer.Option("--no-markers", help="Add no <s> and </s>; the text may hold its own.")
    ] = False,
    as_json: Annotated[
        bool, typer.Option("--json", help="A line of JSON for each sentence, and one for the summary.")
    ] = False,
    threads: Threads = None,
) -> None:
    """Print log10 probabilities and perplexity, in the layout of KenLM's query."""
    require_one_standard_input([lm, text])
    with reporting(log_stages=False, bars=not sys.stdout.isatty()) as progress:
        model = dragoman.load_lm(lm, progress=progress)
        pieces = model.report(
            text, listed(level), as_json=as_json, markers=not no_markers, threads=threads, progress=progress
        )
        with progress.stage("Scoring"), write_atomically("-") as stream:
            stream.writelines(pieces)


@app.command()
def convert(lm: Lm, output: NewLm, format: Format = None, threads: Threads = None) -> None:
    """Convert between ARPA and binary."""
    _check_output(output, format, lm)
    with reporting() as progress:
        dragoman.load_lm(lm, progress=progress).save(output, format, threads=threads, progress=progress)


@app.command()
def interpolate(
    lms: Annotated[list[Path], typer.Argument(metavar="LM...", help="Binary or ARPA models.")],
    output: NewLm,
    weights: Annotated[
        list[str] | None, typer.Option(metavar="0.7,0.3", help="One for each model.", show_default="equal")
    ] = None,
    dev: Annotated[
        Path | None, typer.Option(metavar="TEXT", help="Choose the weights that suit this text best.")
    ] = None,
    format: Format = None,
    threads: Threads = None,
) -> None:
    """Mix several models into one."""
    if weights and dev:
        raise dragoman.DragomanError("--dev chooses the weights; give it or --weights, not both")
    _check_output(output, format, dev, *lms)
    shares = numbers(weights, float, "--weights takes numbers, such as 0.7,0.3") or None
    with reporting() as progress:
        models = [dragoman.load_lm(lm, progress=progress) for lm in lms]
        if dev:
            shares = dragoman.fit_lm_weights(models, dev)
            progress.note(f"Weights: {','.join(f'{share:.6g}' for share in shares)}")
        mixture = dragoman.interpolate_lms(models, shares, threads=threads, progress=progress)
        mixture.save(output, format, threads=threads, progress=progress)


def numbers(values: list[str] | None, kind: Callable[[str], Number], complaint: str) -> list[Number]:
    try:
        return [kind(number) for value in listed(values) for number in value.split()]
    except ValueError:
        raise dragoman.DragomanError(complaint) from None


def _check_output(output: Path, format: str | None, *inputs: Path | None) -> str:
    """Before the work, not after it. Returns the format."""
    from dragoman.lm.model import format_for

    format = format_for(output, format)
    protect(inputs, output)
    require_writable(output)
    return format
