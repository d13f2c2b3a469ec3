"""Latvian to Swahili through three pivots, with the two halves trained on different verses."""

import argparse
import tempfile
import time
from pathlib import Path

import dragoman
from dragoman.formats.files import read_lines

PIVOTS = ["en", "fr", "de"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the bible folder")
    data, tags = parser.parse_args().data, ["lv", "sw", *PIVOTS]
    texts, dev = (
        {tag: read_lines(data / f"train.{tag}.xz") for tag in tags},
        [data / f"dev.{tag}" for tag in tags],
    )
    lines, references = read_lines(data / "test.lv"), read_lines(data / "test.sw")

    def report(title: str, model: dragoman.Model, **options: str | int) -> None:
        start = time.perf_counter()
        scores = dragoman.score(model.translate(lines, "lv", "sw", **options), references)
        print(
            f"| {title} | {scores['bleu']:.2f} | {scores['chrf']:.2f} | {time.perf_counter() - start:.1f} |",
            flush=True,
        )

    with tempfile.TemporaryDirectory() as scratch:
        files = []
        for parity, rare in enumerate(tags[:2]):
            for tag in (rare, *PIVOTS):
                files.append(Path(scratch, f"{rare}-half.{tag}"))
                files[-1].write_text("".join(line + "\n" for line in texts[tag][parity::2]), "utf-8")
        bridges = [f"{way}:lv,{tag},sw" for way in ("table", "data") for tag in PIVOTS]
        pairs = ["lv-sw", *(f"{tag}-lv" for tag in PIVOTS)]  # with these, data is generated both ways
        model = dragoman.train(
            files, Path(scratch, "pivoted"), pairs=pairs, pivots=PIVOTS, bridges=bridges, dev=dev
        )
        print("| | BLEU | chrF | Seconds |")
        for tag in PIVOTS:
            report(f"via:{tag}", model, route=f"via:{tag}")
            report(f"via:{tag}, 5 pivot texts", model, route=f"via:{tag}", pivot_texts=5)
            for way in ("table", "data"):
                report(f"{way}:{tag}", model, route=f"{way}:{tag}")
        for route in (f"{way}:{','.join(PIVOTS)}" for way in ("via", "table", "data")):
            report(route, dragoman.tune_routes(model, pairs="lv-sw", route=route), route=route)
        model = dragoman.tune_routes(model, pairs="lv-sw")
        report(
            "auto: "
            + next(r["route"] for r in model.info()["routes"] if (r["source"], r["target"]) == ("lv", "sw")),
            model,
        )
        half = {tag: texts[tag][::2] for tag in tags[:2]}
        report("direct, on one half", dragoman.train(half, Path(scratch, "direct"), pairs="lv-sw", dev=dev))


if __name__ == "__main__":
    main()
