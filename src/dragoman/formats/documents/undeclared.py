"""Bilingual files that hold translations, and do not say in which language."""

from collections.abc import Sequence
from pathlib import Path

from dragoman.errors import DragomanError


def adopt(translations: Sequence[str], target: str, path: Path) -> list[str]:
    """The note that they are taken to be in `target`. They are refused if they read as another language."""
    if not translations:
        return []
    from dragoman.text.identifying import Guess, load_identifier  # py3langid costs start-up time

    if not (guess := Guess(translations, load_identifier())).agrees_with(target):
        cause = f"it declares no target language, and its translations read as {guess.language}, not {target}"
        raise DragomanError(f"{cause}; give --retarget to replace them, or declare their language", path)
    return [f"it declares no target language, so its translations were taken to be in {target}"]
