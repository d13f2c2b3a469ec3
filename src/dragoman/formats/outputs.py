"""Writes units in the format that the output's name asks for."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from dragoman.errors import DragomanError
from dragoman.formats.files import AnyPath, plain_name
from dragoman.formats.lines import language_code, language_of, write_line_files
from dragoman.formats.tables import write_table
from dragoman.formats.units import Unit
from dragoman.progress import Progress

_ONE_FILE = (".tmx", ".tsv", ".csv", ".tab")
_UNWRITTEN = (".xlf", ".xliff", ".po", ".xlsx", ".xls", ".ods", ".docx", ".json", ".jsonl", ".zip", ".bz2")
_CHOICES = "name it NAME.tmx, NAME.tsv or NAME.csv, or NAME for a text file in each language"


class Destination:
    """The files that a name stands for. Make it before the work, so that a wrong name shows at once."""

    def __init__(self, name: AnyPath, languages: Sequence[str], inputs: Sequence[Path]) -> None:
        self._path, self._languages, self._inputs = Path(name), languages, inputs
        plain = Path(plain_name(name))
        self._suffix = plain.suffix.lower()
        if str(name) == "-" or self._path.is_dir() or self._suffix in _UNWRITTEN:
            raise DragomanError(f"a corpus cannot be written here; {_CHOICES}", name)
        self._stem = plain.stem if self._suffix in (*_ONE_FILE, ".txt") else plain.name
        if self._suffix in _ONE_FILE:
            if len(languages) < 2:
                raise DragomanError(f"the text has one language; name it like NAME.{languages[0]}", name)
            self.files = [self._path]
        else:
            ending = self._path.name.removeprefix(self._stem)
            if language_of(name) in languages:
                self._stem = self._stem.rpartition(".")[0]
            start = self._stem + "." * bool(self._stem)
            self.files = [self._path.with_name(start + _label(tag) + ending) for tag in languages]
        for path in self.files:
            self._require_writable(path)

    def beside(self, ending: str) -> Path:
        """Where a report on the output goes."""
        path = self._path.with_name((self._stem or "corpus") + ending)
        self._require_writable(path)
        return path

    def check(self, units: Sequence[Unit]) -> None:
        """Refuses what the format would garble."""
        if self._suffix not in _ONE_FILE and (unit := first_with_line_break(units)):
            cause = f"the text at {unit.origin or 'input'}, line {unit.line} holds a line break"
            raise DragomanError(f"{cause}, which a file of lines cannot; write TMX, TSV or CSV", self._path)

    def write(self, units: Sequence[Unit], progress: Progress) -> None:
        self.check(units)
        if self._suffix not in _ONE_FILE:
            write_line_files(dict(zip(self._languages, self.files, strict=True)), units)
            return
        if self._suffix == ".tmx":
            from dragoman.formats.tmx import write_tmx  # lxml costs start-up time

            write_tmx(self._path, units, progress)
        else:
            write_table(self._path, self._languages, units)
        if padded := sum(text != text.strip() for unit in units for text in unit.texts.values()):
            cause = f"white space at the ends of {padded:,} text(s) will not be read back"
            progress.note(f"{self._path}: {cause}; only files of lines keep it")

    def note_losses(self, units: Iterable[Unit], progress: Progress) -> None:
        """Apart from `write`, so that several outputs can share one note."""
        if self._suffix != ".tmx" and (rich := count_rich(units)):
            lost = "inline codes, properties, notes, attributes or second variants"
            progress.note(f"{rich:,} unit(s) lost their {lost}; only TMX output keeps them")

    def _require_writable(self, path: Path) -> None:
        if not path.parent.is_dir():
            raise DragomanError("there is no such folder to write in; make it first", path.parent)
        if path.exists() and any(given.exists() and path.samefile(given) for given in self._inputs):
            raise DragomanError("the output would overwrite the input; choose another name", path)


def count_rich(units: Iterable[Unit]) -> int:
    return sum(unit.original.rich for unit in units if unit.original)


def first_with_line_break(units: Sequence[Unit]) -> Unit | None:
    return next((unit for unit in units for text in unit.texts.values() if "\n" in text), None)


def _label(tag: str) -> str:
    """A code that is more often a file suffix, such as tok, needs its script to be read as a language."""
    if language_code(tag):
        return tag
    from langcodes import Language

    return f"{tag}-{Language.get(tag).maximize().script}"
