"""Glossaries: as users give them, and as a model keeps one."""

import json
import os
from collections.abc import Mapping, Sequence
from typing import NamedTuple, Self

import numpy as np

from dragoman.engines.terms.index import Index
from dragoman.errors import DragomanError
from dragoman.formats.files import AnyPath
from dragoman.kernels.ragged import Array
from dragoman.progress import Progress
from dragoman.text.concepts import Concept
from dragoman.text.languages import normalise


class Glossary:
    """Read once, for any number of calls and models."""

    def __init__(self, concepts: Sequence[Concept]) -> None:
        self.concepts = concepts
        self._indexes: dict[tuple[str, str], Index] = {}

    def index(self, source: str, target: str) -> Index:
        if (source, target) not in self._indexes:
            self._indexes[source, target] = Index(self.concepts, source, target)
        return self._indexes[source, target]

    def require_any(self, pairs: Sequence[tuple[str, str]]) -> None:
        if self.concepts and not any(self.index(*pair).entries for pair in pairs):
            languages = ", ".join(sorted({tag for concept in self.concepts for tag in concept.terms}))
            wanted = " and ".join(pairs[0]) if len(pairs) < 3 else "any two of the model's languages"
            raise DragomanError(
                f"the glossary has no term in both of {wanted}; its languages are: {languages}"
            )


Terms = Glossary | AnyPath | Sequence[AnyPath] | Mapping[str, str]
"""Files, or the target's wording by source term. A name that stays is its own wording."""


class PackedGlossary(NamedTuple):
    """As bytes, so that opening a model need not parse it."""

    encoded: Array

    @classmethod
    def of(cls, glossary: Glossary) -> Self:
        return cls(np.frombuffer(json.dumps([own._asdict() for own in glossary.concepts]).encode(), np.uint8))

    @classmethod
    def unpack(cls, data: bytes) -> Glossary:
        return cls(np.frombuffer(data, np.uint8)).glossary()

    def glossary(self) -> Glossary:
        return Glossary([Concept(**fields) for fields in json.loads(self.encoded.tobytes())])


def load_glossary(
    terms: Terms, source: str | None = None, target: str | None = None, *, progress: Progress | None = None
) -> Glossary:
    """From TBX, CSV, TSV or XLSX. The languages are needed where the terms do not name theirs."""
    if isinstance(terms, Glossary):
        return terms
    pair = (normalise(source), normalise(target)) if source and target else None
    if isinstance(terms, Mapping):
        return Glossary([_concept(term, wording, pair) for term, wording in terms.items()])
    from dragoman.formats.glossary import read_glossary

    return Glossary(
        read_glossary(
            [terms] if isinstance(terms, str | os.PathLike) else terms, pair, progress or Progress()
        )
    )


def _concept(term: str, wording: str, pair: tuple[str, str] | None) -> Concept:
    if not pair:
        raise DragomanError(
            "a glossary that is a mapping needs one source and one target language; name them"
        )
    if not all(isinstance(text, str) and text.strip() for text in (term, wording)):
        raise DragomanError(f"the glossary maps {term!r} to {wording!r}; give some text on both sides")
    if term == wording:
        return Concept({}, name=term.strip())
    return Concept({pair[0]: [term.strip()], pair[1]: [wording.strip()]})
