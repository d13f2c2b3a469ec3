"""Times `translate` on Word files of `office` text, from English into German."""

import argparse
import random
import tempfile
from itertools import cycle
from pathlib import Path

import docx
from terms import trained
from timing import DRAGOMAN, fastest

from dragoman.formats.files import read_lines

WORDS_A_PAGE = 500


def write_document(path: Path, lines: list[str], pages: int) -> None:
    """Every sentence is made different by a number, and most paragraphs have a bold word."""
    document, chance, words = docx.Document(), random.Random(1), 0
    for number, line in enumerate(cycle(lines)):
        if (words := words + len(line.split())) > pages * WORDS_A_PAGE:
            break
        paragraph, parts = document.add_paragraph(), f"{line} ".replace(". ", f" ({number}). ").split()
        bold = chance.randrange(len(parts) + 3)
        for part, style in ((parts[:bold], None), (parts[bold : bold + 1], True), (parts[bold + 1 :], None)):
            paragraph.add_run("".join(word + " " for word in part)).bold = style
    document.save(path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the office folder")
    parser.add_argument("--model", help="one that is trained already")
    arguments = parser.parse_args()
    lines = [*read_lines(arguments.data / "test.en"), *read_lines(arguments.data / "dev.en")]
    print("| Pages | Seconds | MB |")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        model = arguments.model or trained(arguments.data, folder / "model").path
        for pages in (1, 100, 1000):
            write_document(folder / "in.docx", lines, pages)
            options = "--from", "en", "--to", "de", "--route", "direct", "-o", folder / "out.docx"
            seconds, megabytes = fastest(1, *DRAGOMAN, "translate", model, folder / "in.docx", *options)
            print(f"| {pages:,} | {seconds:.1f} | {megabytes:.0f} |", flush=True)


if __name__ == "__main__":
    main()
