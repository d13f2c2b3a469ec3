"""Plants faults in public training sets, and counts what `corpus clean` and `corpus select` find.

Usage: python benchmarks/corpus_noise.py DATA_FOLDER
"""

import random
import sys
from collections import Counter
from pathlib import Path

import dragoman
from dragoman.formats.files import read_lines

FAULTS = ("shuffled", "shifted", "copied", "foreign")
# The corpus, the language beside English, the language that is planted in it, and how many pairs.
TASKS = [
    ("office", "fr", "es", 20_000),
    ("office", "pt", "es", 5_000),
    ("multi30k", "de", "fr", 10_000),
    ("bible", "zh", "uk", 5_000),
    ("bible", "sw", "eu", 5_000),
    ("bible", "chr", "de", 5_000),
    ("bible", "chr", "de", 500),
    ("office", "de", "nl", 500),
    ("multi30k", "cs", "de", 50),
]


def cleaning(data: Path, corpus: str, language: str, foreign: str, size: int) -> None:
    columns = (read_lines(data / corpus / f"train.{tag}.xz") for tag in ("en", language, foreign))
    rows = list({row[:2]: row for row in zip(*columns, strict=True)}.values())[:size]
    size, generator = len(rows), random.Random(1)
    each = size // 50
    labels = dict.fromkeys(range(size // 2, size // 2 + each), "shifted")
    scattered = generator.sample([at for at in range(size) if at not in labels], 3 * each)
    labels |= zip(scattered, ["shuffled", "copied", "foreign"] * each, strict=True)
    targets = [row[1] for row in rows]
    for at, label in labels.items():
        planted = generator.choice(rows)[1], rows[(at + 1) % size][1], rows[at][0], rows[at][2]
        targets[at] = planted[FAULTS.index(label)]
    result = dragoman.clean_corpus({"en": [row[0] for row in rows], language: targets}, threads=1)
    found = Counter(labels.get(reject.unit.line - 1) for reject in result.rejects)
    rates = " | ".join(f"{found[fault] / each:.0%}" for fault in FAULTS)
    others = Counter(reject.reason for reject in result.rejects if reject.unit.line - 1 not in labels)
    print(
        f"| {corpus} en-{language} | {size:,} | {rates} | {found[None] / (size - len(labels)):.2%} |",
        dict(others),
    )


def selection(data: Path, sample_size: int) -> None:
    general, wanted = (read_lines(data / corpus / "train.en.xz") for corpus in ("europarl", "office"))
    general, wanted = general[:38_000], random.Random(1).sample(wanted, 2000)
    sample = {"en": read_lines(data / "office" / "dev.en")[:sample_size]}
    result = dragoman.select_corpus({"en": general + wanted}, sample, threads=1)
    hits = sum(unit.line > len(general) for unit in result.units)
    print(
        f"sample of {sample_size}: precision {hits / len(result.units):.0%}, recall {hits / len(wanted):.0%}"
    )


if __name__ == "__main__":
    for task in TASKS:
        cleaning(Path(sys.argv[1]), *task)
    for lines in (50, 500):
        selection(Path(sys.argv[1]), lines)
