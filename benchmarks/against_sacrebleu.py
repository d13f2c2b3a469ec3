"""BLEU, chrF and TER beside sacreBLEU's: are they equal on every file, and how much faster do they come?

The folder has one for each pair, such as wmt22-de-en, which holds ref* and systems/*. All the systems of a
pair are scored in one call: as a whole command, and through the API, where sacreBLEU caches the references.
"""

import argparse
import sys
import time
from functools import partial
from pathlib import Path

from sacrebleu.metrics import BLEU, CHRF, TER
from timing import DRAGOMAN, fastest, run

import dragoman
from dragoman.formats.files import read_lines
from dragoman.formats.lines import language_of
from dragoman.metrics.words import tokeniser_for

TOLERANCE = 0.01
SLOW_SECONDS = 10  # what takes longer is timed once


def timed(repeats: int, function) -> tuple[float, list[float]]:
    seconds: list[float] = []
    while len(seconds) < repeats and max(seconds, default=0) < SLOW_SECONDS:
        start = time.perf_counter()
        result = function()
        seconds.append(time.perf_counter() - start)
    return min(seconds), result


def through_the_api(metric: str, files: list[Path], references: list[Path], options: argparse.Namespace):
    """Their seconds, ours, and the greatest difference in a score."""
    systems, wanted = {file.name: read_lines(file) for file in files}, list(map(read_lines, references))
    language = language_of(references[0])

    def theirs() -> list[float]:
        # A new scorer has none of the tokenised lines of the last one.
        make = {"bleu": partial(BLEU, tokenize=tokeniser_for(language)), "chrf": CHRF, "ter": TER}[metric]
        scorer = make(references=wanted)
        return [scorer.corpus_score(lines, None).score for lines in systems.values()]

    def ours() -> list[float]:
        comparison = dragoman.compare(systems, wanted, [metric], language, threads=options.threads)
        return [scores[metric] for scores in comparison.scores().values()]

    ours()  # compiles
    (slow, expected), (fast, found) = timed(options.repeats, theirs), timed(options.repeats, ours)
    return slow, fast, max(abs(a - b) for a, b in zip(expected, found, strict=True))


def as_commands(metric: str, files: list[Path], references: list[Path], options: argparse.Namespace):
    """Their seconds, and ours."""
    tokeniser = tokeniser_for(language_of(references[0]))
    theirs = sys.executable, "-m", "sacrebleu", *references, "-i", *files, "-m", metric, "-tok", tokeniser
    ours = *DRAGOMAN, "score", *files, *(f"--ref={file}" for file in references), "--metrics", metric
    fast = fastest(options.repeats + 1, *ours, "--threads", options.threads)  # the first writes bytecode
    return timed(options.repeats, lambda: run(*theirs))[0], fast.seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--pairs", nargs="+", default=[""], help="such as de-en; all by default")
    parser.add_argument(
        "--metrics", nargs="+", choices=["bleu", "chrf", "ter"], default=["bleu", "chrf", "ter"]
    )
    parser.add_argument("--references", nargs="+", type=int, default=[1, 2], help="how many to score against")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--threads", type=int, default=1)
    options = parser.parse_args()
    folders = sorted(
        found.parent for pair in options.pairs for found in options.data.glob(f"*{pair}/systems")
    )
    if not folders:
        raise SystemExit(f"{options.data} has no such folder with systems in it")
    print("| Pair | Systems | References | Metric | Largest difference | Command, s | API, s |")
    print(f"{'|---' * 7}|")
    worst = 0.0
    for folder in folders:
        files, references = sorted((folder / "systems").iterdir()), sorted(folder.glob("ref*"))
        for count in (count for count in options.references if count <= len(references)):
            for metric in options.metrics:
                *api, difference = through_the_api(metric, files, references[:count], options)
                times = as_commands(metric, files, references[:count], options), api
                ratios = " | ".join(f"{slow:.2f} → {fast:.3f} ({slow / fast:.1f}x)" for slow, fast in times)
                print(
                    f"| {folder.name} | {len(files)} | {count} | {metric} | {difference:.0e} | {ratios} |",
                    flush=True,
                )
                worst = max(worst, difference)
    if worst > TOLERANCE:
        raise SystemExit(f"a score differs from sacreBLEU's by {worst:.3f}")


if __name__ == "__main__":
    main()
