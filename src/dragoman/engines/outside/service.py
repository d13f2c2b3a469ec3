"""What an outside translator has to do. `engine.py` does the rest."""

import time
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

from dragoman.combination.ballots import Hypothesis
from dragoman.errors import DragomanError

HOLE = "\ufffc"  # in a translation, for letters that its model cannot write
DECLINED = "had no usable translation of some text"
_FIRST_REST, _LONGEST_REST = 60.0, 900.0  # seconds


class OutsideError(DragomanError):
    """The service as a whole has failed, as against having no translation of one text."""


class Query(NamedTuple):
    text: str  # on one line, with stand-ins such as [X1X]
    terms: tuple[tuple[str, str], ...] = ()  # each with its wording
    examples: tuple[tuple[str, str], ...] = ()  # close texts with their translations, the best first


Answer = list[Hypothesis]
"""The best first; none where the service declines."""


class Service(ABC):
    """Threads may share one."""

    reads_context = False  # whether it takes whole paragraphs, with terms and examples

    @abstractmethod
    def translate(self, queries: Sequence[Query], source: str, target: str) -> list[Answer]: ...

    def can_spell(self, text: str) -> bool:
        return True


class Relay(Service):
    """Stands before another service."""

    def __init__(self, service: Service) -> None:
        self._service, self.reads_context = service, service.reads_context

    def can_spell(self, text: str) -> bool:
        return self._service.can_spell(text)


class _Failure(NamedTuple):
    cause: str
    rest: float  # seconds
    until: float


class Rested(Relay):
    """Leaves a failed service alone for a while, and twice as long if it then fails again."""

    def __init__(self, service: Service) -> None:
        super().__init__(service)
        self._failure: _Failure | None = None  # replaced whole, so that no thread sees half of one

    def translate(self, queries: Sequence[Query], source: str, target: str) -> list[Answer]:
        if (failure := self._failure) and time.monotonic() < failure.until:
            raise OutsideError(failure.cause)
        try:
            answers = self._service.translate(queries, source, target)
        except OutsideError as error:
            raise OutsideError(self._failed(str(error)).cause) from None
        self._failure = None
        return answers

    def _failed(self, cause: str) -> _Failure:
        """The first cause stays, so that the user is told only once."""
        last, now = self._failure, time.monotonic()
        if last and now < last.until:  # another thread has met the same failure
            return last
        rest = min(2 * last.rest, _LONGEST_REST) if last else _FIRST_REST
        self._failure = failure = _Failure(last.cause if last else cause, rest, now + rest)
        return failure
