"""The translation memory: search over `europarl`, and BLEU by match band on `office`. It needs rapidfuzz."""

import argparse
import random
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cache, partial
from itertools import count
from pathlib import Path

import numpy as np

import dragoman
from dragoman.formats.files import read_lines
from dragoman.text.segments import Kind, Tokeniser, kind_of

PAIRS = ("en-de", "de-en", "en-fr")
BANDS = {"100": (100, 100), "85-99": (85, 99), "70-84": (70, 84), "50-69": (50, 69), "70 or more": (70, 100)}
LEAST = 70


def opened(folder: Path, data: Path, pairs: str, effort: str) -> dragoman.Model:
    if folder.exists():
        return dragoman.load(folder)
    tags = dict.fromkeys(pairs.replace(",", "-").split("-"))
    train, dev = ([data / name.format(tag) for tag in tags] for name in ("train.{}.xz", "dev.{}"))
    return dragoman.train(train, folder, dev=dev, pairs=pairs, effort=effort)


def timed(name: str, call: Callable[[str], object], texts: list[str]) -> None:
    """One call for each text, after one that opens the files."""
    call(texts[0])
    times = []
    for text in texts:
        start = time.process_time()
        call(text)
        times.append(1000 * (time.process_time() - start))
    median, slow = np.quantile(times, [0.5, 0.99])
    print(f"{name}: {len(texts):,} calls, median {median:.2f} ms, 99% {slow:.1f} ms")


def edited(line: str, words: list[str], chance: random.Random) -> str:
    """With about a sixth of its words dropped, replaced or followed by another."""
    edits = (
        ("", other, f"{word} {other}", word) for word in line.split() for other in [chance.choice(words)]
    )
    return " ".join(filter(None, (chance.choices(own, [1, 1, 1, 15])[0] for own in edits)))


def coded(lines: Iterable[str], tokeniser: Tokeniser, codes: dict[str, int]) -> list[str]:
    """A character for each word, in which form rapidfuzz is quickest."""
    rows = (
        (piece.strip().lower().replace("’", "'") for piece in tokeniser.segment(line).pieces)
        for line in lines
    )
    return ["".join(chr(codes[word]) for word in row if word and is_word(word)) for row in rows]


@cache
def is_word(token: str) -> bool:
    return kind_of(token) not in (Kind.MARK, Kind.TAG)


def search(model: dragoman.Model, data: Path) -> None:
    from rapidfuzz.distance import Levenshtein
    from rapidfuzz.process import extractOne

    stored, chance = read_lines(data / "train.fr.xz"), random.Random(0)
    unseen = read_lines(data / "test.fr")
    words = " ".join(unseen).split()
    sets = {
        "test lines": unseen,
        "edited lines": [edited(own, words, chance) for own in chance.sample(stored, 1000)],
    }
    tokeniser, codes = model.tokeniser("fr"), defaultdict(count(0x10000).__next__)
    memory = coded(stored, tokeniser, codes)
    print(f"{len(stored):,} segments")
    for name, texts in sets.items():
        timed(f"matches, {name}", lambda text: model.matches(text, "fr", "en", least=LEAST), texts)
        agreed = []
        for query, found in zip(
            coded(texts, tokeniser, codes), model.matches(texts, "fr", "en", least=LEAST), strict=True
        ):
            best = extractOne(
                query, memory, scorer=Levenshtein.normalized_similarity, score_cutoff=LEAST / 100 - 1e-6
            )
            if best and query:
                ours = coded((match.source for match in found), tokeniser, codes)
                agreed.append(
                    any(Levenshtein.normalized_similarity(query, own) >= best[1] - 1e-6 for own in ours[:1])
                )
        print(f"  as similar as by exhaustive search: {sum(agreed):,} of {len(agreed):,}")
    for tag in ("fr", "en"):
        lines = (line.split() for line in read_lines(data / f"test.{tag}"))
        phrases = [
            " ".join(own[3 : 4 + number % 3])
            for number, own in enumerate(lines)
            if own[3:] and own[3].isalpha()
        ]
        timed(
            f"concordance in {tag}",
            partial(model.concordance, source="fr", target="en", in_target=tag == "en"),
            phrases[:300],
        )


def bands(model: dragoman.Model, data: Path, part: str) -> None:
    print("| Pair | Match | Segments | Raw match | `example` | `phrase` | Default |")
    print("|---|---|--:|--:|--:|--:|--:|")
    for name in PAIRS:
        pair = name.split("-")
        texts, references = (read_lines(data / f"{part}.{tag}") for tag in pair)
        matches = model.matches(texts, *pair, least=50, most=1)
        systems = [[own[0].target if own else "" for own in matches]]
        systems += [model.translate(texts, *pair, engine=engine) for engine in ("example", "phrase", None)]
        for band, (low, high) in BANDS.items():
            if rows := [row for row, own in enumerate(matches) if own and low <= own[0].percent <= high]:
                wanted = [references[row] for row in rows]
                scores = (
                    dragoman.score([own[row] for row in rows], wanted, ["bleu"])["bleu"] for own in systems
                )
                print(f"| {name} | {band} | {len(rows)} | {' | '.join(f'{own:.2f}' for own in scores)} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["search", "bands"])
    parser.add_argument("--data", type=Path, default=Path(__file__).parents[2] / "shared" / "data")
    parser.add_argument("--model", type=Path, help="where the model is kept between runs")
    parser.add_argument("--part", choices=["dev", "test"], default="test")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.model or Path(scratch, "model")
        if options.what == "search":
            data = options.data / "europarl"
            search(opened(folder, data, "fr-en", "fast"), data)
        else:
            data = options.data / "office"
            bands(opened(folder, data, ",".join(PAIRS), "default"), data, options.part)


if __name__ == "__main__":
    main()
