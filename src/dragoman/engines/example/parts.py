"""Aligns the parts of an example's translation, the frame, with those of a draft of the request."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

_NEAR = 2  # words
_FUNCTION_WORD, _STEM = 3, 4  # letters

Sources = frozenset[int]
"""Tokens of the request. Those that only the example's source has are numbered below 0."""


class Word(NamedTuple):
    """A token of a translation."""

    text: str
    gap: str  # before it
    symbol: str  # for spacing
    sources: Sources


Words = Sequence[Word]


class Swap(NamedTuple):
    """Some words of the frame, and those of the draft that take their place. Either may be none."""

    old: range
    new: range


def swaps(frame: Words, draft: Words, differences: Sequence[Sources]) -> list[Swap]:
    """In the frame's order. A difference is a stretch of the request with what the example has instead."""
    differing = frozenset[int]().union(*differences)
    frame = _reconciled(frame, draft, differing)
    draft = _with_heads(draft, frame)
    frame, draft = _adopted(frame, draft, differing), _adopted(draft, frame, differing)
    groups = _groups([*frame, *draft], differences)
    cuts, fragments = _runs(frame, groups), _runs(draft, groups)
    found, free = [], list(cuts)
    for new, own in fragments.items():
        fitting = [old for old in cuts if cuts[old] & own]
        if unused := [old for old in fitting if old in free]:
            old = max(unused, key=lambda old: _likeness(frame, draft, Swap(old, new)))
            free.remove(old)
        else:
            at = _place(
                frame, draft, new, groups, fitting[-1].stop if fitting else len(frame) * bool(new.start)
            )
            old = range(at, at)
        found.append(Swap(old, new))
    found += [Swap(old, range(0)) for old in free]
    return sorted(found, key=lambda swap: (swap.old.start, swap.old.stop))


def _reconciled(frame: Words, draft: Words, differing: Sources) -> list[Word]:
    """A long word that both have once translates the same in both, and the draft's links are the surer."""
    ours, theirs = (Counter(word.text.lower() for word in words) for words in (frame, draft))
    shared = {
        text: word.sources
        for word in draft
        if len(text := word.text.lower()) > _FUNCTION_WORD and ours[text] == theirs[text] == 1
    }
    return [
        word._replace(sources=shared[text] or word.sources - differing)
        if (text := word.text.lower()) in shared
        else word
        for word in frame
    ]


def _with_heads(draft: Words, frame: Words) -> list[Word]:
    """A compound translates what its last part does in the frame, if no other word of the draft does."""
    covered = sources_of(draft)
    heads = [word for word in frame if len(word.text) > _STEM and not word.sources & covered]
    return [
        word._replace(
            sources=word.sources | sources_of([own for own in heads if word.text.endswith(own.text.lower())])
        )
        for word in draft
    ]


def _adopted(words: Words, others: Words, differing: Sources) -> list[Word]:
    """A word with no link, which the other translation lacks, goes with the differing words beside it.

    A particle reaches further, as in "ne peut pas".
    """
    surplus = Counter(word.text.lower() for word in words) - Counter(word.text.lower() for word in others)
    adopted = list(words)
    for at, word in enumerate(words):
        if not word.sources and surplus[word.text.lower()] and word.text[0].isalnum():
            reach = _NEAR if len(word.text) < _FUNCTION_WORD else 1
            adopted[at] = word._replace(
                sources=sources_of(words[max(at - reach, 0) : at + reach + 1]) & differing
            )
    return adopted


def _groups(words: Words, differences: Sequence[Sources]) -> dict[int, int]:
    """By source that must be translated anew: its difference. A compound brings its other sources along."""
    groups = {source: number for number, own in enumerate(differences) for source in own}
    while more := {
        source: groups[min(word.sources & groups.keys())]
        for word in words
        if any(source in groups for source in word.sources)
        for source in word.sources
        if source not in groups
    }:
        groups |= more
    return groups


def _runs(words: Words, groups: Mapping[int, int]) -> dict[range, set[int]]:
    """Those that translate the groups, with any unlinked words inside them."""
    linked = [at for at, word in enumerate(words) if word.sources]
    runs = (
        list(run) for inside, run in groupby(linked, lambda at: min(words[at].sources) in groups) if inside
    )
    return {
        range(run[0], run[-1] + 1): {groups[own] for at in run for own in words[at].sources} for run in runs
    }


def _likeness(frame: Words, draft: Words, swap: Swap) -> tuple[int, int]:
    """How many neighbours the two runs share, and then the frame's length."""
    ours, theirs = (
        sources_of(words[max(run.start - 1, 0) : run.stop + 1])
        for words, run in zip((frame, draft), swap, strict=True)
    )
    return len(ours & theirs), len(swap.old)


def _place(frame: Words, draft: Words, new: range, groups: Mapping[int, int], otherwise: int) -> int:
    """An insertion goes beside what it stands beside in the draft: the nearest, and then the longer, word."""
    for distance in range(len(draft)):
        sides = [
            (at, after)
            for at, after in ((new.start - 1 - distance, True), (new.stop + distance, False))
            if 0 <= at < len(draft)
        ]
        for at, after in sorted(sides, key=lambda side: -len(draft[side[0]].text)):
            same = [n for n, word in enumerate(frame) if (word.sources & draft[at].sources) - groups.keys()]
            if same:
                return same[-1] + 1 if after else same[0]
    return otherwise


def agreeing(frame: Words, draft: Words, swap: Swap) -> Iterator[tuple[int, int]]:
    """The words around a swap that the draft has in another form, such as articles, by their places."""
    old, new = swap
    sides = (
        (range(old.start - 1, -1, -1), range(new.start - 1, -1, -1)),
        (range(old.stop, len(frame)), range(new.stop, len(draft))),
    )
    for ours, theirs in sides if new else ():
        for one, other in zip(ours[:_NEAR], theirs, strict=False):
            if not _is_other_form(frame[one], draft[other]):
                break
            yield one, other


def _is_other_form(one: Word, other: Word) -> bool:
    short = max(len(one.text), len(other.text)) <= _FUNCTION_WORD + 1
    alike = short or one.text[:_STEM].lower() == other.text[:_STEM].lower()
    related = one.sources & other.sources or not (one.sources and other.sources)
    return alike and bool(related) and one.text[0].isalpha() and other.text[0].isalpha()


def sources_of(words: Words) -> Sources:
    return frozenset().union(*(word.sources for word in words))
