"""The `translate` command."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import dragoman
from dragoman.cli import lines
from dragoman.cli.options import (
    Avoid,
    Cluster,
    GlossaryFiles,
    ModelFolder,
    RouteOption,
    Source,
    Target,
    Threads,
    listed,
)
from dragoman.cli.output import STANDARD_OUTPUT, files_of, protect, require_writable
from dragoman.cli.terminal import print_json, reporting
from dragoman.formats.documents.opening import is_document, is_text, require_translatable, suffix_of

if TYPE_CHECKING:
    from dragoman.model.report import Report


def translate(
    model: ModelFolder,
    file: Annotated[
        Path,
        typer.Argument(
            help="A document, a folder of them, or text with one segment a line; - is standard input."
        ),
    ] = Path("-"),
    source: Source = None,
    target: Target = None,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            metavar="OUT",
            help="Where to write.",
            show_default="standard output; for Office files and folders, NAME.LANGUAGE",
        ),
    ] = None,
    glossary: GlossaryFiles = None,
    retarget: Annotated[
        bool,
        typer.Option("--retarget", help="Replace a bilingual file's translations into another language."),
    ] = False,
    report: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write all that the checks flag, as TSV or CSV.")
    ] = None,
    check: Annotated[
        bool, typer.Option(help="Flag numbers, terms, omissions and more in each result.")
    ] = True,
    route: RouteOption = "auto",
    avoid: Avoid = None,
    pivot_texts: Annotated[
        int, typer.Option(metavar="N", help="How many translations a chain passes on.")
    ] = 1,
    engine: Annotated[
        str | None,
        typer.Option(
            metavar="phrase|ngram|word|example",
            help="The engine; several, as in phrase,ngram, vote.",
            show_default="phrase",
        ),
    ] = None,
    also: Annotated[
        list[str] | None,
        typer.Option(metavar="LANGUAGE=FILE", help="The same text in another language; repeat for several."),
    ] = None,
    method: Annotated[
        str | None,
        typer.Option(
            metavar="network|mbr|select|rescore|parallel|constrained|single",
            help="How engines or sources are joined.",
            show_default="the best on dev",
        ),
    ] = None,
    guess: Annotated[
        bool, typer.Option(help="Read unknown words as forms or compounds of known ones.")
    ] = True,
    n_best: Annotated[
        int | None,
        typer.Option(metavar="N", help="List up to N translations: line, score and text, between tabs."),
    ] = None,
    explain: Annotated[
        bool,
        typer.Option(
            "--explain",
            help="Show the phrases or votes behind each line; votes also with -o NAME.svg or .html.",
        ),
    ] = False,
    as_json: Annotated[
        bool,
        typer.Option(
            "--json", help="A line of JSON for each line, with links and flags; of a document, the report."
        ),
    ] = False,
    memory: Annotated[float, typer.Option(metavar="GB", help="How much the loaded engines may take.")] = 4.0,
    threads: Threads = None,
    cluster: Cluster = None,
) -> None:
    """Translate documents, or text line by line."""
    others = _other_sources(also or [])
    layout = (
        lines.as_json if as_json else lines.explained if explain else lines.ranked if n_best else lines.best
    )
    whole = _is_translated_whole(file, by_line=bool(explain or others or n_best is not None), as_json=as_json)
    output = output or (None if whole and not is_text(file) else STANDARD_OUTPUT)
    inputs = [file, *others.values(), *(glossary or ()), *files_of(model)]
    if report:
        protect([*inputs, output], report)
        require_writable(report)
    if output:
        protect(inputs, output)
    with reporting(
        log_stages=False, bars=not (output == STANDARD_OUTPUT and sys.stdout.isatty())
    ) as progress:
        opened = dragoman.load(model, memory=memory)
        options: dict[str, Any] = {
            "route": route,
            "avoid": listed(avoid),
            "pivot_texts": pivot_texts,
            "engine": engine,
            "guess": guess,
            "method": method,
            "glossary": glossary,
            "check": check,
            "threads": threads,
            "cluster": cluster,
            "progress": progress,
        }
        if whole:
            if as_json and output == STANDARD_OUTPUT:
                raise dragoman.DragomanError("--json prints the report; say where the document goes with -o")
            found = opened.translate_file(file, output, source, target, retarget=retarget, **options)
        else:
            options |= {"n_best": 1 if n_best is None else n_best, "explain": explain or as_json}
            options["confidence"] = bool(explain or as_json or report)
            text = lines.Lines(file, others, output or STANDARD_OUTPUT, layout)
            found = text.translate(opened, opened.pair(source, target), options)
    _conclude(found, report, as_json and whole, whole)


def _is_translated_whole(file: Path, by_line: bool, as_json: bool) -> bool:
    if suffix_of(file) in (".txt", ".text") and not file.is_dir():
        return not (by_line or as_json)
    require_translatable(file)
    if (whole := file.is_dir() or is_document(file)) and by_line:
        raise dragoman.DragomanError(
            "--n-best, --explain and --also are for plain text; leave them out", file
        )
    return whole


def _conclude(found: "Report", report: Path | None, as_json: bool, documents: bool) -> None:
    from dragoman.views.report import report_json, report_lines

    if report:
        found.write(report)
    if as_json:
        print_json(report_json(found))
    sys.stderr.writelines(line + "\n" for line in report_lines(found, documents, report))
    if failed := sum(bool(file.error) for file in found.files):
        raise dragoman.DragomanError(f"{failed:,} of {len(found.files):,} files could not be translated")


def _other_sources(settings: list[str]) -> dict[str, Path]:
    files = {language: Path(file) for language, _, file in (s.partition("=") for s in settings) if file}
    if len(files) < len(settings):
        raise dragoman.DragomanError(
            "--also takes a language and a file, such as es=notices.es, once for each language"
        )
    return files
