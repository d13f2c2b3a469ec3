"""Default training on harder data: many languages with little text, a foreign corpus, and planted noise."""

import argparse
import random
import tempfile
from pathlib import Path

import dragoman
from dragoman.engines.base import Request
from dragoman.engines.phrase.engine import PhraseEngine
from dragoman.engines.phrase.tuning import default_weights
from dragoman.formats.files import read_lines

FOREIGN_PAIRS, NOISY_PAIRS = 200_000, 5000


def tested(model: dragoman.Model, corpus: Path, source: str, target: str) -> str:
    texts = model.translate(read_lines(corpus / f"test.{source}"), source, target)
    return "{bleu:.2f} / {chrf:.2f}".format(
        **dragoman.score(texts, read_lines(corpus / f"test.{target}"), target=target)
    )


def tuning_gain(model: dragoman.Model, corpus: Path, source: str, target: str) -> float:
    tuned = model.engine(source, target)
    untuned = PhraseEngine("", tuned.parts, default_weights(tuned.parts), tuned.settings)
    segments = map(tuned.parts.source.tokeniser.segment, read_lines(corpus / f"dev.{source}"))
    requests = [Request(segment, source, target) for segment in segments]
    after, before = (
        dragoman.score(
            [best.text for best, *_ in engine.translate(requests)],
            read_lines(corpus / f"dev.{target}"),
            target=target,
        )
        for engine in (tuned, untuned)
    )
    return after["bleu"] - before["bleu"]


def languages(corpus: Path, folder: Path) -> None:
    print(f"| Language | Into English | Tuning | From English | Tuning |\n{'|---' * 5}|")
    for tag in sorted({path.suffix[1:] for path in corpus.glob("dev.*")} - {"en", "ids"}):
        training, dev = (
            [corpus / name.format(own) for own in (tag, "en")] for name in ("train.{}.xz", "dev.{}")
        )
        model = dragoman.train(training, folder / tag, dev=dev)
        cells = (
            f"{tested(model, corpus, *pair)} | {tuning_gain(model, corpus, *pair):+.2f}"
            for pair in ((tag, "en"), ("en", tag))
        )
        print(f"| {tag} | {' | '.join(cells)} |", flush=True)


def additions(corpus: Path, foreign: Path, folder: Path) -> None:
    """From English into French."""
    own, others = (
        list(zip(*(read_lines(place / f"train.{tag}.xz") for tag in ("en", "fr")), strict=True))
        for place in (corpus, foreign)
    )
    generator = random.Random(0)

    def planted(copy: bool) -> list[tuple[str, str]]:
        pairs = list(own)
        for pair in generator.sample(own, NOISY_PAIRS):
            noise = pair[0], pair[0] if copy else generator.choice(own)[1]
            pairs.insert(generator.randrange(len(pairs)), noise)
        return pairs

    cases = {
        "alone": [own],
        "foreign": [own, others[:FOREIGN_PAIRS]],
        "misaligned": [planted(copy=False)],
        "untranslated": [planted(copy=True)],
    }
    for name, corpora in cases.items():
        (folder / name).mkdir()
        for number, pairs in enumerate(corpora):
            for tag, lines in zip(("en", "fr"), zip(*pairs, strict=True), strict=True):
                (folder / name / f"corpus{number}.{tag}").write_text("\n".join(lines), "utf-8")
        dev = [corpus / "dev.en", corpus / "dev.fr"]
        model = dragoman.train(folder / name, folder / f"{name} model", pairs="en-fr", dev=dev)
        print(f"| {name} | {tested(model, corpus, 'en', 'fr')} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="has train.LANGUAGE.xz, dev.LANGUAGE and test.LANGUAGE")
    parser.add_argument("--foreign", type=Path, help="a corpus to add; without it, every language is trained")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if arguments.foreign:
            additions(arguments.corpus, arguments.foreign, Path(folder))
        else:
            languages(arguments.corpus, Path(folder))


if __name__ == "__main__":
    main()
