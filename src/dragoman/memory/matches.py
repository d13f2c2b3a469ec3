"""What a search of the translation memory finds."""

from typing import NamedTuple

IN_CONTEXT, EXACT, REPAIRED, FUZZY = "in context", "exact", "repaired", "fuzzy"
ALIGNED, SUSPECT, AMBIGUOUS = "aligned automatically", "suspect", "its numbers are ambiguous"


class Context(NamedTuple):
    """Where a segment stands."""

    key: str = ""  # its id in its file
    before: str = ""  # the source segment before it

    def fit(self, other: "Context") -> int:
        """0 if they have nothing in common. An id says most, and speaks against a neighbour if it differs."""
        if self.key and self.key == other.key:
            return 3
        return 1 + (self.key == other.key) if self.before and self.before == other.before else 0


class Match(NamedTuple):
    source: str
    target: str
    percent: int  # word-level edit similarity; 100 only for the same text
    kind: str
    origin: str  # a file and line, or who gave the correction
    date: str = ""
    correction: int = 0  # its number, if it is one
    doubt: str = ""  # why it is only offered, and never overrides the engines
    translation: str = ""  # the target, with the query's numbers and placeholders where it has others

    @property
    def overrides(self) -> bool:
        return self.kind != FUZZY and not self.doubt

    def is_used_as(self, text: str) -> bool:
        return self.overrides and self.translation.strip() == text.strip()
