"""The tables of Leusch et al. 2010 (Multi-pivot translation by system combination), and a plot of them.

Each pair is translated directly, through each pivot, and through ever more pivots with and without the direct
engine. Pivots are added greedily on dev, each vote is tuned on dev, and the scores are on test.
"""

import argparse
import tempfile
from collections.abc import Sequence
from pathlib import Path

import dragoman
from dragoman.formats.files import read_lines
from dragoman.kernels.workers import Workers
from dragoman.model.effort import Effort
from dragoman.model.folder import open_generation
from dragoman.model.library import Library
from dragoman.model.route_tuning import Hearing, RouteJob, greedy_steps
from dragoman.views import svg

PAIRS = [("de", "en"), ("fr", "en"), ("fr", "de")]
PAPER = ["da", "de", "el", "en", "es", "fi", "fr", "it", "nl", "pt", "sv"]
Curves = dict[str, list[tuple[int, float]]]


class Experiment:
    """Each route is decoded once, and then votes in any company."""

    def __init__(self, library: Library, data: Path, job: RouteJob) -> None:
        dev, test = ({tag: read_lines(data / f"{part}.{tag}") for tag in job[:2]} for part in ("dev", "test"))
        self.dev, self.test = (Hearing(library, job, lines, Workers()) for lines in (dev, test))
        self.references = test[job.target]

    def on_test(self, routes: Sequence[str]) -> dict[str, float]:
        texts = self.test.texts(routes, self.dev.tuned(routes) if len(routes) > 1 else None)
        return dragoman.score(texts, self.references, ["bleu", "ter"])


def table(experiment: Experiment, pivots: Sequence[str], sizes: Sequence[int]) -> Curves:
    def cells(curve: str, routes: Sequence[str], count: int, fewest: int) -> str:
        if count < fewest or count not in sizes:
            return " | "
        scores = experiment.on_test(routes)
        curves[curve].append((count, scores["bleu"]))
        return "{bleu:.2f} | {ter:.2f}".format(**scores)

    direct = experiment.on_test(["direct"])
    *_, (order, _) = greedy_steps(
        sorted(pivots, key=lambda route: -experiment.dev.alone[route]), experiment.dev.untuned_bleu
    )
    curves: Curves = {
        "direct": [(0, direct["bleu"]), (len(order), direct["bleu"])],
        "pivots only": [(1, experiment.on_test(order[:1])["bleu"])],
        "direct + pivots": [(0, direct["bleu"])],
    }
    print(
        "| | Single BLEU | TER | Pivots only BLEU | TER | Direct + pivots BLEU | TER |\n" + "|---" * 7 + "|"
    )
    print("| direct | {bleu:.2f} | {ter:.2f} | | | | |".format(**direct))
    for count, route in enumerate(order, 1):
        single = "{bleu:.2f} | {ter:.2f}".format(**experiment.on_test([route]))
        only, both = (
            cells("pivots only", order[:count], count, 3),
            cells("direct + pivots", ["direct", *order[:count]], count, 2),
        )
        print(f"| {route} | {single} | {only} | {both} |", flush=True)
    return curves


def plot(title: str, curves: Curves) -> svg.Picture:
    counts, scores = zip(*(point for curve in curves.values() for point in curve), strict=True)
    low, high, step, height = int(min(scores)), int(max(scores)) + 1, 50, 160

    def place(count: float, bleu: float) -> tuple[int, int]:
        return round(40 + step * count), round(24 + height * (high - bleu) / (high - low))

    right = place(max(counts), low)[0]
    parts = [svg.label(0, 0, f"{title}: BLEU by number of pivots")]
    parts += [
        svg.label(place(count, low)[0] - 4, height + 40, str(count)) for count in range(max(counts) + 1)
    ]
    for bleu in range(low, high + 1):
        left, y = place(0, bleu)
        parts += [svg.label(10, y, str(bleu)), f'<path d="M{left} {y}H{right}" stroke="#eee"/>']
    for rank, ((name, curve), colour) in enumerate(
        zip(curves.items(), ("#777", "#d97400", "#1f5fa8"), strict=True)
    ):
        points = " ".join("{},{}".format(*place(*point)) for point in curve)
        parts.append(f'<polyline points="{points}" fill="none" stroke="{colour}" stroke-width="2"/>')
        parts.append(svg.label(right + 12, 70 - 20 * rank, name, f' fill="{colour}"'))
    return svg.Picture(parts, right + 12 + svg.extent(curves), height + 44)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="office/with-fi-sv, or a folder like it")
    parser.add_argument("--languages", default=",".join(PAPER))
    parser.add_argument("--sizes", default="2,3,4,5,6,7,8,9", help="the numbers of pivots to try")
    parser.add_argument("--model", type=Path, help="one that has the engines already")
    parser.add_argument("--plot", type=Path, default=Path("pivots.svg"))
    arguments = parser.parse_args()
    data, languages, pictures = arguments.data, arguments.languages.split(","), []
    with tempfile.TemporaryDirectory() as folder:
        model = (
            dragoman.load(arguments.model)
            if arguments.model
            else dragoman.train(
                [data / f"train.{tag}.xz" for tag in languages],
                folder,
                pairs=PAIRS,
                pivots=languages,
                dev=[data / f"dev.{tag}" for tag in languages],
                effort=Effort(joins=False),
            )
        )
        for source, target in PAIRS:
            print(f"\n### {source}-{target}\n")
            pivots = [f"via:{tag}" for tag in languages if tag not in (source, target)]
            experiment = Experiment(
                Library(model.path, open_generation(model.path)),
                data,
                RouteJob(source, target, ["direct", *pivots]),
            )
            pictures.append(
                plot(
                    f"{source}-{target}",
                    table(experiment, pivots, list(map(int, arguments.sizes.split(",")))),
                )
            )
    arguments.plot.write_text(svg.stacked(pictures), "utf-8")


if __name__ == "__main__":
    main()
