"""Why a translation came out as it did, as plain text."""

import math
from collections.abc import Iterator

from rich.cells import cell_len

from dragoman.engines.base import Phrase, Translation
from dragoman.views.text import padded
from dragoman.views.votes import vote_lines


def explanation(source: str, translation: Translation) -> str:
    total = f"  {translation.engine} engine, score {translation.score:.2f}"
    match = [
        f"  {own.percent}% {own.kind} match at {own.origin or 'a correction'}: {own.source}"
        for own in [translation.match]
        if own
    ]
    return "\n".join([source, *_steps(source, translation), *match, *_confidence(translation), total, ""])


def _confidence(translation: Translation) -> Iterator[str]:
    if translation.confidence is None:
        return
    marked, done = "", 0
    for span in translation.doubtful:
        marked, done = f"{marked}{translation.text[done : span.start]}⟦{span.of(translation.text)}⟧", span.end
    yield f"  confidence {translation.confidence:.0%}" + f": {marked}{translation.text[done:]}" * bool(marked)


def _steps(source: str, translation: Translation) -> Iterator[str]:
    for leg in translation.legs:
        yield from _steps(source, leg)
        source = leg.text
    if not translation.legs:
        yield f"→ {translation.text}"
        yield from _table(source, translation) if translation.phrases else vote_lines(translation)


def _table(source: str, translation: Translation) -> list[str]:
    rows = [("source", "translation", "p(t|s)", "fluency", "jump", "score")]
    rows += [
        (phrase.source.of(source), phrase.target.of(translation.text), *_figures(phrase))
        for phrase in translation.phrases
    ]
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    return [
        "  " + "  ".join(padded(cell, widths[column], left=column < 2) for column, cell in enumerate(row))
        for row in rows
    ]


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
