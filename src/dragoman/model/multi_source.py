"""Translating from several languages at once: tuning each way to do it, and opening the one asked for."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from dragoman.combination.recipe import METHODS, SINGLE
from dragoman.combination.tuning import BLOCKS, DevSet, Tuner, blocks_of
from dragoman.engines.base import Engine, Request
from dragoman.engines.consensus import ConsensusEngine, depths, poll_of, untuned_recipe
from dragoman.engines.multi_source import GUIDED_METHODS, FromLanguage, GuidedEngine, OrElse
from dragoman.engines.phrase import tuning
from dragoman.engines.running import translate_in_chunks
from dragoman.errors import DragomanError, require_choice
from dragoman.kernels.workers import Workers
from dragoman.metrics.scoring import score
from dragoman.model.library import Library
from dragoman.model.manifest import MultiSourceEntry
from dragoman.model.routes import DEFAULT_METHOD
from dragoman.model.routing import Kinds
from dragoman.model.votes import Packed, fluency_of, teller_of
from dragoman.tune.tuner import Weights

_VOTING_METHODS = ("network", "select")


class Tunings(NamedTuple):
    """By method."""

    recipes: dict[str, Packed]
    guided: dict[str, Weights]
    dev_scores: dict[str, float]


def multi_source(library: Library, lines: Mapping[str, list[str]], workers: Workers) -> Tunings:
    """`lines` has the dev set by language: the sources, led by the best, and last the target."""
    *sources, target = lines
    leader, quiet = library.tokeniser(sources[0]), Workers(workers.threads)
    rows = (
        dict(zip(sources, row, strict=True)) for row in zip(*map(lines.__getitem__, sources), strict=True)
    )
    requests = [Request(leader.segment(row.pop(sources[0])), sources[0], target, others=row) for row in rows]
    workers.progress.expect(2 + len(GUIDED_METHODS))
    deep = [request._replace(n_best=depths("network", len(sources))[0]) for request in requests]
    voters = _voters(library, {source: library.engine(source, target) for source in sources})
    answers = zip(*(list(translate_in_chunks(voter, deep, quiet)) for voter in voters.values()), strict=True)
    dev = DevSet(list(map(poll_of, requests, answers)), [lines[target]]).usable()
    tuner = Tuner(dev, list(voters), library.tokeniser(target), quiet, fluency_of(library, target))
    tunings = Tunings({}, {}, {})
    for method in _VOTING_METHODS:
        recipe = tuner.recipe(method)
        tunings.recipes[method] = Packed.of(recipe)
        tunings.dev_scores.update(recipe.dev_scores)
        workers.progress.advance()
    for method in GUIDED_METHODS:
        tunings.guided[method], tunings.dev_scores[method] = _tune_guided(
            library, method, requests, lines[target], quiet
        )
        workers.progress.advance()
    return tunings


def open_multi_source(
    library: Library,
    engines: Mapping[str, Engine],
    target: str,
    method: str | None,
    kinds: Kinds,
    direct: bool,
) -> Engine:
    """`engines` has each source's, the requests' own first. Some of a tuned set take that set's weights.

    `direct` is whether they are the pairs' own engines, where there are such.
    """
    entry = _entry(library, list(engines), target)
    as_tuned = entry and set(entry.sources) == set(engines) and direct and kinds.names == Kinds().names
    method = method or (entry.method if entry and as_tuned else DEFAULT_METHOD)
    require_choice("multi-source method", method, [*METHODS, *GUIDED_METHODS, SINGLE])
    tunings = library.files[entry.file].read(Tunings) if entry else Tunings({}, {}, {})
    if method in GUIDED_METHODS:
        if (
            not direct
            or len(kinds.names) > 1
            or any((source, target) not in library.pairs for source in engines)
        ):
            raise DragomanError(
                f"{method} decoding takes one direct engine for each source; use network", library.path
            )
        leader = entry.sources[0] if entry and entry.sources[0] in engines else next(iter(engines))
        guided = _guided(library, method, [leader, *sorted(engines.keys() - {leader})], target, kinds)
        led = FromLanguage(library.tokeniser(leader), guided(tunings.guided[method] if as_tuned else {}))
        legs = (library.pairs[source, target] for source in engines)
        return OrElse(
            library.within_memory(led, *legs),
            open_multi_source(library, engines, target, "network", kinds, direct),
        )
    voters = _voters(library, dict(sorted(engines.items())))
    if method in tunings.recipes:
        recipe = tunings.recipes[method].recipe().among(list(voters))
    else:
        pairs = [library.pairs.get((source, target)) for source in sorted(engines)]
        recipe = untuned_recipe(
            method, list(voters), [pair.dev_scores.get("bleu") if pair else None for pair in pairs]
        )
    # Where every source is blank, none of them votes.
    return OrElse(ConsensusEngine(voters, teller_of(library, recipe, target)), next(iter(engines.values())))


def _entry(library: Library, sources: Sequence[str], target: str) -> MultiSourceEntry | None:
    found = (
        e for e in library.manifest.multi_source if e.target == target and set(sources) <= set(e.sources)
    )
    return min(found, key=lambda entry: len(entry.sources), default=None)


def _voters(library: Library, engines: Mapping[str, Engine]) -> dict[str, Engine]:
    return {f"from {tag}": FromLanguage(library.tokeniser(tag), engine) for tag, engine in engines.items()}


def _guided(
    library: Library,
    method: str,
    sources: Sequence[str],
    target: str,
    kinds: Kinds,
) -> Callable[[Mapping[str, float]], GuidedEngine]:
    leader, *others = (library.engine(source, target, kinds.names[0], kinds.guess) for source in sources)
    return lambda weights: GuidedEngine(method, leader, dict(zip(sources[1:], others, strict=True)), weights)


def _tune_guided(
    library: Library, method: str, requests: Sequence[Request], references: Sequence[str], workers: Workers
) -> tuple[Weights, float]:
    """The mean of the weights tuned on each half, and the BLEU of each half under the other's."""
    source, target = requests[0].source, requests[0].target
    engine = _guided(library, method, [source, *sorted(requests[0].others)], target, Kinds())
    halves = [
        [row for block in blocks_of(len(requests))[first:BLOCKS:2] for row in block] for first in (0, 1)
    ]
    untuned, settings = engine({}), library.engine(source, target).settings

    def tuned(rows: list[int]) -> Weights:
        own, wanted = (
            [requests[row] for row in rows],
            [library.tokeniser(target).segment(references[row]) for row in rows],
        )
        dev = tuning.DevSet(
            lambda run: untuned.parts(own[run])[0], settings, [r.segment for r in own], wanted, workers
        )
        return dev.search_weights(untuned.parts(own[:1])[1])

    weights = list(map(tuned, halves))
    texts = [
        best.text
        for rows, other in zip(halves, weights[::-1], strict=True)
        for best, *_ in translate_in_chunks(engine(other), [requests[row] for row in rows], workers)
    ]
    held_out = score(texts, [references[row] for rows in halves for row in rows], ["bleu"], target)["bleu"]
    return {name: float(np.mean([own[name] for own in weights])) for name in weights[0]}, round(held_out, 2)
