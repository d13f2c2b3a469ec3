"""A human evaluation: the systems' outputs, and the order in which each rater meets them."""

import hashlib
import secrets
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from dragoman.corpus.shifts import require_in_step
from dragoman.errors import DragomanError
from dragoman.formats.files import AnyPath
from dragoman.formats.lines import read_parallel
from dragoman.model.model import Model

MOST_SEGMENTS, MOST_SYSTEMS = 2000, 20
_LONGEST_LINE = 5000  # characters


class Item(NamedTuple):
    """An output to rate. Systems that wrote the same share one, which goes by the first of them."""

    segment: int
    system: int


class Study(NamedTuple):
    lines: list[int]  # where each segment is in the files, from 1
    sources: list[str]
    references: list[str]  # none, or one for each segment
    systems: list[str]
    outputs: list[list[str]]  # by segment, and then by system
    secret: str  # without which no one can work out an order

    def order(self, rater: str) -> list[Item]:
        """A segment's outputs stay together, so that a rater who stops has rated all systems alike."""

        def lot(*numbers: int) -> bytes:
            return hashlib.sha256(f"{self.secret} {numbers} {rater}".encode()).digest()

        items = []
        for segment in sorted(range(len(self.sources)), key=lot):
            items += sorted(self.items(segment), key=lambda item: lot(*item))
        return items

    def items(self, segment: int) -> set[Item]:
        return {Item(segment, self.outputs[segment].index(text)) for text in self.outputs[segment]}

    def output(self, item: Item) -> str:
        return self.outputs[item.segment][item.system]

    def authors(self, item: Item) -> list[int]:
        return [at for at, text in enumerate(self.outputs[item.segment]) if text == self.output(item)]

    def with_routes(self, model: Model, routes: Sequence[str], source: str, target: str) -> "Study":
        """Each is as in "via:en", or with a kind of engine, "direct@word"."""
        columns = []
        for system in routes:
            route, _, engine = system.partition("@")
            columns.append(model.translate(self.sources, source, target, route=route, engine=engine or None))
        outputs = [[*row, *(own[at].strip() for own in columns)] for at, row in enumerate(self.outputs)]
        return self._replace(systems=[*self.systems, *routes], outputs=outputs)


def read_study(
    source: AnyPath, systems: Mapping[str, AnyPath], reference: AnyPath | None, size: int
) -> Study:
    """Of `size` segments, drawn at random from line-parallel files."""
    paths = [source, *systems.values(), *filter(None, [reference])]
    columns = read_parallel(paths, allow_blank_ending=True)
    for path, column in zip(paths, columns, strict=True):
        if long := next((line for line, text in enumerate(column, 1) if len(text) > _LONGEST_LINE), 0):
            cause = f"a segment may have {_LONGEST_LINE:,} characters; give plain text with one on each line"
            raise DragomanError(cause, path, long)
    if not (filled := [at for at, text in enumerate(columns[0]) if text.strip()]):
        raise DragomanError("it has no text; check that it is the right file", source)
    require_in_step(dict(zip(map(str, paths), columns, strict=True)))
    drawn = sorted(secrets.SystemRandom().sample(filled, min(size, len(filled))))
    rows = [[column[at].strip() for column in columns] for at in drawn]
    return Study(
        [at + 1 for at in drawn],
        [row[0] for row in rows],
        [row[-1] for row in rows if reference],
        list(systems),
        [row[1 : 1 + len(systems)] for row in rows],
        secrets.token_hex(16),
    )
