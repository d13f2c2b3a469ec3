"""The `align` commands."""

import sys
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

import dragoman
from dragoman.align.words.names import ALIGNER_FILE, DEFAULT_HEURISTIC, HEURISTICS, POSTERIOR
from dragoman.cli.lm import numbers
from dragoman.cli.options import GlossaryFiles, Json, Source, Target, Threads
from dragoman.cli.output import (
    STANDARD_OUTPUT,
    Output,
    files_of,
    picture_format,
    protect,
    require_writable,
    writing,
)
from dragoman.cli.scoring import Gold, OneBased
from dragoman.cli.terminal import reporting

app = typer.Typer(help="Align sentences or words.", no_args_is_help=True, rich_markup_mode=None)
_HEURISTICS = ", ".join(HEURISTICS)


class _ListingMethods(TyperCommand):
    """Only a request for help pays for loading the methods."""

    def format_epilog(self, ctx: Any, formatter: Any) -> None:
        from dragoman.align.words.methods import DEFAULT_METHOD, METHODS

        self.epilog = f"Methods: {', '.join(METHODS)}. The default is {DEFAULT_METHOD}."
        super().format_epilog(ctx, formatter)


@app.command()
def sentences(
    a: Annotated[Path, typer.Argument(help="A document, in any format that `translate` takes.")],
    b: Annotated[Path, typer.Argument(help="Its translation, in the same format or another.")],
    lines: Annotated[bool, typer.Option("--lines", help="Each line is one sentence already.")] = False,
    source: Source = None,
    target: Target = None,
    format: Annotated[
        str | None,
        typer.Option(
            metavar="beads|tsv|tmx|html",
            help="What to write.",
            show_default="by the output's name, else beads",
        ),
    ] = None,
    output: Output = STANDARD_OUTPUT,
    model: Annotated[
        Path | None, typer.Option("--model", metavar="MODEL", help="Use this model's dictionary too.")
    ] = None,
    glossary: GlossaryFiles = None,
    embeddings: Annotated[
        str | None,
        typer.Option(
            metavar="NAME|FOLDER", help="Use sentence vectors too, such as sentence-transformers/LaBSE's."
        ),
    ] = None,
    as_json: Json = False,
    threads: Threads = None,
) -> None:
    """Find which sentences of two documents translate each other, with a confidence for each bead."""
    from dragoman.views.beads import format_for, summary, write_alignment

    if as_json and format:
        raise dragoman.DragomanError("--json is a format too; give it or --format, not both")
    format = format_for("json" if as_json else format, output)
    protect([a, b, *(glossary or ()), *(files_of(model) if model else ())], output)
    require_writable(output)
    with reporting(log_stages=False) as progress:
        alignment = dragoman.align_sentences(
            a,
            b,
            source,
            target,
            lines=lines,
            model=model,
            glossary=glossary,
            embeddings=embeddings,
            threads=threads,
            progress=progress,
        )
        write_alignment(alignment, format, output, progress)
        progress.note(summary(alignment))


@app.command(cls=_ListingMethods)
def words(
    source: Annotated[
        Path,
        typer.Argument(
            help="Tokenised sentences; or alone, lines of `source ||| target`. - is standard input."
        ),
    ],
    target: Annotated[Path | None, typer.Argument(help="Their translations, line by line.")] = None,
    method: Annotated[str | None, typer.Option(metavar="NAME", help="One of those listed below.")] = None,
    symmetrise: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help=f"How the two directions give one set of links: {POSTERIOR}, {_HEURISTICS}.",
            show_default=f"{POSTERIOR} for the default method, else {DEFAULT_HEURISTIC}",
        ),
    ] = None,
    passes: Annotated[
        list[str] | None,
        typer.Option(
            metavar="4,2", help="Training passes: one number for each of the method's models, or for all."
        ),
    ] = None,
    save: Annotated[Path | None, typer.Option(metavar="DIR", help="Keep the trained aligner here.")] = None,
    load: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Use a saved aligner; do not train.")
    ] = None,
    prior: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="A corpus or dictionary to learn from too: `a ||| b` or TSV."),
    ] = None,
    sample: Annotated[
        int | None, typer.Option(metavar="N", help="Train on N evenly spread pairs, to bound memory.")
    ] = None,
    scores: Annotated[
        bool, typer.Option("--scores", help="Add `||| the pair's score ||| each link's probability`.")
    ] = False,
    as_json: Annotated[
        bool, typer.Option("--json", help="A line of JSON for each pair, with scores.")
    ] = False,
    output: Output = STANDARD_OUTPUT,
    threads: Threads = None,
) -> None:
    """Link the words of sentence pairs: a line of i-j for each, source position first."""
    to_screen = output == STANDARD_OUTPUT and sys.stdout.isatty()
    inputs = [source, target, *(prior or []), *(folder / ALIGNER_FILE for folder in (load, save) if folder)]
    with reporting(log_stages=False) as progress, writing(output, inputs) as stream:
        parts = dragoman.stream_word_links(
            source,
            target,
            method=method,
            symmetrise=symmetrise,
            passes=numbers(passes, int, "--passes takes whole numbers, such as 4,2") or None,
            prior=prior or (),
            sample=sample,
            save=save,
            load=load,
            threads=threads,
            progress=progress,
        )
        # On a screen, links wait for the progress bar to go.
        stream.writelines(part.text(scores, as_json) for part in (list(parts) if to_screen else parts))


@app.command()
def symmetrise(
    forward: Annotated[Path, typer.Argument(help="Lines of i-j; - is standard input.")],
    backward: Annotated[Path, typer.Argument(help="The other direction's, also with the source first.")],
    method: Annotated[
        str | None, typer.Option(metavar="NAME", help=f"{_HEURISTICS}.", show_default=DEFAULT_HEURISTIC)
    ] = None,
    output: Output = STANDARD_OUTPUT,
    threads: Threads = None,
) -> None:
    """Combine the links of two directions, from any aligner."""
    with reporting(), writing(output, [forward, backward]) as stream:
        stream.write(dragoman.symmetrise_links(forward, backward, method, threads=threads).text())


@app.command()
def invert(
    links: Annotated[Path, typer.Argument(help="Lines of i-j; - is standard input.")] = Path("-"),
    output: Output = STANDARD_OUTPUT,
) -> None:
    """Swap source and target: j-i for each i-j."""
    with reporting(), writing(output, [links]) as stream:
        stream.write(dragoman.invert_links(links).text())


@app.command()
def show(
    files: Annotated[
        list[Path],
        typer.Argument(
            metavar="SOURCE [TARGET] LINKS", help="The text as for `align words`, then its links."
        ),
    ],
    gold: Gold = None,
    one_based: OneBased = False,
    lines: Annotated[
        str | None, typer.Option(metavar="3,5-8", help="Which pairs, from 1.", show_default="the first 20")
    ] = None,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help="NAME.svg, NAME.html or NAME.txt.")
    ] = STANDARD_OUTPUT,
) -> None:
    """Draw alignments, against a gold standard if one is given."""
    if len(files) not in (2, 3):
        raise dragoman.DragomanError("give SOURCE TARGET LINKS, or BITEXT LINKS")
    with reporting(log_stages=False) as progress, writing(output, [*files, gold]) as stream:
        picture = dragoman.draw_links(
            files[0],
            files[1] if len(files) == 3 else None,
            files[-1],
            gold=gold,
            one_based=one_based,
            lines=lines,
            format=picture_format(output),
            progress=progress,
        )
        stream.write(picture.encode())
