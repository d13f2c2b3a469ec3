"""Compares word alignment with fast_align's and eflomal's: its errors on gold sets, or its speed on a bitext.

Times are of whole processes, for both directions and symmetrising. All tools get the same lower-cased text.
"""

import argparse
import os
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import chain, islice
from pathlib import Path

from timing import DRAGOMAN, Run, best_of, run

import dragoman
from dragoman.align.words.names import HEURISTICS
from dragoman.formats.files import open_binary

PEERS = ("fast_align", "eflomal")
CORES = len(os.sched_getaffinity(0))


class Bench:
    """Each tool reads `bitext`. Ours writes `links`; a peer writes `forward` and `backward` first."""

    def __init__(self, fast_align: Path, eflomal: Path, folder: Path) -> None:
        self._fast_align, self._eflomal = fast_align, eflomal
        self.bitext, self.links = folder / "bitext", folder / "links"
        self._forward, self._backward = folder / "forward", folder / "backward"

    def write(self, sources: Iterator[str], targets: Iterator[str]) -> None:
        with self.bitext.open("w", encoding="utf-8") as file:
            # An empty side spoils fast_align's training.
            file.writelines(
                f"{s or '_'} ||| {t or '_'}\n".lower() for s, t in zip(sources, targets, strict=True)
            )

    def warm_up(self, tools: list[str]) -> None:
        self.write(iter(["a b", "a c"]), iter(["x y", "x z"]))
        for method in set(tools) - set(PEERS):
            self.align(method)

    def align(self, tool: str) -> Run:
        if tool not in PEERS:
            named = zip(("--method", "--symmetrise"), tool.split(":"), strict=False)
            options = chain.from_iterable(named) if tool != "default" else ()
            return run(*DRAGOMAN, "align", "words", self.bitext, *options, stdout=self.links)
        directed = self._run_fast_align() if tool == "fast_align" else self._run_eflomal()
        command = self._fast_align / "atools", "-c", "grow-diag", "-i", self._forward, "-j", self._backward
        return Run(directed.seconds + run(*command, stdout=self.links).seconds, directed.megabytes)

    def error_rate(self, tool: str, gold: Path) -> float:
        """Of the last run's first lines. A peer gets the symmetrisation that suits this gold best."""
        pairs = sum(1 for _ in lines(gold))
        candidates = [list(lines(self.links, pairs))]
        if tool in PEERS:
            directed = [list(lines(path, pairs)) for path in (self._forward, self._backward)]
            candidates = [dragoman.symmetrise_links(*directed, method).lines() for method in HEURISTICS]
        return min(dragoman.score_links(links, gold)["aer"] for links in candidates)

    def _run_fast_align(self) -> Run:
        """Both directions at once, on half of the cores each."""
        command = self._fast_align / "fast_align", "-i", self.bitext, "-d", "-o", "-v"
        threads, start = str(max(CORES // 2, 1)), time.perf_counter()
        with ThreadPoolExecutor(2) as pool:
            jobs = [
                pool.submit(run, *command, *flags, stdout=output, OMP_NUM_THREADS=threads)
                for flags, output in (((), self._forward), (("-r",), self._backward))
            ]
        return Run(time.perf_counter() - start, sum(job.result().megabytes for job in jobs))

    def _run_eflomal(self) -> Run:
        return run(self._eflomal, "--overwrite", "-i", self.bitext, "-f", self._forward, "-r", self._backward)


def lines(path: Path, most: int | None = None) -> Iterator[str]:
    with open_binary(path) as file:
        yield from (line.decode().strip(" \r\n") for line in islice(file, most))


def gold_set_side(folder: Path, language: str, pairs: int | None) -> Iterator[str]:
    """The test sentences, and then the unlabelled ones."""
    unlabelled = (lines(path, pairs) for path in folder.glob(f"train.{language}*"))
    return chain(lines(folder / f"test.{language}"), *unlabelled)


def accuracy(bench: Bench, data: Path, patterns: list[str], tools: list[str], pairs: int | None) -> None:
    print(f"| AER (seconds) | {' | '.join(tools)} |\n{'|---' * (len(tools) + 1)}|")
    xlwa = []
    for gold in sorted({gold for pattern in patterns for gold in data.glob(f"{pattern}/test.gold")}):
        name = gold.parent.name
        bench.write(*(gold_set_side(gold.parent, language, pairs) for language in name.split("-")[-2:]))
        results = [(bench.align(tool).seconds, bench.error_rate(tool, gold)) for tool in tools]
        print(
            f"| {name} | {' | '.join(f'{aer:.1f} ({seconds:.1f})' for seconds, aer in results)} |", flush=True
        )
        if name.startswith("xlwa"):
            xlwa.append([aer for _, aer in results])
    if xlwa:
        means = (f"{sum(column) / len(column):.1f}" for column in zip(*xlwa, strict=True))
        print(f"| mean of {len(xlwa)} XL-WA | {' | '.join(means)} |")


def speed(bench: Bench, texts: list[Path], tools: list[str], pairs: int | None, repeats: int) -> None:
    bench.write(*(lines(path, pairs) for path in texts))
    peers, runs = [tool for tool in tools if tool in PEERS], {}
    print(f"| {CORES} cores | Seconds | Peak MB |{''.join(f' Speed against {peer} |' for peer in peers)}")
    print(f"{'|---' * (len(peers) + 3)}|")
    for tool in tools:
        runs[tool] = best_of(repeats, bench.align, tool)
    for tool, (seconds, megabytes) in runs.items():
        ratios = "".join(f" {runs[peer].seconds / seconds:.1f}x |" for peer in peers)
        print(f"| {tool} | {seconds:.2f} | {megabytes:.0f} |{ratios}")


def all_methods() -> list[str]:
    """Loaded only if needed: a process's peak memory reads no lower than that of the one that started it."""
    from dragoman.align.words.methods import METHODS

    return list(METHODS)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fast_align", type=Path, help="the folder with fast_align and atools")
    parser.add_argument("eflomal", type=Path, help="the eflomal-align program")
    task = parser.add_mutually_exclusive_group(required=True)
    task.add_argument("--accuracy", type=Path, metavar="DATA", help="holds NAME-en-fr/{test,train}.* folders")
    task.add_argument("--speed", type=Path, nargs=2, metavar=("SOURCE", "TARGET"), help="tokenised text")
    parser.add_argument("--sets", nargs="+", default=["*"], help="patterns of folders in DATA")
    parser.add_argument("--pairs", type=int, default=100_000, help="how many of the first to use; 0 is all")
    parser.add_argument("--tools", nargs="+", help="fast_align, eflomal, default, or METHOD[:SYMMETRISATION]")
    parser.add_argument("--repeats", type=int, default=1, help="for --speed; the fastest counts")
    arguments = parser.parse_args()
    tools = arguments.tools or [*PEERS, *(all_methods() if arguments.accuracy else ("default", "diagonal"))]
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(arguments.fast_align, arguments.eflomal, Path(scratch))
        bench.warm_up(tools)
        if arguments.accuracy:
            accuracy(bench, arguments.accuracy, arguments.sets, tools, arguments.pairs or None)
        else:
            speed(bench, arguments.speed, tools, arguments.pairs or None, arguments.repeats)


if __name__ == "__main__":
    main()
