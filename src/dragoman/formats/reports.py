"""Tables that are written beside a corpus, and must not be learnt from along with it."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from dragoman.formats.files import open_binary
from dragoman.formats.tables import write_table
from dragoman.formats.units import Unit

_PLACE = ("origin", "line")
_HEADER_BYTES = 256


class Report(NamedTuple):
    ending: str  # of the file's name
    headings: tuple[str, ...]

    def write(
        self, path: Path, languages: Sequence[str], units: Sequence[Unit], *columns: Iterable[object]
    ) -> None:
        """A column for each heading, then where each unit came from, then its texts."""
        places = [unit.origin for unit in units], [unit.line for unit in units]
        before = dict(zip(self.headings + _PLACE, [*columns, *places], strict=True))
        write_table(path, languages, units, before)

    def matches(self, path: Path) -> bool:
        """The name alone could be that of a user's own table."""
        if not path.name.endswith(self.ending):
            return False
        with open_binary(path) as stream:
            header = stream.readline(_HEADER_BYTES).decode("ascii", "ignore").replace('"', "").split()
        ours = [*self.headings, *_PLACE]
        return header[: len(ours)] == ours


REJECTS = Report("-rejects.tsv", ("reason", "languages"))
SCORES = Report("-scores.tsv", ("score",))
