"""Why a translation came out as it did, as plain text."""

import math

from rich.cells import cell_len

from dragoman.engines.base import Phrase, Translation


def explanation(source: str, translation: Translation) -> str:
    rows = [("source", "translation", "p(t|s)", "fluency", "jump", "score")]
    rows += [
        (phrase.source.of(source), phrase.target.of(translation.text), *_figures(phrase))
        for phrase in translation.phrases
    ]
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    table = [
        "  " + "  ".join(_padded(cell, widths[column], left=column < 2) for column, cell in enumerate(row))
        for row in rows
    ]
    total = f"  {translation.engine} engine, score {translation.score:.2f}"
    return "\n".join([source, f"→ {translation.text}", *(table if translation.phrases else []), total, ""])


def _figures(phrase: Phrase) -> tuple[str, str, str, str]:
    features = phrase.features
    direct = features.get("p(target|source)")
    chance = "-" if direct is None else f"{math.exp(direct):.2f}"
    chance = "copied" if features["unknown"] else "guessed" if features.get("guessed") else chance
    return (
        chance,
        f"{features['language model']:.2f}",
        f"{abs(features['distortion']):.0f}",
        f"{phrase.score:.2f}",
    )


def _padded(cell: str, width: int, left: bool) -> str:
    padding = " " * (width - cell_len(cell))
    return cell + padding if left else padding + cell
