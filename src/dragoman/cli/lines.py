"""`translate` on text with one segment a line, and the layouts of its results."""

import json
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import dragoman
from dragoman.cli.output import explanation_format
from dragoman.formats.files import display_name, write_atomically
from dragoman.formats.lines import read_parallel

if TYPE_CHECKING:
    from dragoman.engines.base import Translation
    from dragoman.model.report import Report


class Lines(NamedTuple):
    file: Path
    others: dict[str, Path]  # the same text in other languages
    output: Path
    layout: Callable[[int, str, list["Translation"]], str]

    def translate(self, model: "dragoman.Model", pair: tuple[str, str], options: dict[str, Any]) -> "Report":
        from dragoman.model.report import FileReport, Report, Result

        progress, format = options["progress"], explanation_format(self.output)
        options = options | {
            "glossary": dragoman.load_glossary(options["glossary"] or {}, *pair, progress=progress)
        }
        drawn: list[Translation] | None = [] if self.layout is explained and format != "text" else None

        def written(lines: list[str], results: Iterator[list["Translation"]]) -> Iterator[Result]:
            for number, (line, translations) in enumerate(zip(lines, results, strict=True), 1):
                first = translations[0]
                if drawn is None:
                    stream.write(self.layout(number, line, translations).encode() + b"\n")
                else:
                    drawn.append(first)
                yield Result.of(f"line {number}", line, first)

        with write_atomically(self.output) as stream:
            # A mistake shows before any input is typed.
            model.alternatives([], *pair, also=dict.fromkeys(self.others, ()), **options)
            lines, *same = read_parallel([self.file, *self.others.values()])
            also = dict(zip(self.others, same, strict=True))
            results = model.alternatives(lines, *pair, also=also, **options)
            with progress.stage("Translating"):
                file = FileReport(display_name(self.file), str(self.output), *pair).counting(
                    written(lines, results)
                )
            if drawn is not None:
                stream.write(_picture(drawn, format).encode())
        return Report([file])


def _picture(results: list["Translation"], format: str) -> str:
    if not any(best.voices for best in results):
        raise dragoman.DragomanError(
            "only a vote can be drawn, and this is one engine; write the explanation as text"
        )
    return dragoman.draw_votes(results, format)


def best(number: int, line: str, translations: list["Translation"]) -> str:
    return translations[0].text


def ranked(number: int, line: str, translations: list["Translation"]) -> str:
    return "\n".join(f"{number}\t{translation.score:.3f}\t{translation.text}" for translation in translations)


def explained(number: int, line: str, translations: list["Translation"]) -> str:
    from dragoman.views.explanation import explanation

    return "\n".join(explanation(line, translation) for translation in translations)


def as_json(number: int, line: str, translations: list["Translation"]) -> str:
    from dragoman.formats import arrays

    return json.dumps({"source": line, "translations": arrays.as_json(translations)}, ensure_ascii=False)
