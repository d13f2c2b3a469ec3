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


class Rested(Relay):
    """Leaves a failed service alone for a while, and twice as long if it then fails again."""

    def __init__(self, service: Service) -> None:
        super().__init__(service)
        self._cause, self._rest, self._until = "", 0.0, 0.0

    def translate(self, queries: Sequence[Query], source: str, target: str) -> list[Answer]:
        if time.monotonic() < self._until:
            raise OutsideError(self._cause)
        try:
            answers = self._service.translate(queries, source, target)
        except OutsideError as error:
            if time.monotonic() >= self._until:  # or else another thread has met the same failure
                self._cause = self._cause or str(error)
                self._rest = min(2 * self._rest or _FIRST_REST, _LONGEST_REST)
                self._until = time.monotonic() + self._rest
            raise OutsideError(self._cause) from None
        self._cause, self._rest = "", 0.0
        return answers
