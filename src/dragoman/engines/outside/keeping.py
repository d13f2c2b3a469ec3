"""Keeps a service's answers in files, so that none is paid for twice."""

import json
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from threading import Lock

from dragoman.combination.ballots import Hypothesis
from dragoman.engines.outside.service import Answer, Query, Relay, Service


class Kept(Relay):
    """A line of JSON for each answer, so that a run that is cut short loses none but its last."""

    def __init__(self, service: Service, file: Path) -> None:
        super().__init__(service)
        self._file, self._lock, self._answers = file, Lock(), _read(file)

    def translate(self, queries: Sequence[Query], source: str, target: str) -> list[Answer]:
        keys = {query: json.dumps([source, target, query]) for query in queries}
        if new := [query for query, key in keys.items() if key not in self._answers]:
            answers = dict(
                zip(map(keys.__getitem__, new), self._service.translate(new, source, target), strict=True)
            )
            with self._lock:
                self._answers |= answers
                self._file.parent.mkdir(exist_ok=True)
                with self._file.open("a", encoding="ascii") as stream:
                    stream.write("".join("\n" + json.dumps(entry) for entry in answers.items()))
        return [self._answers[keys[query]] for query in queries]


def _read(file: Path) -> dict[str, Answer]:
    answers = {}
    for line in file.read_bytes().splitlines() if file.is_file() else ():
        with suppress(ValueError, TypeError):
            key, answer = json.loads(line)
            answers[key] = list(map(Hypothesis.of, answer))
    return answers
