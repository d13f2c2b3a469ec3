"""A CTranslate2 model, our engines and their consensus, tuned on dev and scored on test.

Make the model with:
ct2-transformers-converter --model google-t5/t5-small --output_dir t5 --quantization int8 \\
    --copy_files tokenizer.json
"""

import argparse
import tempfile
from pathlib import Path
from statistics import mean

import dragoman
from dragoman.formats.files import read_lines


def gain(data: Path, neural: Path, folder: Path, source: str, target: str) -> float:
    """Prints a row of the table. The gain is over the better of the two."""
    train, dev, test = (
        [data / pattern.format(tag) for tag in (source, target)]
        for pattern in ("train.{}.xz", "dev.{}", "test.{}")
    )
    lines, references = map(read_lines, test)
    dragoman.train(train, folder, pairs=f"{source}:{target}", dev=dev)
    model = dragoman.add_engine(folder, "neural", ctranslate2=neural)
    scores = [
        dragoman.score(model.translate(lines, route=route), references, ["bleu", "chrf"], target)
        for route in ("direct", "neural", "auto")
    ]
    ours, theirs, together = (own["bleu"] for own in scores)
    cells = " | ".join("{bleu:.2f} / {chrf:.2f}".format(**own) for own in scores)
    print(f"| {data.name} | {cells} | {together - max(ours, theirs):+.2f} |", flush=True)
    return together - max(ours, theirs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("neural", type=Path, help="the converted model")
    parser.add_argument(
        "data", type=Path, nargs="+", help="folders with train.en.xz, dev.en, test.en and so on"
    )
    parser.add_argument("--pair", nargs=2, default=["en", "de"])
    arguments = parser.parse_args()
    print("| BLEU / chrF | Ours | Neural | Consensus | Gain |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        gains = [
            gain(data, arguments.neural, Path(scratch, str(number)), *arguments.pair)
            for number, data in enumerate(arguments.data)
        ]
    print(f"Mean gain: {mean(gains):+.2f} BLEU")


if __name__ == "__main__":
    main()
