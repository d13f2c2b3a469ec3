"""Several systems' statistics on the same sentences, and all that follows from them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar

from dragoman.kernels.ragged import Array
from dragoman.metrics import significance
from dragoman.metrics.batch import Lines
from dragoman.metrics.catalogue import METRICS, Figure
from dragoman.metrics.words import tokeniser_for

Value = TypeVar("Value")
BySystem = dict[str, dict[str, Value]]  # and then by figure, such as "bleu" or "recall"


@dataclass(frozen=True)
class Comparison:
    """What `compare` gives. The first system is the baseline."""

    systems: dict[str, Lines] = field(repr=False)
    references: list[Lines] = field(repr=False)
    language: str  # or empty
    statistics: dict[str, Array] = field(repr=False)  # by metric: [system, sentence, statistic]

    def scores(self) -> BySystem[float]:
        return self._by_system(self._scores, float)

    def sentence_scores(self) -> BySystem[list[float]]:
        scores = {
            name: (figure.of_sentences or figure.of_totals)(counts)
            for name, figure, counts in self._figures()
        }
        return self._by_system(scores, lambda row: row.tolist())

    def intervals(self) -> BySystem[tuple[float, float]]:
        """The 95% confidence interval of each score."""
        return self._by_system(self._resampled, significance.interval)

    def p_values(self) -> BySystem[float]:
        """For each system but the baseline, how likely chance is to set the two this far apart."""
        found: BySystem[float] = {system: {} for system in list(self.systems)[1:]}
        for name, _, counts in self._figures():
            scores, resampled = self._scores[name], self._resampled[name]
            differing = (counts != counts[0]).any(axis=2).sum(axis=1).tolist()
            for number, own in enumerate(found.values(), 1):
                own[name] = significance.chance_of_difference(
                    scores[number] - scores[0], resampled[number] - resampled[0], differing[number]
                )
        return found

    def signatures(self, resampled: bool = False) -> dict[str, str]:
        """By metric, the settings that another score must share to be comparable."""
        from importlib.metadata import version

        start = f"nrefs:{len(self.references)}"
        if resampled:
            start += f"|bs:{significance.RESAMPLINGS}|seed:{significance.SEED}"
        tokeniser, end = tokeniser_for(self.language), f"version:dragoman-{version('dragoman')}"
        return {
            name: "|".join([start, METRICS[name].settings.format(tokeniser=tokeniser), end])
            for name in self.statistics
        }

    def as_dict(
        self,
        *,
        confidence: bool = False,
        paired: bool = False,
        sentences: bool = False,
        signatures: bool = False,
    ) -> BySystem[Any]:
        """The scores, and beside them whatever else is asked for."""
        extras: dict[str, BySystem[Any]] = {
            "intervals": self.intervals() if confidence else {},
            "p_values": self.p_values() if paired else {},
            "sentences": self.sentence_scores() if sentences else {},
            "signatures": dict.fromkeys(self.systems, self.signatures(confidence or paired))
            if signatures
            else {},
        }
        return {
            system: {**scores, **{key: extra[system] for key, extra in extras.items() if system in extra}}
            for system, scores in self.scores().items()
        }

    @cached_property
    def _scores(self) -> dict[str, Array]:
        totals = self._figures(lambda statistics: statistics.sum(axis=1))
        return {name: figure.of_totals(counts) for name, figure, counts in totals}

    @cached_property
    def _resampled(self) -> dict[str, Array]:
        totals = self._figures(significance.resampled_totals)
        return {name: figure.of_totals(counts) for name, figure, counts in totals}

    def _figures(
        self, add_up: Callable[[Array], Array] = lambda statistics: statistics
    ) -> Iterator[tuple[str, Figure, Array]]:
        for metric, statistics in self.statistics.items():
            counts = add_up(statistics)
            yield from ((name, figure, counts) for name, figure in METRICS[metric].figures.items())

    def _by_system(self, by_figure: dict[str, Array], convert: Callable[[Array], Value]) -> BySystem[Value]:
        return {
            system: {name: convert(values[number]) for name, values in by_figure.items()}
            for number, system in enumerate(self.systems)
        }
