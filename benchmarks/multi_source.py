"""Translates multi30k into English from German, French and Czech: alone, and together by each method."""

import argparse
import tempfile
import time
from pathlib import Path

import dragoman
from dragoman.formats.files import read_lines

SOURCES = ("de", "fr", "cs")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the multi30k folder")
    data = parser.parse_args().data
    test = {tag: read_lines(data / f"test.{tag}") for tag in (*SOURCES, "en")}
    with tempfile.TemporaryDirectory() as folder:
        pairs, dev = [f"{tag}-en" for tag in SOURCES], [data / f"dev.{tag}" for tag in test]
        model = dragoman.train([data / f"train.{tag}.xz" for tag in test], folder, pairs=pairs, dev=dev)
        (entry,) = model.info()["multi_source"]
        dev_scores = {f"from {pair['source']}": pair["dev_scores"]["bleu"] for pair in model.info()["pairs"]}
        ways = {f"from {tag}": {"texts": test[tag], "source": tag} for tag in SOURCES}
        together = {"texts": test["de"], "source": "de", "also": {tag: test[tag] for tag in SOURCES[1:]}}
        ways |= {
            method: together | {"method": method} for method in entry["dev_scores"] if method != "single"
        }
        print("| | Dev BLEU | BLEU | chrF | Seconds |")
        for name, arguments in ways.items():
            start = time.perf_counter()
            texts = model.translate(**arguments)
            seconds, scores = time.perf_counter() - start, dragoman.score(texts, test["en"])
            title, on_dev = (
                name + " (default)" * (name == entry["method"]),
                (dev_scores | entry["dev_scores"])[name],
            )
            print(f"| {title} | {on_dev:.2f} | {scores['bleu']:.2f} | {scores['chrf']:.2f} | {seconds:.1f} |")


if __name__ == "__main__":
    main()
