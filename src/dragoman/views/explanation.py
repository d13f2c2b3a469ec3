"""Why a translation came out as it did, as plain text."""

import math

from rich.cells import cell_len

from dragoman.engines.base import Phrase, Translation
from dragoman.views.text import padded
from dragoman.views.votes import vote_lines


def explanation(source: str, translation: Translation) -> str:
    rows = [("source", "translation", "p(t|s)", "fluency", "jump", "score")]
    rows += [
        (phrase.source.of(source), phrase.target.of(translation.text), *_figures(phrase))
        for phrase in translation.phrases
    ]
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    table = [
        "  " + "  ".join(padded(cell, widths[column], left=column < 2) for column, cell in enumerate(row))
        for row in rows
    ]
    total = f"  {translation.engine} engine, score {translation.score:.2f}"
    return "\n".join(
        [
            source,
            f"→ {translation.text}",
            *(table if translation.phrases else []),
            *vote_lines(translation),
            total,
            "",
        ]
    )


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
