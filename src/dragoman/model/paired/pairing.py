"""Which documents are translations of each other."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from heapq import nlargest
from itertools import permutations
from typing import NamedTuple

from dragoman.formats.naming import Label, labels, plain_parts
from dragoman.model.paired.texts import Text
from dragoman.text.languages import family

_ANCHOR = re.compile(r"\d{2,}|[^\W\d_]{4,}")
_MOST_HOLDERS = 20  # of a word that still tells documents apart
_LEAST_LIKENESS, _LEAD = 0.02, 1.5


class Versions(NamedTuple):
    """One document in several languages."""

    texts: dict[str, Text]
    guessed: bool = False  # whether nothing in their names links them


def pair_texts(texts: Sequence[Text]) -> tuple[list[Versions], list[Text]]:
    """By name, from the strictest likeness to the loosest, and then by content. Also those left over."""
    readings = {text: _readings(text) for text in texts}
    likenesses: list[Callable[[Text, Label], Hashable]] = [
        lambda text, label: (label.rest, text.suffix),
        lambda text, label: (label.rest, text.is_keyed),
        lambda text, label: (label.rest[-1], text.suffix),
        lambda text, label: (label.rest[-1], text.is_keyed),
    ]
    groups: list[Versions] = []
    for likeness in likenesses:
        groups += _by_name(readings, likeness)
    groups += _by_content(readings)
    return sorted(groups, key=lambda group: min(text.name for text in group.texts.values())), list(readings)


def _readings(text: Text) -> list[Label]:
    """Its path with each label that its text bears out taken away, and then as it is."""
    folders, stem, _ = text.found
    named = [label for label in labels(folders, stem) if text.may_be_in(label.language)]
    return [*named, *([Label(text.language, plain_parts(folders, stem))] if text.language else [])]


def _by_name(
    readings: dict[Text, list[Label]], likeness: Callable[[Text, Label], Hashable]
) -> Iterator[Versions]:
    """Takes the texts that it pairs out of `readings`."""
    alike: dict[Hashable, dict[Text, str]] = defaultdict(dict)
    for text, own in readings.items():
        for label in own:
            alike[likeness(text, label)].setdefault(text, label.language)
    for members in sorted(alike.values(), key=len, reverse=True):
        free = {text: language for text, language in members.items() if text in readings}
        uses = Counter(free.values())
        # Of two in one language, nothing tells which is the partner, unless just one is named for it.
        named = Counter(language for text, language in free.items() if _is_named(text, language))
        chosen = {
            language: text
            for text, language in free.items()
            if uses[language] == 1 or (named[language] == 1 and _is_named(text, language))
        }
        # JSON files that name no language are settings, which only happen to share a name.
        settings = all(text.is_keyed and not _is_named(text, language) for language, text in chosen.items())
        if len(set(map(family, chosen))) > 1 and not settings:
            for text in chosen.values():
                del readings[text]
            yield Versions(chosen)


def _is_named(text: Text, language: str) -> bool:
    return any(label.language == language for label in labels(*text.found[:2]))


def _by_content(readings: dict[Text, list[Label]]) -> Iterator[Versions]:
    """Those that share far more names and numbers with each other than with the rest."""
    languages = {text: own[0].language for text, own in readings.items() if own and not text.is_keyed}
    best, every_language = _best_partners(languages), dict.fromkeys(languages.values())
    for text, own in languages.items():
        partners = (best[text, language] for language in every_language if (text, language) in best)
        mutual = [other for other in partners if other in readings and best.get((other, own)) is text]
        if mutual and text in readings:
            for member in (text, *mutual):
                del readings[member]
            yield Versions({languages[member]: member for member in (text, *mutual)}, guessed=True)


def _best_partners(languages: dict[Text, str]) -> dict[tuple[Text, str], Text]:
    """By text and other language, where one has a clear lead. Two texts alone have only each other."""
    if len(languages) == len(set(map(family, languages.values()))) == 2:
        return {(text, languages[other]): other for text, other in permutations(languages)}
    best = {}
    for (text, language), partners in _likeness(languages).items():
        (first, most), *others = nlargest(2, partners.items(), key=lambda item: item[1])
        if most >= _LEAST_LIKENESS and all(most >= _LEAD * score for _, score in others):
            best[text, language] = first
    return best


def _likeness(languages: dict[Text, str]) -> dict[tuple[Text, str], dict[Text, float]]:
    """By text and other language: the cosine of its rarer words with those of each text in that language."""
    holders: dict[str, list[Text]] = defaultdict(list)
    for text in languages:
        for word in _anchors(text.lines()):
            holders[word].append(text)
    shared = [
        texts
        for texts in holders.values()
        if len(texts) <= _MOST_HOLDERS and len({family(languages[text]) for text in texts}) > 1
    ]
    sizes: dict[Text, float] = defaultdict(float)
    for texts in shared:
        for text in texts:
            sizes[text] += 1 / len(texts)
    scores: dict[tuple[Text, str], dict[Text, float]] = defaultdict(lambda: defaultdict(float))
    for texts in shared:
        for text, other in permutations(texts, 2):
            if family(languages[text]) != family(languages[other]):
                scores[text, languages[other]][other] += (
                    1 / len(texts) / math.sqrt(sizes[text] * sizes[other])
                )
    return scores


def _anchors(lines: Iterable[str]) -> list[str]:
    return sorted({word.casefold() for line in lines for word in _ANCHOR.findall(line)})
