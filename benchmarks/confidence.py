"""How well confidence foretells the edits on `office` and `multi30k`; or new default weights for it."""

import argparse
import tempfile
from collections.abc import Iterator
from itertools import compress
from pathlib import Path

import numpy as np

import dragoman
from dragoman.engines.base import Request, Translation
from dragoman.engines.confidence.engine import is_open
from dragoman.engines.confidence.evidence import Evidence
from dragoman.engines.confidence.outcomes import outcome_of
from dragoman.engines.confidence.scale import Outcome, Scale
from dragoman.formats.files import read_lines
from dragoman.kernels.ragged import Array, Ragged
from dragoman.model.layers import witness_of

PAIRS = {"office": "en-de,en-fr,fr-de,en-es,es-de,de-en", "multi30k": "de-en,fr-en,cs-en"}
RUNS = [
    ("office", "en", "de", "direct"),
    ("office", "en", "de", "via:fr"),
    ("office", "en", "de", "auto"),
    ("office", "en", "fr", "direct"),
    ("office", "de", "en", "direct"),
    ("office", "de", "fr", "auto"),
    ("multi30k", "de", "en", "direct"),
    ("multi30k", "fr", "en", "direct"),
    ("multi30k", "cs", "en", "direct"),
]
CHAINS = [("office", *pair.split("-"), "auto") for pair in ("de-fr", "de-es", "es-en", "fr-en")]


class Run:
    def __init__(
        self, model: dragoman.Model, data: Path, part: str, source: str, target: str, route: str
    ) -> None:
        self.model, self.pair = model, (source, target)
        self.sources, self.references = (list(read_lines(data / f"{part}.{tag}")) for tag in self.pair)
        self.results = [best for best, *_ in model.alternatives(self.sources, source, target, route=route)]

    def examples(self) -> tuple[Evidence, Outcome]:
        requests = [
            Request(self.model.tokeniser(self.pair[0]).segment(own), *self.pair) for own in self.sources
        ]
        chosen, witness = (
            list(map(is_open, requests, self.results)),
            witness_of(self.model._library, *self.pair),
        )
        assert witness
        evidence = witness.evidence(list(compress(requests, chosen)), list(compress(self.results, chosen)))
        references = list(compress(self.references, chosen))
        return evidence, outcome_of(evidence.segments, references, self.model.tokeniser(self.pair[1]))

    def figures(self) -> Iterator[str]:
        target = self.model.tokeniser(self.pair[1])
        segments = [target.segment(own.text) for own in self.results]
        outcome = outcome_of(segments, self.references, target)
        confidence = np.array([own.confidence or 0 for own in self.results])
        chances = np.concatenate(
            [
                by_token(own, [t.start for t in s.tokens])
                for own, s in zip(self.results, segments, strict=True)
            ]
        )
        kept, chances = outcome.kept[chances >= 0], chances[chances >= 0]
        doubtful = chances <= 1 / 3
        yield f"{100 * outcome.edits.sum() / outcome.lengths.sum():.1f}"
        for order in (confidence, -outcome.edits / outcome.lengths, -confidence):
            yield f"{first_fifth(order, outcome):.2f}"
        yield f"{np.corrcoef(confidence, outcome.shares)[0, 1]:.2f}"
        yield f"{calibration_error(confidence, outcome.shares):.3f}"
        yield f"{auc(chances, kept):.3f}"
        yield f"{calibration_error(chances, kept):.3f}"
        yield f"{doubtful.mean():.0%}"
        yield f"{1 - kept[doubtful].mean():.0%} ({1 - kept.mean():.0%})"


def by_token(translation: Translation, starts: list[int]) -> list[float]:
    """-1 for punctuation."""
    chances = {word.span.start: word.confidence for word in translation.words}
    return [chances.get(start, -1) for start in starts]


def first_fifth(order: Array, outcome: Outcome) -> float:
    """Its edits per word, over those of all segments."""
    rows = np.argsort(order, kind="stable")[: len(order) // 5]
    return float(
        outcome.edits[rows].sum()
        / outcome.edits.sum()
        / (outcome.lengths[rows].sum() / outcome.lengths.sum())
    )


def calibration_error(chances: Array, truth: Array) -> float:
    """The mean gap between what is foretold and what happens, over ten groups of equal size."""
    tenths = np.array_split(np.argsort(chances, kind="stable"), 10)
    return float(np.mean([abs(chances[rows].mean() - truth[rows].mean()) for rows in tenths]))


def auc(chances: Array, kept: Array) -> float:
    changed = np.sort(chances[~kept])
    below = changed.searchsorted(chances[kept], "left") + changed.searchsorted(chances[kept], "right")
    return float(below.mean() / 2 / len(changed))


def pooled_scale(examples: list[tuple[Evidence, Outcome]]) -> Scale:
    evidence, outcomes = zip(*examples, strict=True)
    whole = evidence[0]._replace(tokens=Ragged.concatenate([own.tokens for own in evidence]))
    return Scale({}, {}).fitted(whole, Outcome(*map(np.concatenate, zip(*outcomes, strict=True))), 3.0)


def trained(data: Path, folder: Path) -> dragoman.Model:
    tags = sorted(set(PAIRS[data.name].replace(",", "-").split("-")))
    train, dev = ([data / name.format(tag) for tag in tags] for name in ("train.{}.xz", "dev.{}"))
    return dragoman.train(train, folder / data.name, dev=dev, pairs=PAIRS[data.name])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that has office and multi30k")
    parser.add_argument(
        "--models", type=Path, help="a folder with their models, if those are trained already"
    )
    parser.add_argument("--part", default="test", choices=["dev", "test"])
    parser.add_argument("--defaults", action="store_true", help="print the default weights, fitted on dev")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        models = {
            name: dragoman.load(options.models / name)
            if options.models
            else trained(options.data / name, Path(folder))
            for name in PAIRS
        }

        def run(corpus: str, *way: str) -> Run:
            return Run(
                models[corpus], options.data / corpus, "dev" if options.defaults else options.part, *way
            )

        if options.defaults:
            groups = [way for way in RUNS if way[-1] == "direct"], CHAINS
            columns = [own for ways in groups for own in pooled_scale([run(*way).examples() for way in ways])]
            for name in columns[0]:
                print(f'    "{name}": {tuple(round(own.get(name, 0.0), 2) for own in columns)},')
            return
        print(
            "| Corpus | Pair | Route | TER | Least sure fifth | Best possible | Surest fifth | Correlation "
            "| Segment error | Word AUC | Word error | Doubtful | Changed (of all) |"
        )
        for corpus, source, target, route in RUNS:
            cells = corpus, f"{source}-{target}", route, *run(corpus, source, target, route).figures()
            print("| " + " | ".join(cells) + " |", flush=True)


if __name__ == "__main__":
    main()
