"""Trains and queries a language model with Dragoman and with KenLM, and compares their time and results.

TEXT is split into words and punctuation. Its first --lines are trained on; the others are scored, repeated
as far as it takes to reach --words.
"""

import argparse
import re
import tempfile
from collections.abc import Iterator
from itertools import cycle
from pathlib import Path

from timing import DRAGOMAN, Run, fastest

from dragoman.formats.files import open_binary

TOKEN = re.compile(r"\w+|[^\w\s]")
LEVELS = ("summary", "sentence", "word,sentence,summary")


def tokenised(text: Path) -> Iterator[str]:
    with open_binary(text) as lines:
        yield from (" ".join(TOKEN.findall(line.decode())) + "\n" for line in lines)


def write_texts(text: Path, folder: Path, lines: int, words: int) -> None:
    everything = list(tokenised(text))
    (folder / "train").write_text("".join(everything[:lines]), "utf-8")
    with (folder / "test").open("w", encoding="utf-8") as test:
        for line in cycle(everything[lines:] or everything):
            test.write(line)
            if (words := words - line.count(" ") - 1) <= 0:
                break


class Comparison:
    def __init__(self, kenlm: Path, folder: Path, repeats: int) -> None:
        self.kenlm, self.folder, self.repeats = kenlm, folder, repeats

    def ours(self, *arguments: object, **streams: Path) -> Run:
        return fastest(self.repeats, *DRAGOMAN, "lm", *arguments, **streams)

    def theirs(self, program: str, *arguments: object, **streams: Path) -> Run:
        return fastest(self.repeats, self.kenlm / program, *arguments, **streams)

    def warm_up(self) -> None:
        text, model = self.folder / "small", self.folder / "small.lm"
        text.write_text("a b c\n")
        self.ours("train", text, "-o", model.with_suffix(".arpa"))
        self.ours("train", text, "-o", model)
        self.ours("score", model, text)

    def train(self, order: int, prune: str) -> None:
        folder, text = self.folder, self.folder / "train"
        options = "-o", order, "-S", "2G", "-T", folder, "--prune", *prune.split(",")
        lmplz = self.theirs("lmplz", *options, stdin=text, stdout=folder / "kenlm.arpa")
        built = self.theirs("build_binary", folder / "kenlm.arpa", folder / "kenlm.bin")
        both = Run(lmplz.seconds + built.seconds, max(lmplz.megabytes, built.megabytes))
        command = "train", text, "--order", order, "--prune", prune, "-o"
        show("train to binary", both, self.ours(*command, folder / "ours.bin"))
        show("train to ARPA", lmplz, self.ours(*command, folder / "ours.arpa"))
        sizes = (f"{(folder / name).stat().st_size / 2**20:.0f} MB" for name in ("kenlm.bin", "ours.bin"))
        print("binary model: KenLM {}, Dragoman {}".format(*sizes))

    def score(self, levels: str) -> None:
        folder, test = self.folder, self.folder / "test"
        options = [option for level in levels.split(",") for option in ("-v", level)]
        theirs = self.theirs("query", *options, folder / "kenlm.bin", stdin=test)
        show(f"score {levels}", theirs, self.ours("score", folder / "ours.bin", test, "--level", levels))

    def perplexities(self) -> None:
        streams = {"stdin": self.folder / "test", "stdout": self.folder / "summary"}
        self.repeats = 1
        for model in ("kenlm.bin", "ours.arpa", "ours.bin"):
            if model == "ours.bin":
                self.ours("score", self.folder / model, "--level", "summary", **streams)
            else:
                self.theirs("query", "-v", "summary", self.folder / model, **streams)
            values = [float(line.split("\t")[1]) for line in streams["stdout"].read_text().splitlines()[:4]]
            print("{}: perplexity {:.5f}, or {:.5f} without {:,.0f} of {:,.0f} tokens".format(model, *values))


def show(task: str, theirs: Run, ours: Run) -> None:
    kenlm, dragoman = (f"{run.seconds:.2f} s ({run.megabytes:.0f} MB)" for run in (theirs, ours))
    print(f"{task}: KenLM {kenlm}, Dragoman {dragoman}, {theirs.seconds / ours.seconds:.1f}x", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kenlm", type=Path, help="the folder with lmplz, build_binary and query")
    parser.add_argument("text", type=Path)
    parser.add_argument("--lines", type=int, default=320_000)
    parser.add_argument("--words", type=int, default=10_000_000)
    parser.add_argument("--order", type=int, default=5)
    parser.add_argument("--prune", default="0", help="such as 0,0,1")
    parser.add_argument("--repeats", type=int, default=3, help="the fastest counts")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        write_texts(arguments.text, Path(scratch), arguments.lines, arguments.words)
        comparison = Comparison(arguments.kenlm, Path(scratch), arguments.repeats)
        comparison.warm_up()
        comparison.train(arguments.order, arguments.prune)
        for levels in LEVELS:
            comparison.score(levels)
        comparison.perplexities()


if __name__ == "__main__":
    main()
