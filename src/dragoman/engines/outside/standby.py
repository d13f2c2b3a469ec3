"""What translates a text when an outside engine does not."""

from collections.abc import Sequence

from dragoman.engines.base import Engine, Request, Translation
from dragoman.engines.outside.service import DECLINED, OutsideError
from dragoman.text.characters import is_blank
from dragoman.text.checks import UNTRANSLATED, Flag


class WithStandby:
    """A text that the engine declines goes to the standby, or is copied and flagged if there is none.

    If the engine fails altogether, the standby takes over only where that is `replaceable`.
    """

    def __init__(self, name: str, engine: Engine, standby: Engine | None, replaceable: bool) -> None:
        self._name, self._engine, self._standby, self._replaceable = name, engine, standby, replaceable

    def translate(self, requests: Sequence[Request]) -> list[list[Translation]]:
        results = self._attempt(requests)
        rows = [row for row, own in enumerate(results) if own and self._steps_in(own[0])]
        left = [requests[row] for row in rows]
        spare = self._standby.translate(left) if self._standby and left else list(map(_copied, left))
        outcome = "the model's own engines stood in" if self._standby else "it is left as it was"
        for row, listed in zip(rows, spare, strict=True):
            notes = [f"{note}; {outcome}" for note in results[row][0].notes]
            results[row] = [own._replace(notes=[*notes, *own.notes]) for own in listed]
        return results

    def _steps_in(self, result: Translation) -> bool:
        if not result.notes or not is_blank(result.text):
            return False
        return bool(self._standby and self._replaceable) or any(DECLINED in note for note in result.notes)

    def _attempt(self, requests: Sequence[Request]) -> list[list[Translation]]:
        try:
            return self._engine.translate(requests)
        except OutsideError as error:
            return [
                [Translation("", 0.0, self._name, notes=[f"{self._name} failed: {error}"])] for _ in requests
            ]


def _copied(request: Request) -> list[Translation]:
    return [Translation(request.segment.text, 0.0, "copy", flags=[Flag(UNTRANSLATED, "the whole segment")])]
