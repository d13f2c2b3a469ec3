"""What each feature of the engine adds and costs: a model is trained with it and without it.

A task is CORPUS:PAIR, as in multi30k:de-en. Models are tuned on the corpus's dev set, and scored on blocks of
training lines that they did not learn from, so the test set plays no part.
"""

import argparse
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np

import dragoman
from dragoman.formats.files import read_lines
from dragoman.metrics import bleu
from dragoman.metrics.significance import chance_of_no_gain
from dragoman.model.effort import EFFORTS, Effort

DEFAULT, HIGH = EFFORTS["default"], EFFORTS["high"]
COMPARISONS = {  # without, and with
    "class model": (DEFAULT._replace(classes=False), DEFAULT),
    "guesses": (DEFAULT._replace(guesses=False), DEFAULT),
    "tuple model": (DEFAULT._replace(tuples=False), DEFAULT),
    "long jumps": (DEFAULT._replace(search=DEFAULT.search._replace(distortion_limit=6)), DEFAULT),
    "wide search": (DEFAULT, HIGH._replace(networks=False)),
    "networks": (HIGH._replace(networks=False), HIGH),
}
BLOCK, ONE_IN, FROM_FIRST = 100, 6, 15_000  # which lines are held out


class Result(NamedTuple):
    statistics: np.ndarray  # BLEU's, by sentence
    figures: tuple[float, ...]  # BLEU, chrF, seconds to train, seconds to translate, megabytes


def measure(corpus: Path, pair: list[str], effort: Effort) -> Result:
    lines = {tag: read_lines(corpus / f"train.{tag}.xz") for tag in pair}
    held = [n < FROM_FIRST and n // BLOCK % ONE_IN == ONE_IN // 2 for n in range(len(lines[pair[0]]))]
    training, scored = (
        {tag: [line for line, out in zip(lines[tag], held, strict=True) if out == side] for tag in pair}
        for side in (False, True)
    )
    dev = [corpus / f"dev.{tag}" for tag in pair]
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        model = dragoman.train(training, folder, pairs=":".join(pair), dev=dev, effort=effort)
        trained = time.perf_counter()
        texts = model.translate(scored[pair[0]])
        costs = trained - start, time.perf_counter() - trained, model.info()["bytes"] / 1e6
    scores = dragoman.score(texts, scored[pair[1]], target=pair[1])
    return Result(bleu.statistics(texts, [scored[pair[1]]], pair[1]), (*scores.values(), *costs))


def side_by_side(results: list[Result]) -> np.ndarray:
    """The sentences of all the tasks, with each task's statistics in columns of its own."""
    places = np.eye(len(results))
    return np.vstack(
        [np.kron(place, result.statistics) for place, result in zip(places, results, strict=True)]
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds a folder for each corpus")
    parser.add_argument("tasks", nargs="+")
    parser.add_argument("--features", nargs="+", choices=COMPARISONS, default=COMPARISONS)
    arguments = parser.parse_args()
    tasks = [
        (arguments.data / corpus, pair.split("-")) for corpus, pair in (t.split(":") for t in arguments.tasks)
    ]

    def mean_bleu(totals: np.ndarray) -> float:
        return bleu.scores(totals.reshape(len(tasks), -1)).mean()

    measure(*tasks[0], DEFAULT)  # compiles
    results: dict[Effort, list[Result]] = {}
    print(f"| Feature | BLEU | p | chrF | Training, s | Translating, s | MB |\n{'|---' * 7}|")
    for name in arguments.features:
        for effort in set(COMPARISONS[name]) - set(results):
            results[effort] = [measure(*task, effort) for task in tasks]
        before, after = (results[effort] for effort in COMPARISONS[name])
        old, new = (np.mean([result.figures for result in side], axis=0) for side in (before, after))
        costs = " | ".join(f"{a:.1f} → {b:.1f}" for a, b in zip(old[2:], new[2:], strict=True))
        gains, chance = new - old, chance_of_no_gain(side_by_side(before), side_by_side(after), mean_bleu)
        print(f"| {name} | {gains[0]:+.2f} | {chance:.3f} | {gains[1]:+.2f} | {costs} |", flush=True)


if __name__ == "__main__":
    main()
