"""System combination on WMT22: scores on the test half, and speed against fastchrf (pip install fastchrf)."""

import argparse
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np
from timing import DRAGOMAN, fastest

import dragoman
from dragoman.formats.files import read_lines

PEER = """
import sys, numpy, fastchrf
rows = list(map(list, zip(*(open(name, encoding="utf-8").read().split("\\n")[:-1] for name in sys.argv[1:]))))
for row, best in zip(rows, numpy.array(fastchrf.pairwise_chrf(rows, rows)).mean(axis=2).argmax(axis=1)):
    print(row[best])
"""


class Half(NamedTuple):
    systems: dict[str, list[str]]
    references: list[str]
    source: list[str]


def halves(folder: Path, joined: int = 1) -> list[Half]:
    """Dev has the even documents and test the odd. Runs of `joined` lines make paragraphs."""
    documents = [line.split("\t")[1] for line in read_lines(folder / "docs.tsv")]
    numbers = {name: number for number, name in enumerate(dict.fromkeys(documents))}

    def lines(path: Path, parity: int) -> list[str]:
        own = [
            line
            for line, name in zip(read_lines(path), documents, strict=True)
            if numbers[name] % 2 == parity
        ]
        return [" ".join(own[start : start + joined]) for start in range(0, len(own), joined)]

    return [
        Half(
            {path.stem: lines(path, parity) for path in sorted((folder / "systems").iterdir())},
            lines(next(folder.glob("refA.*")), parity),
            lines(next(folder.glob("source.*")), parity),
        )
        for parity in (0, 1)
    ]


def with_poor_systems(half: Half, total: int) -> Half:
    """Adds copies of the systems in which 5% to 60% of the words are dropped, doubled or another line's."""
    random, real, poor = np.random.default_rng(len(half.source)), list(half.systems.values()), {}
    words = " ".join(real[0]).split()

    def spoilt(word: str) -> str:
        return ("", f"{word} {word}", words[random.integers(len(words))])[random.integers(3)]

    for number, rate in enumerate(np.linspace(0.05, 0.6, total - len(real))):
        poor[f"poor {number}"] = [
            " ".join(
                filter(None, (word if random.random() > rate else spoilt(word) for word in line.split()))
            )
            for line in real[number % len(real)]
        ]
    return half._replace(systems=half.systems | poor)


def quality(title: str, dev: Half, test: Half, target: str) -> None:
    def scores(lines: list[str]) -> str:
        return "{bleu:.2f} / {chrf:.2f}".format(**dragoman.score(lines, test.references, target=target))

    on_dev = dragoman.compare(dev.systems, dev.references, ["bleu"], target).scores()
    cells = [title, scores(test.systems[max(on_dev, key=lambda name: on_dev[name]["bleu"])])]
    cells += [
        scores(dragoman.combine(test.systems, method=method, target=target)) for method in ("mbr", "network")
    ]
    for method in ("mbr", "select", None):
        combiner = dragoman.Combiner.tuned(
            dev.systems, dev.references, source=dev.source, method=method, target=target
        )
        cells.append(scores(combiner.combine(test.systems, source=test.source)))
    print("|", " | ".join(cells), f"({combiner.recipe.method}) |", flush=True)


def seconds(job: Callable[[], object], repeats: int = 3) -> float:
    def once() -> float:
        start = time.perf_counter()
        job()
        return time.perf_counter() - start

    return min(once() for _ in range(repeats))


def speed(folder: Path) -> None:
    import fastchrf

    files = sorted((folder / "systems").iterdir())
    systems, (dev, _) = list(map(read_lines, files)), halves(folder)
    rows, lines = list(map(list, zip(*systems, strict=True))), len(systems[0])
    theirs, ours = (
        seconds(lambda: fastchrf.pairwise_chrf(rows, rows)),
        seconds(lambda: dragoman.combine(systems, method="mbr")),
    )
    print(f"{folder.name}: MBR {ours:.2f} s, fastchrf {theirs:.2f} s: {theirs / ours:.1f}x")
    theirs, ours = (
        fastest(3, sys.executable, "-c", PEER, *files)[0],
        fastest(3, *DRAGOMAN, "combine", *files, "--method", "mbr")[0],
    )
    print(f"  as commands {ours:.2f} s and {theirs:.2f} s: {theirs / ours:.1f}x")
    print(f"  tuning {seconds(lambda: dragoman.Combiner.tuned(dev.systems, dev.references), 1):.1f} s")
    combiner = dragoman.Combiner.tuned(dev.systems, dev.references, method="network")
    with tempfile.TemporaryDirectory() as scratch:
        combiner.save(saved := Path(scratch) / "weights.json")
        command = fastest(3, *DRAGOMAN, "combine", *files, "--weights", saved)
    rates = {
        "command": lines / command.seconds,
        "API": lines / seconds(lambda: combiner.combine(systems)),
        "ten times the lines": 10
        * lines
        / seconds(lambda: combiner.combine([own * 10 for own in systems]), 1),
        "one a call": 500
        / seconds(lambda: [combiner.combine([[line] for line in row]) for row in rows[:500]]),
    }
    print("  network, sentences a second:", ", ".join(f"{name} {rate:,.0f}" for name, rate in rates.items()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds wmt22-de-en and the like")
    parser.add_argument("--only", choices=["quality", "speed"])
    arguments = parser.parse_args()
    if arguments.only != "speed":
        print("| | Best system | Untuned mbr | Untuned network | Tuned mbr | Tuned select | Tuned default |")
        for folder in sorted(arguments.data.glob("wmt22-??-??")):
            quality(folder.name[6:], *halves(folder), folder.name[-2:])
        folder = arguments.data / "wmt22-de-en"
        quality("de-en, paragraphs of 5 lines", *halves(folder, 5), "en")
        quality("de-en, 25 systems", *(with_poor_systems(half, 25) for half in halves(folder)), "en")
    if arguments.only != "quality":
        for pair in ("de-en", "en-de"):
            speed(arguments.data / f"wmt22-{pair}")


if __name__ == "__main__":
    main()
