"""The `combine` command."""

import json
import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import dragoman
from dragoman.cli.options import Threads, listed, numbered
from dragoman.cli.output import (
    STANDARD_OUTPUT,
    Output,
    explanation_format,
    protect,
    require_writable,
    writing,
)
from dragoman.cli.terminal import reporting
from dragoman.formats.files import encode_lines, read_lines

if TYPE_CHECKING:
    from dragoman.combination.combiner import Combiner


def combine(
    hypotheses: Annotated[
        list[Path],
        typer.Argument(metavar="HYP...", help="Each system's translations: lines, or n-best lists."),
    ],
    method: Annotated[
        str | None,
        typer.Option(
            metavar="network|mbr|select|rescore|single",
            help="How to combine.",
            show_default="the best on dev, or network",
        ),
    ] = None,
    dev_hypotheses: Annotated[
        list[Path] | None,
        typer.Option(
            "--dev-hyp", metavar="FILE", help="A system's translations of a dev set; repeat in HYP's order."
        ),
    ] = None,
    dev_references: Annotated[
        list[Path] | None,
        typer.Option("--dev-ref", metavar="FILE", help="The dev set's references; repeat for several."),
    ] = None,
    source: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="The source text, to check placeholders and numbers by."),
    ] = None,
    dev_source: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The dev set's source text.")
    ] = None,
    target: Annotated[
        str | None,
        typer.Option(
            "--to",
            metavar="LANGUAGE",
            help="The translations' language.",
            show_default="from the files' names",
        ),
    ] = None,
    weights: Annotated[
        str | None,
        typer.Option(
            metavar="2,1,1[,FEATURE=W]|FILE", help="The systems' and features' weights, or a saved file."
        ),
    ] = None,
    save: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Save the method and weights, for --weights.")
    ] = None,
    output: Output = STANDARD_OUTPUT,
    explain: Annotated[
        bool, typer.Option("--explain", help="Draw the votes: as text, or with -o NAME.svg or NAME.html.")
    ] = False,
    as_json: Annotated[
        bool, typer.Option("--json", help="A line of JSON for each line, with the votes.")
    ] = False,
    threads: Threads = None,
) -> None:
    """Combine several systems' translations into a better one, writing one line for each line read."""
    from dragoman.formats.lines import language_of, read_parallel
    from dragoman.formats.n_best import read_output

    dev_files = [*(dev_hypotheses or []), *(dev_references or []), dev_source]
    _require_one_way(hypotheses, dev_hypotheses, dev_references, dev_source, weights)
    saved = Path(weights) if weights and not _is_list(weights) else None
    inputs = [*hypotheses, *dev_files, source]
    if save:
        protect([*inputs, output], save)
        require_writable(save)
    with reporting(log_stages=False) as progress, writing(output, [*inputs, saved]) as stream:
        names = _names(hypotheses)
        systems = dict(zip(names, map(read_output, hypotheses), strict=True))
        needed = dev_references or save or method != "mbr"  # looking a language up takes as long as mbr does
        named = map(language_of, [*(dev_references or []), hypotheses[0]] if needed else [])
        language = target or next(filter(None, named), None)
        if dev_hypotheses and dev_references:
            combiner = dragoman.Combiner.tuned(
                dict(zip(names, map(read_output, dev_hypotheses), strict=True)),
                read_parallel(dev_references),
                source=read_lines(dev_source) if dev_source else None,
                method=method,
                target=language,
                threads=threads,
                progress=progress,
            )
            scores = ", ".join(f"{name} {score:.2f}" for name, score in combiner.recipe.dev_scores.items())
            progress.note(f"Dev BLEU: {scores}. Using {combiner.recipe.method}.")
        elif saved:
            combiner = dragoman.Combiner.load(saved, method=method)
        else:
            combiner = _untuned(names, method, weights, language)
        with progress.stage("Combining"):
            lines = read_lines(source) if source else None
            verdicts = combiner.verdicts(
                systems, source=lines, explain=explain or as_json, threads=threads, progress=progress
            )
            if as_json:
                from dragoman.formats.arrays import as_json as plain

                stream.writelines(
                    encode_lines(json.dumps(plain(v), ensure_ascii=False) + "\n") for v in verdicts
                )
            elif explain:
                stream.write(encode_lines(dragoman.draw_votes(verdicts, explanation_format(output))))
            else:
                stream.writelines(encode_lines(verdict.text + "\n") for verdict in verdicts)
        if save:
            combiner.save(save)


def _require_one_way(
    hypotheses: list[Path],
    dev: list[Path] | None,
    references: list[Path] | None,
    source: Path | None,
    weights: str | None,
) -> None:
    if not (dev or references or source):
        return
    if weights:
        raise dragoman.DragomanError("give a dev set to tune the weights on, or --weights, but not both")
    if not references or len(dev or ()) != len(hypotheses):
        raise dragoman.DragomanError(
            f"tuning needs --dev-ref, and {len(hypotheses)} --dev-hyp files, not {len(dev or ())}"
        )
    ours, theirs = _names(hypotheses), _names(dev or [])
    if ours != theirs and sorted(ours) == sorted(theirs):
        raise dragoman.DragomanError(
            f"the --dev-hyp files are in another order; give them as {', '.join(ours)}"
        )


def _names(files: list[Path]) -> list[str]:
    from dragoman.formats.inputs import distinct_names

    return numbered(map(distinct_names(files).__getitem__, files))


def _is_list(weights: str) -> bool:
    return not os.path.isfile(weights) and ("," in weights or "=" in weights or weights[0].isdigit())  # noqa: PTH113


def _untuned(names: list[str], method: str | None, weights: str | None, language: str | None) -> "Combiner":
    named = [item.rpartition("=") for item in listed([weights or ""])]
    try:
        standing = [float(value) for name, _, value in named if not name]
        features = {name.strip(): float(value) for name, _, value in named if name}
    except ValueError:
        raise dragoman.DragomanError(
            f"cannot read the weights {weights!r}; write them as 2,1,0.5,words=-1"
        ) from None
    by_name = {name: features.pop(name) for name in names if name in features and not standing}
    return dragoman.Combiner.untuned(
        names, method=method, weights=standing or by_name, features=features, target=language
    )
