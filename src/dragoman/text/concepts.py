"""What a glossary holds."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple


class Concept(NamedTuple):
    """One entry of a glossary."""

    # By normalised language tag, the preferred term first. Any of them is recognised in a source.
    terms: Mapping[str, Sequence[str]]
    name: str = ""  # instead of terms: a name that stays as it is in every language
    origin: str = ""  # its file and line
    # Recognised in a source too, but never written. A language that has only these is not in `terms`.
    deprecated: Mapping[str, Sequence[str]] = {}
