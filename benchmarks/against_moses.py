"""Trains Dragoman and Moses on one corpus, and compares their time, their BLEU and their decoders.

CORPUS is a folder with train.LANGUAGE.xz, dev.LANGUAGE and test.LANGUAGE. With --decode N, the N distinct
lines after the --lines that are trained on go through both decoders, on Moses's model.
"""

import argparse
import os
import tempfile
from pathlib import Path
from statistics import mean

from moses import Moses
from timing import DRAGOMAN, fastest, run

import dragoman
from dragoman.formats.files import read_lines
from dragoman.formats.moses_tables import unescape

TUNING_LINES = 1000


def write_lines(path: Path, lines: list[str]) -> None:
    path.write_text("".join(line + "\n" for line in lines), "utf-8")


def compare_training(moses: Moses, corpus: Path) -> None:
    folder, languages = moses.folder, (moses.source, moses.target)
    inputs = [folder / f"train.{tag}" for tag in languages]
    options = ["--pairs", ":".join(languages), *(f"--dev={folder}/dev.{tag}" for tag in languages)]
    test, references = corpus.resolve() / f"test.{moses.source}", read_lines(corpus / f"test.{moses.target}")
    run(*DRAGOMAN, "train", *(folder / f"dev.{tag}" for tag in languages), *options, "-o", folder / "warm-up")
    ours = run(*DRAGOMAN, "train", *inputs, *options, "-o", folder / "ours")
    theirs = moses.train()
    print(f"train: Moses {theirs:.1f} s, Dragoman {ours.seconds:.1f} s, {theirs / ours.seconds:.1f}x", end="")
    print(f" ({ours.megabytes:.0f} MB)")
    moses.translate(str(test), "Moses.out")
    run(*DRAGOMAN, "translate", folder / "ours", test, stdout=folder / "Dragoman.out")
    for name in ("Moses", "Dragoman"):
        scores = dragoman.score(read_lines(folder / f"{name}.out"), references, target=moses.target)
        print(f"test, {name}: BLEU {scores['bleu']:.2f}, chrF {scores['chrf']:.2f}")
    write_lines(folder / "one", read_lines(test)[:1])
    print(
        f"one sentence: {fastest(3, *DRAGOMAN, 'translate', folder / 'ours', folder / 'one').seconds:.2f} s"
    )


def compare_decoders(moses: Moses, lines: list[str]) -> None:
    folder, output = moses.folder, moses.folder / "decoded"
    write_lines(folder / "new", lines)
    moses.tokenise("new", "new.escaped", moses.source)
    write_lines(folder / "new.tokens", list(map(unescape, read_lines(folder / "new.escaped"))))
    dragoman.import_moses(folder / "text.ini", folder / "imported", source=moses.source, target=moses.target)
    our_command = *DRAGOMAN, "translate", folder / "imported", folder / "new.tokens", "--n-best", 1
    their_command = moses.bin / "moses2", "-f", folder / "moses.ini", "-output-hypo-score"
    run(*our_command)
    for threads in (1, 2):
        ours = run(*our_command, "--threads", threads, stdout=output).seconds
        our_score = mean(float(line.split("\t")[1]) for line in read_lines(output))
        theirs = run(*their_command, "-threads", threads, stdin=folder / "new.escaped", stdout=output).seconds
        their_score = mean(float(line.split()[0]) for line in read_lines(output))
        print(f"decode {len(lines):,} lines, {threads} thread(s): Moses2 {theirs:.1f} s (mean score", end=" ")
        print(f"{their_score:.4f}), Dragoman {ours:.1f} s ({our_score:.4f}), {theirs / ours:.1f}x")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("moses", type=Path, help="an installed Moses, with bin/ and scripts/")
    parser.add_argument("fast_align", type=Path, help="the folder with fast_align and atools")
    parser.add_argument("corpus", type=Path)
    parser.add_argument("pair", help="such as de-en")
    parser.add_argument("--lines", type=int, help="train on the first LINES pairs")
    parser.add_argument("--decode", type=int, default=0, metavar="N")
    arguments = parser.parse_args()
    source, target = arguments.pair.split("-")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        texts = {tag: read_lines(arguments.corpus / f"train.{tag}.xz") for tag in (source, target)}
        for tag, lines in texts.items():
            write_lines(folder / f"train.{tag}", lines[: arguments.lines])
            write_lines(folder / f"dev.{tag}", read_lines(arguments.corpus / f"dev.{tag}")[:TUNING_LINES])
        unseen = list(dict.fromkeys(texts[source][arguments.lines or len(texts[source]) :]))[
            : arguments.decode
        ]
        if len(unseen) < arguments.decode:
            parser.error(f"only {len(unseen)} distinct lines are left to decode; lower --lines")
        moses = Moses(arguments.moses, arguments.fast_align, folder, source, target, os.cpu_count() or 1)
        compare_training(moses, arguments.corpus)
        if unseen:
            compare_decoders(moses, unseen)


if __name__ == "__main__":
    main()
