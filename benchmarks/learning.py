"""Replays `office` English to German, learning each reference after translating it, and times `learn`."""

import argparse
import shutil
import tempfile
import time
from pathlib import Path
from statistics import median, quantiles

from terms import trained

import dragoman
from dragoman.formats.files import read_lines

MANY = 50_000


def replay(
    model: dragoman.Model, sources: list[str], references: list[str], route: str
) -> tuple[list[str], str]:
    """The translations, and the median and 99th percentile of the milliseconds to translate and to learn."""
    texts, seconds = [], ([], [])
    for source, reference in zip(sources, references, strict=True):
        start = time.perf_counter()
        texts.append(model.translate(source, "en", "de", route=route))
        middle = time.perf_counter()
        model.learn(source, reference, "en", "de")
        seconds[0].append(middle - start)
        seconds[1].append(time.perf_counter() - middle)
    return texts, " | ".join(
        f"{1000 * median(own):.1f} / {1000 * quantiles(own, n=100)[-1]:.1f}" for own in seconds
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds office and multi30k")
    parser.add_argument("--part", default="test")
    parser.add_argument("--model", type=Path, help="one that is trained already")
    arguments = parser.parse_args()
    sources, references = (
        read_lines(arguments.data / f"office/{arguments.part}.{tag}") for tag in ("en", "de")
    )
    others = [
        [
            *read_lines(arguments.data / f"multi30k/train.{tag}.xz"),
            *read_lines(arguments.data / f"office/train.{tag}.xz"),
        ][:MANY]
        for tag in ("en", "de")
    ]
    print("| Route | Corrections before | BLEU | Learning | Translate, ms | Learn, ms |")
    with tempfile.TemporaryDirectory() as name:
        original = arguments.model or trained(arguments.data / "office", f"{name}/model").path
        for number, (route, before) in enumerate([("direct", 0), ("via:fr", 0), ("direct", MANY)]):
            model = dragoman.load(shutil.copytree(original, f"{name}/{number}"))
            plain = model.translate(sources, "en", "de", route=route)
            model.learn(others[0][:before], others[1][:before], "en", "de")
            texts, times = replay(model, sources, references, route)
            scores = " | ".join(f"{dragoman.score(own, references)['bleu']:.2f}" for own in (plain, texts))
            print(f"| {route} | {before:,} | {scores} | {times} |", flush=True)


if __name__ == "__main__":
    main()
