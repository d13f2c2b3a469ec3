"""A glossary's entries for one pair of languages, by the key of their source."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property
from typing import NamedTuple

import regex

from dragoman.text.concepts import Concept
from dragoman.text.endings import cuts, unaccented
from dragoman.text.languages import variants
from dragoman.text.terms import is_inside_word, key_of

_WORD = regex.compile(r"[\p{L}\p{M}]+")
_LONGEST_ACRONYM = 4


class Entry(NamedTuple):
    source: str
    target: str  # "" for a name that stays
    concept: Concept

    def fits(self, written: str) -> bool:
        """Letter case matters in names and acronyms: US is not us, nor is Green Lane a green lane."""
        acronym = self.source.isupper() and len(self.source) <= _LONGEST_ACRONYM
        cased = acronym or not self.target or self.source == self.target
        return not cased or all(
            ours.islower() or not theirs.islower() for ours, theirs in zip(self.source, written, strict=False)
        )

    def wording_in(self, language: str) -> str:
        return next(iter(terms_in(self.concept.terms, language)), "")


class Index:
    """Of two entries with one source, the first in the glossary wins, unless only the other has its case."""

    def __init__(self, concepts: Iterable[Concept], source: str, target: str) -> None:
        self.entries: dict[str, list[Entry]] = {}
        for entry in _entries(concepts, source, target):
            self.entries.setdefault(key_of(entry.source), []).append(entry)
        self.beginnings = {
            key[:end]
            for key in self.entries
            for end in range(1, len(key) + 1)
            if not is_inside_word(key, end)
        }

    @cached_property
    def words_by_stem(self) -> Mapping[str, Sequence[str]]:
        found = defaultdict(list)
        for word in dict.fromkeys(word for key in self.entries for word in _WORD.findall(key)):
            for stem, _ in cuts(unaccented(word)):
                found[stem].append(word)
        return dict(found)


def terms_in(terms: Mapping[str, Sequence[str]], language: str) -> list[str]:
    """Those in the language's own variant first."""
    return [term for tag in _serving(language, tuple(terms)) for term in terms[tag]]


@cache
def _serving(language: str, tags: tuple[str, ...]) -> list[str]:
    return variants(language, tags)


def _entries(concepts: Iterable[Concept], source: str, target: str) -> Iterator[Entry]:
    for concept in concepts:
        if concept.name:
            yield Entry(concept.name, "", concept)
        for wording in terms_in(concept.terms, target)[:1]:
            for term in (*terms_in(concept.terms, source), *terms_in(concept.deprecated, source)):
                yield Entry(term, wording, concept)
