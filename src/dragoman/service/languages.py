"""The served languages: their names, and which of them a text is in."""

from collections.abc import Sequence

from dragoman.text.identifying import label_of, load_identifier

_SAMPLE = 2000  # characters


def detect(text: str, languages: Sequence[str]) -> list[tuple[str, float]]:
    """Each with its confidence from 0 to 100, the likeliest first. Text in none of them has low ones."""
    sample = text[:_SAMPLE].encode(errors="replace").decode()
    chances = dict(load_identifier().rank(sample)) if any(map(str.isalpha, sample)) else {}
    found = sorted(languages, key=lambda tag: -chances.get(label_of(tag), 0))
    return [(tag, round(100 * float(chances.get(label_of(tag), 0)), 1)) for tag in found]
