"""Which language a whole text is in."""

from collections.abc import Sequence
from functools import cache, cached_property

from py3langid.langid import MODEL_FILE, LanguageIdentifier

from dragoman.text.languages import as_tag, family

_SAMPLE = 100  # lines
_FEWEST_BYTES, _TELLING_BYTES = 40, 300  # to name a language, and to contradict a name
_PLAUSIBLE = 4  # a language among this many of the likeliest may be right: close ones are mistaken
_SURE = 0.9
_LABELS = {"nb": "no", "fil": "tl"}


@cache
def load_identifier() -> LanguageIdentifier:
    """Loading it takes longer than identifying a folder of files."""
    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)


def label_of(language: str) -> str:
    """The identifier's name for it."""
    bare = family(language).partition("-")[0]
    return _LABELS.get(bare, bare)


class Guess:
    def __init__(self, lines: Sequence[str], identifier: LanguageIdentifier) -> None:
        self._identifier = identifier
        self._sample = " ".join(line[:500] for line in lines[:: len(lines) // _SAMPLE + 1])
        self._size = len("".join(filter(str.isalpha, self._sample)).encode())

    @cached_property
    def language(self) -> str | None:
        """None if the text does not tell."""
        sure = self._size >= _FEWEST_BYTES and self._ranking[0][1] >= _SURE
        return as_tag(self._ranking[0][0]) if sure else None

    def allows(self, language: str) -> bool:
        """It gets the benefit of every doubt."""
        return self._size < _TELLING_BYTES or self._is_among(language, _PLAUSIBLE)

    def agrees_with(self, language: str) -> bool:
        """For where a wrong yes costs more than a wrong no."""
        return self._is_among(language, _PLAUSIBLE if self._size < _TELLING_BYTES else 1)

    def _is_among(self, language: str, likeliest: int) -> bool:
        if not self.language or (label := label_of(language)) not in self._identifier.labels:
            return True
        return label in dict(self._ranking[:likeliest])

    @cached_property
    def _ranking(self) -> list[tuple[str, float]]:
        return self._identifier.rank(self._sample.encode(errors="replace").decode())
