"""Combines anybody's translations, with no trained model."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Self

from dragoman.combination.ballots import Hypothesis, Poll
from dragoman.combination.counting import LONGEST_NETWORK, MOST_SYSTEMS, Teller, size_of
from dragoman.combination.recipe import METHODS, SINGLE, Recipe, load_recipe
from dragoman.combination.verdict import Verdict
from dragoman.corpus.shifts import require_in_step
from dragoman.errors import DragomanError, require_choice
from dragoman.formats.files import AnyPath, write_atomically
from dragoman.kernels.workers import Workers
from dragoman.progress import Progress
from dragoman.text.languages import normalise
from dragoman.text.segments import Tokeniser

Output = Iterable[str] | Iterable[Sequence[tuple[str, float]]]
"""One system's: a line for each sentence, or for each a list of texts with their scores, best first."""
Systems = Sequence[Output] | Mapping[str, Output]

_TRIED = ("network", "mbr", "select")


class Combiner:
    """A method with its weights, for a fixed set of systems. Threads may share it."""

    def __init__(self, recipe: Recipe) -> None:
        self.recipe, self._teller = recipe, Teller(recipe, _tokeniser(recipe.language))

    @classmethod
    def untuned(
        cls,
        systems: int | Sequence[str],
        *,
        method: str | None = None,
        weights: Sequence[float] | Mapping[str, float] | None = None,
        features: Mapping[str, float] | None = None,
        target: str | None = None,
    ) -> Self:
        """For so many systems, or for these names. `weights` are the systems', and are equal by default."""
        names = _numbered(systems) if isinstance(systems, int) else list(systems)
        if isinstance(weights, Mapping):
            for name in weights:
                require_choice("system", name, names)
            weights = [weights.get(name, 1.0) for name in names]
        standing = [1.0] * len(names) if weights is None else list(weights)
        return cls(Recipe(method or "network", names, standing, dict(features or {}), _language(target)))

    @classmethod
    def tuned(
        cls,
        systems: Systems,
        references: Sequence[str] | Sequence[Sequence[str]],
        *,
        source: Iterable[str] | None = None,
        method: str | None = None,
        target: str | None = None,
        threads: int | None = None,
        progress: Progress | None = None,
    ) -> Self:
        """On the systems' translations of a dev set. With no `method`, the dev set chooses that too."""
        from dragoman.combination.tuning import FEWEST_LINES, DevSet, Tuner
        from dragoman.metrics.scoring import reference_sets, require_parallel

        require_choice("method", method or SINGLE, [*METHODS, SINGLE])
        (names, polls), wanted, workers = (
            _polls(systems, source),
            reference_sets(references),
            Workers(threads, progress),
        )
        require_parallel({"the dev set": [""] * len(polls)}, wanted)
        dev = DevSet(polls, wanted).usable()
        if skipped := len(polls) - len(dev.polls):
            workers.progress.note(f"skipped {skipped:,} dev line(s) that are empty or too long")
        if len(dev.polls) < FEWEST_LINES:
            raise DragomanError(
                f"a dev set needs {FEWEST_LINES} lines or more, not {len(dev.polls)}; add some, or give none"
            )
        with workers.progress.stage("Tuning"):
            tuner = Tuner(dev, names, _tokeniser(_language(target)), workers)
            return cls(tuner.best(_TRIED) if method is None else tuner.recipe(method))

    @classmethod
    def load(cls, path: AnyPath, *, method: str | None = None) -> Self:
        """What `save` wrote. Another `method` takes only the systems' weights."""
        recipe = load_recipe(path)
        try:
            return cls(
                recipe if method in (None, recipe.method) else recipe._replace(method=str(method), weights={})
            )
        except DragomanError as error:
            raise DragomanError(str(error), path) from None

    def save(self, path: AnyPath) -> None:
        """As JSON. After tuning, it holds words and phrases of the dev set."""
        with write_atomically(path) as file:
            file.write(self.recipe._replace(weights=self._teller.weights).encode())

    def combine(
        self,
        systems: Systems,
        *,
        source: Iterable[str] | None = None,
        threads: int | None = None,
        progress: Progress | None = None,
    ) -> list[str]:
        """A line for each sentence. Systems go by name if they have the same names, and else by order."""
        verdicts = self.verdicts(systems, source=source, explain=False, threads=threads, progress=progress)
        return [verdict.text for verdict in verdicts]

    def verdicts(
        self,
        systems: Systems,
        *,
        source: Iterable[str] | None = None,
        explain: bool = True,
        threads: int | None = None,
        progress: Progress | None = None,
    ) -> Iterator[Verdict]:
        """As `combine`, with each system's say, the network and its votes."""
        known, workers = self.recipe.systems, Workers(threads, progress)
        if isinstance(systems, Mapping) and set(systems) == set(known):
            systems = {name: systems[name] for name in known}
        names, polls = _polls(systems, source)
        if any(name in known and name != saved for name, saved in zip(names, known, strict=False)):
            raise DragomanError(
                f"the weights are for {', '.join(known)}; give those systems, or others in their places"
            )
        if len(names) != len(known):
            raise DragomanError(
                f"the weights are for {len(known)} systems, not {len(names)}: {', '.join(known)}"
            )
        if self.recipe.method == "network" and (
            long := sum(size_of(poll) > LONGEST_NETWORK for poll in polls)
        ):
            workers.progress.note(
                f"{long:,} line(s) are over {LONGEST_NETWORK:,} bytes, so are chosen whole by mbr"
            )
        workers.progress.expect(1)
        return self._teller.count_in_chunks(polls, explain, workers)


def combine(
    systems: Systems,
    *,
    method: str | None = None,
    weights: Sequence[float] | Mapping[str, float] | None = None,
    features: Mapping[str, float] | None = None,
    source: Iterable[str] | None = None,
    target: str | None = None,
    threads: int | None = None,
    progress: Progress | None = None,
) -> list[str]:
    """The consensus of several systems' translations, a list of lines each. `Combiner.tuned` does better."""
    named = _named(systems)
    combiner = Combiner.untuned(list(named), method=method, weights=weights, features=features, target=target)
    return combiner.combine(named, source=source, threads=threads, progress=progress)


def _named(systems: Systems) -> dict[str, Output]:
    if isinstance(systems, Mapping):
        return dict(systems)
    outputs = list(systems)
    return dict(zip(_numbered(len(outputs)), outputs, strict=True))


def _polls(systems: Systems, source: Iterable[str] | None) -> tuple[list[str], list[Poll]]:
    named = _named(systems)
    if not 0 < len(named) <= MOST_SYSTEMS:
        raise DragomanError(f"give from 1 to {MOST_SYSTEMS} systems, not {len(named):,}")
    columns = [_lists(name, output) for name, output in named.items()]
    lengths = dict(zip(named, map(len, columns), strict=True))
    sources: Sequence[str | None] = [None] * len(columns[0])
    if source is not None:
        sources = [listed[0].text for listed in _lists("the source", source)]
        lengths["the source"] = len(sources)
    for name, length in lengths.items():
        if length != len(columns[0]):
            cause = f"{next(iter(named))} has {len(columns[0])} lines but {name} has {length}"
            raise DragomanError(f"{cause}; each system needs one line for each sentence")
    require_in_step(
        {
            name: [own[0].text if own else "" for own in lists]
            for name, lists in zip(named, columns, strict=True)
        }
    )
    return list(named), list(map(Poll, zip(*columns, strict=True), sources))


def _lists(name: str, output: Output) -> list[list[Hypothesis]]:
    try:
        if not isinstance(output, str):
            return [
                [Hypothesis(line)] if isinstance(line, str) else list(map(Hypothesis.of, line))
                for line in output
            ]
    except (TypeError, ValueError):
        pass
    raise DragomanError(f'{name} must be a list of lines ("" to abstain), or of lists of (text, score)')


def _numbered(systems: int) -> list[str]:
    return [f"system {number + 1}" for number in range(systems)]


def _language(target: str | None) -> str:
    return normalise(target) if target else ""


def _tokeniser(language: str) -> Tokeniser:
    return Tokeniser(language, groups_by_space=True)
