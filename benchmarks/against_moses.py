"""Trains Dragoman and Moses on one corpus, and compares their time, their BLEU and their decoders.

CORPUS is a folder with train.LANGUAGE.xz, dev.LANGUAGE and test.LANGUAGE. With --decode N, the N distinct
lines after the --lines that are trained on go through both decoders on Moses's model, and through ours on
our own model.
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

TUNING_LINES, WARMING_LINES = 1000, 6000


def write_lines(path: Path, lines: list[str]) -> None:
    path.write_text("".join(line + "\n" for line in lines), "utf-8")


def compare_training(moses: Moses, corpus: Path, efforts: list[str]) -> None:
    folder, languages = moses.folder, (moses.source, moses.target)
    inputs = [folder / f"train.{tag}" for tag in languages]
    options = ["--pairs", ":".join(languages), *(f"--dev={folder}/dev.{tag}" for tag in languages)]
    test, references = corpus.resolve() / f"test.{moses.source}", read_lines(corpus / f"test.{moses.target}")

    def scores() -> str:
        found = dragoman.score(read_lines(folder / "out"), references, target=moses.target)
        return f"BLEU {found['bleu']:.2f}, chrF {found['chrf']:.2f}"

    theirs = moses.train()
    moses.translate(str(test), "out")
    print(f"Moses: {scores()}, {theirs:.1f} s, {size(folder / 'table', folder / 'lm.bin')}", flush=True)
    write_lines(folder / "one", read_lines(test)[:1])
    for tag in languages:
        write_lines(folder / f"some.{tag}", read_lines(folder / f"train.{tag}")[:WARMING_LINES])
    for effort in ("fast", "default"):
        run(
            *DRAGOMAN, "train", *folder.glob("some.*"), *options, "--effort", effort, "-o", folder / "warm-up"
        )
    for effort in efforts:
        model = folder / effort
        ours = run(*DRAGOMAN, "train", *inputs, *options, "--effort", effort, "-o", model)
        testing = run(*DRAGOMAN, "translate", model, test, stdout=folder / "out").seconds
        one = fastest(3, *DRAGOMAN, "translate", model, folder / "one").seconds
        print(
            f"{effort}: {scores()}, {ours.seconds:.1f} s ({theirs / ours.seconds:.1f}x), {size(model)},",
            end=" ",
        )
        print(f"peak {ours.megabytes:.0f} MB; test set {testing:.1f} s, one sentence {one:.2f} s", flush=True)
        if effort == "default":
            run(*DRAGOMAN, "translate", model, test, "--engine", "ngram", stdout=folder / "out")
            print(f"ngram: {scores()}")


def size(*paths: Path) -> str:
    files = (file for path in paths for file in (path, *path.rglob("*")) if file.is_file())
    return f"{sum(file.stat().st_size for file in files) / 1e6:.0f} MB on disk"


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
        print(f"{their_score:.4f}), Dragoman {ours:.1f} s ({our_score:.4f}), {theirs / ours:.1f}x", end="; ")
        own = run(*DRAGOMAN, "translate", folder / "default", folder / "new", "--threads", threads).seconds
        print(f"on its own model {own:.1f} s, {theirs / own:.1f}x")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("moses", type=Path, help="an installed Moses, with bin/ and scripts/")
    parser.add_argument("fast_align", type=Path, help="the folder with fast_align and atools")
    parser.add_argument("corpus", type=Path)
    parser.add_argument("pair", help="such as de-en")
    parser.add_argument("--lines", type=int, help="train on the first LINES pairs")
    parser.add_argument("--decode", type=int, default=0, metavar="N")
    parser.add_argument("--efforts", nargs="+", default=["fast", "default"], help="--decode needs default")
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
        compare_training(moses, arguments.corpus, arguments.efforts)
        if unseen:
            compare_decoders(moses, unseen)


if __name__ == "__main__":
    main()
