"""Aligns sentences with Dragoman and with hunalign, and compares their strict F1 and their time.

DATA holds the folders textberg-de-fr, novels-en-fr and novels-en-el. Each pair of documents is aligned alone,
by a whole command. The time is for the English and French novels joined into one pair.
"""

import argparse
import tempfile
from itertools import pairwise
from pathlib import Path

from timing import DRAGOMAN, fastest, run

from dragoman.formats.beads import Bead, read_beads
from dragoman.metrics.beads import score_documents

SETS = {
    "Text+Berg dev": ("textberg-de-fr/dev.gold", "de", "fr"),
    "Text+Berg test": ("textberg-de-fr/test*.gold", "de", "fr"),
    "novels en-fr": ("novels-en-fr/*.gold", "en", "fr"),
    "novels en-el": ("novels-en-el/*.gold", "en", "el"),
}


class Aligners:
    def __init__(self, hunalign: Path, folder: Path) -> None:
        self.output, dictionary = folder / "output", folder / "empty.dic"
        dictionary.touch()
        self.ours = (*DRAGOMAN, "align", "sentences", "--lines")
        self.theirs = (hunalign, "-utf", "-realign", dictionary)

    def our_beads(self, *arguments: object) -> list[Bead]:
        run(*self.ours, *arguments, stdout=self.output)
        return read_beads(self.output)

    def their_beads(self, source: Path, target: Path) -> list[Bead]:
        """hunalign writes the rungs of a ladder: how many sentences of each side are done."""
        run(*self.theirs, source, target, stdout=self.output)
        rungs = [tuple(map(int, line.split()[:2])) for line in self.output.read_text().splitlines()]
        return [Bead(tuple(range(a, c)), tuple(range(b, d))) for (a, b), (c, d) in pairwise(rungs)]


def report_accuracy(aligners: Aligners, data: Path, embeddings: str | None) -> None:
    for name, (pattern, *languages) in SETS.items():
        golds = sorted(data.glob(pattern))
        if not golds:
            raise SystemExit(f"{data} has no {pattern}")
        pairs = [[gold.with_suffix(f".{language}") for language in languages] for gold in golds]
        found = {
            "hunalign": [aligners.their_beads(*pair) for pair in pairs],
            "Dragoman": [aligners.our_beads(*pair) for pair in pairs],
        }
        if embeddings and name.startswith("Text+Berg"):
            found["with embeddings"] = [
                aligners.our_beads(*pair, "--embeddings", embeddings) for pair in pairs
            ]
        scores = {who: score_documents(list(zip(beads, golds, strict=True))) for who, beads in found.items()}
        print(
            f"{name}: " + ", ".join(f"{who} {score['f'] / 100:.3f}" for who, score in scores.items()),
            flush=True,
        )


def report_time(aligners: Aligners, data: Path, folder: Path, repeats: int) -> None:
    joined = [folder / "novels.en", folder / "novels.fr"]
    for path in joined:
        path.write_bytes(b"".join(map(Path.read_bytes, sorted(data.glob(f"novels-en-fr/*{path.suffix}")))))
    run(*aligners.ours, *joined)  # compiles
    theirs, ours = (fastest(repeats, *command, *joined) for command in (aligners.theirs, aligners.ours))
    print(
        f"novels joined: hunalign {theirs.seconds:.2f} s and {theirs.megabytes:.0f} MB,"
        f" Dragoman {ours.seconds:.2f} s and {ours.megabytes:.0f} MB: {theirs.seconds / ours.seconds:.1f}x"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("hunalign", type=Path, help="the program")
    parser.add_argument("data", type=Path)
    parser.add_argument("--embeddings", metavar="NAME|FOLDER", help="also align Text+Berg with this model")
    parser.add_argument("--only", choices=["accuracy", "time"])
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        aligners = Aligners(options.hunalign, Path(folder))
        if options.only != "time":
            report_accuracy(aligners, options.data, options.embeddings)
        if options.only != "accuracy":
            report_time(aligners, options.data, Path(folder), options.repeats)


if __name__ == "__main__":
    main()
