"""Pairs sentences that the translation has in another order, which no path can."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from dragoman.align.sentences.crossing import Crossings, jump_cost
from dragoman.align.sentences.doubt import chance_of
from dragoman.align.sentences.habits import Habits
from dragoman.align.sentences.rounds import Round
from dragoman.align.sentences.spans import Spans
from dragoman.formats.beads import Bead
from dragoman.kernels.hashing import pair_keys
from dragoman.kernels.ragged import Array

_LEFT_OVER = 0.5  # the confidence of what remains of a broken bead


def with_moves(latest: Round) -> list[Bead]:
    """Beads replace those of the path that they break only if, together, they explain the text better."""
    path = _beads(latest.path, latest.confidence)
    crossings = Crossings(latest.judge, latest.path)
    spans = crossings.propose()
    scores = latest.judge.scores(spans)
    proposed, moved = _beads(spans, chance_of(scores)), []
    cost = _jump_costs(spans, crossings.owners)
    before = np.append(0, np.cumsum(latest.path.paired))
    for members, broken in _tangles(proposed, crossings.owners):
        beads = sorted(proposed[member] for member in members)
        if not _crosses(beads, broken, before):
            continue  # a path could have had these, and did better
        paired = [path[number] for number in broken if path[number].is_pair]
        gain = scores[members].sum() - crossings.scores[broken].sum() - cost[members].sum()
        chance = float(chance_of(gain + _stranding(paired, beads, latest.judge.habits)))
        if chance > 0.5:
            moved += [bead._replace(confidence=bead.confidence * chance) for bead in beads]
        for number in broken:
            path[number] = path[number]._replace(confidence=min(path[number].confidence, 1 - chance))
    return list(_merged(path, moved)) if moved else path


def _beads(spans: Spans, confidence: Array) -> list[Bead]:
    sources, targets = (
        map(tuple, map(range, starts.tolist(), ends.tolist())) for starts, ends in spans.sides
    )
    return list(map(Bead, sources, targets, confidence.tolist()))


def _tangles(proposed: list[Bead], owners: list[Array]) -> Iterator[tuple[list[int], list[int]]]:
    """The groups of proposed beads that are tied by the path's beads that they break; and those."""
    breaks = [
        {int(side[at]) for side, run in zip(owners, (bead.source, bead.target), strict=True) for at in run}
        for bead in proposed
    ]
    breakers = defaultdict(list)
    for member, numbers in enumerate(breaks):
        for number in numbers:
            breakers[number].append(member)
    for first in list(breakers):
        members, broken, pending = set(), [], [first]
        while pending:
            if (number := pending.pop()) in breakers:
                broken.append(number)
                for member in breakers.pop(number):
                    members.add(member)
                    pending += breaks[member]
        if members:
            yield sorted(members), broken


def _jump_costs(spans: Spans, owners: list[Array]) -> Array:
    """A bead that follows another on both sides makes no jump."""
    follows = np.isin(
        pair_keys(spans.sources, spans.targets), pair_keys(spans.source_ends, spans.target_ends)
    )
    return jump_cost(abs(owners[0][spans.sources] - owners[1][spans.targets])) * ~follows


def _crosses(beads: list[Bead], broken: list[int], paired_before: Array) -> bool:
    """Whether they cross each other, or a pair of the path that stays."""
    if any(one.target > other.target for one, other in pairwise(beads)):
        return True
    first, last = min(broken), max(broken)
    whole = paired_before[last + 1] - paired_before[first]
    return whole > sum(paired_before[number + 1] - paired_before[number] for number in broken)


def _stranding(broken: list[Bead], beads: list[Bead], habits: Habits) -> float:
    """The score of the sentences that lose their match."""
    sources = {at for bead in broken for at in bead.source} - {at for bead in beads for at in bead.source}
    targets = {at for bead in broken for at in bead.target} - {at for bead in beads for at in bead.target}
    lone = np.append(habits.source.lone[sorted(sources)], habits.target.lone[sorted(targets)])
    return float((lone + habits.gap_opens.max()).sum())


def _merged(path: list[Bead], moved: list[Bead]) -> Iterator[Bead]:
    by_source = {sentence: bead for bead in moved for sentence in bead.source}
    taken = {sentence for bead in moved for sentence in bead.target}
    for bead in path:
        if taken.isdisjoint(bead.target) and by_source.keys().isdisjoint(bead.source):
            yield bead
            continue
        for sentence in bead.source:
            if sentence not in by_source:
                yield Bead((sentence,), (), _LEFT_OVER)
            elif by_source[sentence].source[0] == sentence:
                yield by_source[sentence]
        yield from (Bead((), (sentence,), _LEFT_OVER) for sentence in bead.target if sentence not in taken)
