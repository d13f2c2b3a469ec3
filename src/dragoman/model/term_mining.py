"""Terms of several words, and their translations, proposed from word links."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import numpy as np

from dragoman.align.words.links import Links
from dragoman.kernels.hashing import distinct, hash_rows, look_up, pair_keys
from dragoman.kernels.ragged import Array, Ragged, heaviest
from dragoman.model.aligned import AlignedPair
from dragoman.model.term_phrases import LONGEST, Phrases
from dragoman.model.term_roles import roles_of

_REACH = 2  # tokens by which a translation may go beyond its links


class Proposal(NamedTuple):
    source: str
    target: str
    count: int  # type: ignore[assignment]
    probability: float
    inverse_probability: float
    segments: Array  # of the alignment, in which the one is translated as the other
    score: float


class _Matches(NamedTuple):
    """Occurrences of phrases that translate each other."""

    sources: Array
    targets: Array

    def take(self, kept: Array) -> "_Matches":
        return _Matches(self.sources[kept], self.targets[kept])


def propose_terms(pair: AlignedPair, least: int) -> list[Proposal]:
    """The best first. Each is translated in one way `least` times or more, in different segments."""
    sentences, links, segments = _without_repeats(pair)
    orthographies = [pair.texts[tag].orthography for tag in pair.languages]
    roles = roles_of(sentences, links, orthographies)
    source, target = map(Phrases.of, sentences, roles, orthographies, (least, least))
    matches = _usual(source, target, _matches(source, target, links), least)
    matches = _outside_longer_terms(source, _term_like(source, target, matches), least)
    return _without_inflections(list(filter(_is_whole, _proposals(source, target, matches, segments))))


def _is_whole(proposal: Proposal) -> bool:
    """A compound is about as long as the words that it stands for: in bytes, as ideographs say more."""
    source, target = (len(text.encode(errors="replace")) for text in proposal[:2])
    if not re.search("[ -]", proposal.source):
        return source >= 0.7 * target and " " in proposal.target
    return " " in proposal.target or target >= 0.55 * source


def _without_repeats(pair: AlignedPair) -> tuple[list[Ragged], Links, Array]:
    """Or every phrase of a footer would be a term."""
    sentences = pair.sentences()
    segments = distinct(hash_rows(sentences[0]))[1]
    rows = pair.links().packed(*sentences).take(segments)
    sentences = [side.take(segments) for side in sentences]
    return sentences, Links.of(rows, *sentences), segments


def _matches(source: Phrases, target: Phrases, links: Links) -> _Matches:
    """Each noun phrase with each target phrase that holds its links and no others, counting content words."""
    firm = source.roles.content[links.sources] & target.roles.content[links.targets]
    sources, targets = links.sources[firm], links.targets[firm]
    phrases = source.noun_phrases()
    starts, ends = source.starts[phrases], source.ends[phrases]
    own, theirs = _links_before(sources, source), _links_before(targets, target)
    counts = own[ends] - own[starts]
    phrases, starts, ends, counts = (column[counts > 0] for column in (phrases, starts, ends, counts))
    reached = Ragged.gather(targets[np.argsort(sources, kind="stable")], own[starts], counts)
    first, last = (edge.reduceat(reached.values, reached.offsets[:-1]) for edge in (np.minimum, np.maximum))
    slots, nominal, found = target.slots(), target.roles.opens, []
    for left, right in product(range(_REACH + 1), repeat=2):
        low, high = np.maximum(first - left, 0), np.minimum(last + 1 + right, len(theirs) - 1)
        fits = (theirs[high] - theirs[low] == counts) & (high - low == last + 1 - first + left + right)
        fits = np.flatnonzero(fits & (nominal[low] | (not left)) & (nominal[high - 1] | (not right)))
        others = look_up(slots, pair_keys(low[fits], high[fits]))
        found.append((phrases[fits[others >= 0]], others[others >= 0]))
    return _Matches(*map(np.concatenate, zip(*found, strict=True)))


def _links_before(positions: Array, phrases: Phrases) -> Array:
    counts = np.bincount(positions + 1, minlength=len(phrases.words.values) + 1)
    return np.cumsum(counts, dtype=np.int32)


def _usual(source: Phrases, target: Phrases, matches: _Matches, least: int) -> _Matches:
    """Those that have the usual translation. A longer one wins if it is nearly as common."""
    sources, targets = source.ids[matches.sources], target.ids[matches.targets]
    pairs, firsts = distinct(pair_keys(sources, targets))
    counts, sources, targets = np.bincount(pairs), sources[firsts], targets[firsts]
    ours, theirs = (
        source.content_words(matches.sources[firsts]),
        target.content_words(matches.targets[firsts]),
    )
    weights = counts * 1.4 ** np.minimum(theirs, np.where(ours == 1, 3, ours))
    weights *= 1 + theirs / 100
    usual = heaviest(sources, weights, len(source.counts))[sources] == np.arange(len(firsts))
    mutual = (counts >= 0.4 * source.counts[sources]) & (counts >= 0.3 * target.counts[targets])
    return matches.take((usual & mutual & (counts >= least))[pairs])


def _term_like(source: Phrases, target: Phrases, matches: _Matches) -> _Matches:
    """Those that are noun phrases on both sides, and compounds or words that belong together."""
    starts, lasts = source.starts[matches.sources], source.ends[matches.sources] - 1
    their_starts, their_lasts = target.starts[matches.targets], target.ends[matches.targets] - 1
    ours, theirs = source.content_words(matches.sources), target.content_words(matches.targets)
    loose = (lasts - starts >= ours) & (their_lasts - their_starts >= theirs)
    cohesive = source.cohesion(matches.sources) >= np.where(loose, 0.1, 0.03)
    counts = source.counts[source.ids[matches.sources]]
    for edge in (starts, lasts):
        cohesive &= ~source.roles.points[edge] | (counts >= 0.3 * source.word_counts[edge])
    # A last word that starts no noun phrase may be a verb, unless the translation ends in one that does.
    nominal = source.roles.opens[lasts] | target.roles.opens[their_lasts]
    nominal &= target.roles.closes[their_lasts] | (theirs == 1)
    return matches.take(nominal & (ours + theirs > 2) & (cohesive | (ours == 1) | (theirs == 1)))


def _scores(source: Phrases, target: Phrases, matches: _Matches) -> Array:
    ids = source.ids[matches.sources]
    counts = np.bincount(ids)[ids]
    ours, theirs = source.content_words(matches.sources), target.content_words(matches.targets)
    compound = (ours == 1) | (theirs == 1)
    cohesion = np.where(ours == 1, target.cohesion(matches.targets), source.cohesion(matches.sources))
    consistency = counts / np.sqrt(source.counts[ids] * target.counts[target.ids[matches.targets]])
    scores = np.log(counts + 0.1) ** 2 * consistency * np.sqrt(cohesion + 0.2 * compound)
    return np.where(compound | (ours == theirs), scores, scores / 3)  # one side may have taken in a neighbour


def _outside_longer_terms(source: Phrases, matches: _Matches, least: int) -> _Matches:
    """Keeps the terms that often stand alone."""
    starts, ends, ids = (column[matches.sources] for column in (source.starts, source.ends, source.ids))
    reach = np.zeros(len(source.words.values), np.int32)  # of the longer terms that cover a position
    kept = np.zeros(len(ids), np.bool_)
    for length in range(LONGEST, 0, -1):
        these = np.flatnonzero(ends - starts == length)
        alone = np.bincount(ids[these], reach[starts[these]] < ends[these])[ids[these]]
        these = these[alone >= np.maximum(least, 0.25 * np.bincount(ids[these])[ids[these]])]
        kept[these] = True
        for offset in range(length):
            np.maximum.at(reach, starts[these] + offset, ends[these])
    return matches.take(kept)


def _proposals(source: Phrases, target: Phrases, matches: _Matches, segments: Array) -> Iterator[Proposal]:
    terms, firsts = distinct(source.ids[matches.sources].astype(np.uint64))
    spellings = [
        hash_rows(Ragged.gather(side.words.values, side.starts[own], side.ends[own] - side.starts[own]))
        for side, own in zip((source, target), matches, strict=True)
    ]
    forms = distinct(spellings[0] ^ spellings[1] >> np.uint64(1))[0]
    typical = matches.take(heaviest(terms, np.bincount(forms)[forms], len(firsts)))
    counts, scores = np.bincount(terms), _scores(source, target, matches)[firsts]
    rows = segments[np.searchsorted(source.words.offsets, source.starts[matches.sources], "right") - 1]
    yield from map(
        Proposal,
        source.spelt(typical.sources),
        target.spelt(typical.targets),
        counts.tolist(),
        (counts / source.counts[source.ids[typical.sources]]).tolist(),
        (counts / target.counts[target.ids[typical.targets]]).tolist(),
        np.split(rows[np.argsort(terms, kind="stable")], np.cumsum(counts)[:-1]),
        scores.tolist(),
    )


def _rank(proposal: Proposal) -> tuple[float, str]:
    """Names that stay as they are need less of a glossary."""
    return -proposal.score / (3 if proposal.source == proposal.target else 1), proposal.source


def _without_inflections(proposals: list[Proposal]) -> list[Proposal]:
    """Of the forms of one term, the shortest takes the place of the best."""
    ranked: list[Proposal] = []
    places: dict[tuple[str, ...], list[int]] = defaultdict(list)
    for proposal in sorted(proposals, key=_rank):
        similar = places[tuple(word[:3] for word in proposal.source.lower().split())]
        twins = (at for at in similar if all(map(_is_inflection, ranked[at][:2], proposal[:2])))
        if (place := next(twins, None)) is None:
            similar.append(len(ranked))
            ranked.append(proposal)
        elif len(proposal.source) < len(ranked[place].source) and 5 * proposal.count >= ranked[place].count:
            ranked[place] = proposal
    return ranked


def _is_inflection(one: str, other: str) -> bool:
    ours, theirs = one.lower().split(), other.lower().split()
    return len(ours) == len(theirs) and all(map(_differ_in_ending, ours, theirs))


def _differ_in_ending(one: str, other: str) -> bool:
    stem = max(len(one) - 3, len(other) - 3, 3)
    return one[:stem] == other[:stem]
