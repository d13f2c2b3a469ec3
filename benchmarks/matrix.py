"""The 11 office languages around four pivots: time, memory, `auto` and borrowed weights."""

import argparse
import time
from pathlib import Path

from timing import DRAGOMAN, run

import dragoman
from dragoman.formats.files import read_lines

LANGUAGES = ["cs", "da", "de", "el", "en", "es", "fr", "it", "nl", "pt", "sl"]
PIVOTS = "de,en,es,fr"


def train(data: Path, folder: Path) -> None:
    dev = [word for tag in LANGUAGES for word in ("--dev", data / f"dev.{tag}")]
    files = [data / f"train.{tag}.xz" for tag in LANGUAGES]
    cost = run(*DRAGOMAN, "train", *files, *dev, "--pivots", PIVOTS, "-o", folder)
    facts = dragoman.load(folder).info()
    tuned = sum(route["weights"] == "tuned" for route in facts["routes"])
    print(
        f"{len(facts['pairs'])} engines, {tuned} tuned routes: {cost.seconds:.0f} s, {cost.megabytes:.0f} MB"
    )
    print(f"{facts['bytes'] / 1e9:.1f} GB on disk", flush=True)


def every_pair(data: Path, folder: Path) -> None:
    model, test = dragoman.load(folder), {tag: read_lines(data / f"test.{tag}")[:50] for tag in LANGUAGES}
    scores = [dragoman.score(model.translate(test[a], a, b), test[b])["bleu"] for a, b in model.pairs]
    print(
        f"{len(scores)} pairs translate; BLEU on 50 lines is from {min(scores):.1f} to {max(scores):.1f}",
        flush=True,
    )


def route_time(data: Path, folder: Path) -> None:
    model, lines, pivots = dragoman.load(folder), read_lines(data / "test.fr"), ["en", "es", "it", "nl", "pt"]
    model.translate(lines[:200], "fr", "de", route="via:" + ",".join(pivots))
    start = time.perf_counter()
    for tag in pivots:
        model.translate(model.translate(lines, "fr", tag, route="direct"), tag, "de", route="direct")
    middle = time.perf_counter()
    model.translate(lines, "fr", "de", route="via:" + ",".join(pivots))
    alone, together = middle - start, time.perf_counter() - middle
    print(
        f"five pivots {together:.1f} s, their ten engines {alone:.1f} s: {together / alone:.2f}x", flush=True
    )


def borrowing(data: Path, folder: Path) -> None:
    """Tunes the pairs, so it changes the model."""
    print("| Pair | Direct | As trained | Tuned for the pair |")
    for source, target in [
        ("de", "en"),
        ("fr", "en"),
        ("fr", "de"),
        ("nl", "it"),
        ("sl", "da"),
        ("el", "pt"),
    ]:
        lines, references = (read_lines(data / f"test.{tag}") for tag in (source, target))
        model, cells = dragoman.load(folder), []
        for own, route in (
            (model, "direct"),
            (model, "auto"),
            (dragoman.tune_routes(folder, pairs=[(source, target)]), "auto"),
        ):
            (facts,) = (r for r in own.info()["routes"] if (r["source"], r["target"]) == (source, target))
            if route == "direct" and "direct" not in facts["available"]:
                cells.append("")
                continue
            bleu = dragoman.score(own.translate(lines, source, target, route=route), references)["bleu"]
            cells.append(
                f"{bleu:.2f}" + f" ({facts['route']}; {facts['lender'] or 'own'})" * (route == "auto")
            )
        print(f"| {source}-{target} | {' | '.join(cells)} |", flush=True)


def main() -> None:
    steps = {step.__name__: step for step in (train, every_pair, route_time, borrowing)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the office folder")
    parser.add_argument("model", type=Path, help="a new folder, with 8 GB free")
    parser.add_argument("--steps", default=",".join(steps))
    arguments = parser.parse_args()
    for name in arguments.steps.split(","):
        steps[name](arguments.data, arguments.model)


if __name__ == "__main__":
    main()
