"""What every reader of translations yields."""

from collections.abc import Mapping
from enum import IntEnum
from typing import NamedTuple

from dragoman.formats.codes import Code, Coded, numbered


class Original(NamedTuple):
    """What a unit's file had besides its words."""

    coded: Mapping[str, Coded]  # by language: the texts that have inline codes
    notes: tuple[str, ...] = ()
    rich: bool = False  # whether it holds still more, such as properties, which no other format can take
    # The rest is for TMX, which is written again as it was.
    header: bytes = b""
    tu: bytes = b""
    languages: tuple[str, ...] = ()  # those with text
    variants: str = ""  # its second segments in one language

    @property
    def has_markup(self) -> bool:
        return bool(self.coded or self.notes or self.rich)

    @property
    def variation(self) -> str:
        """What tells it from another unit with the same words."""
        return self.variants + (repr(sorted(self.coded.items())) if self.coded else "")


def with_codes(texts: Mapping[str, Coded]) -> dict[str, Coded]:
    """For `Original.coded`."""
    return numbered(
        {tag: text for tag, text in texts.items() if any(isinstance(part, Code) for part in text)}
    )


class Made(IntEnum):
    """How a unit's texts came to be translations of each other."""

    BY_HAND = 0
    BY_ALIGNMENT = 1  # people translated the documents, and the sentence aligner paired these parts
    BY_MACHINE = 2  # or its file marks it as unchecked


class Unit(NamedTuple):
    """One segment in several languages."""

    texts: dict[str, str]  # by normalised language tag
    origin: str = ""  # the file's name, after its folders if another input has that name too
    line: int = 0
    date: str = ""  # ISO 8601, where the file gives one
    context: str = ""  # the unit's own id or key, where the file gives one
    original: Original | None = None  # only if the reader was asked for it
    made: Made = Made.BY_HAND

    def coded(self, language: str) -> Coded:
        """A text with its inline codes, if the reader was asked for originals."""
        if self.original and language in self.original.coded:
            return self.original.coded[language]
        return [text] if (text := self.texts.get(language)) else []


class Couple(NamedTuple):
    """A unit in the two languages of a bilingual file."""

    unit: Unit
    source: Coded
    target: Coded  # empty if it is not translated

    @property
    def notes(self) -> tuple[str, ...]:
        return self.unit.original.notes if self.unit.original else ()
