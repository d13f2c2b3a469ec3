"""Writes units in the format that the output's name asks for."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from dragoman.errors import DragomanError, require_choice
from dragoman.formats.bitext import SEPARATOR
from dragoman.formats.codes import words_of
from dragoman.formats.documents.opening import suffix_of
from dragoman.formats.files import AnyPath, encode_lines, plain_name, write_atomically
from dragoman.formats.lines import language_code, language_of, pair_of, write_line_files
from dragoman.formats.losses import Losses
from dragoman.formats.naming import merged_variants
from dragoman.formats.tables import write_table
from dragoman.formats.units import Couple, Made, Unit
from dragoman.progress import Progress
from dragoman.text.languages import variants


class Format(NamedTuple):
    title: str
    holds: str  # what it can hold besides the words
    bilingual: bool = False


FORMATS = {
    "lines": Format("files of lines", "spaces"),
    "tmx": Format("TMX", "breaks keys dates marks notes codes"),
    "xliff": Format("XLIFF", "breaks keys marks notes codes", bilingual=True),
    "xliff2": Format("XLIFF", "breaks keys marks notes codes", bilingual=True),
    "po": Format("PO", "breaks keys marks notes", bilingual=True),
    "tsv": Format("a table", "breaks keys"),
    "csv": Format("a table", "breaks keys"),
    "bitext": Format(f"a file of `a {SEPARATOR} b` lines", "", bilingual=True),
}
_BY_SUFFIX = {f".{name}": name for name in FORMATS if name not in ("lines", "xliff2")} | {
    ".xlf": "xliff",
    ".tab": "tsv",
}
_UNWRITTEN = (
    ".pot", ".sdlxliff", ".mqxliff", ".xlsx", ".xls", ".ods", ".docx", ".json", ".jsonl", ".zip", ".bz2",
)  # fmt: skip
_CHOICES = "name it NAME.tmx, .xlf, .po, .tsv, .csv or .bitext, or NAME for a text file in each language"


def format_of(name: AnyPath, asked: str | None = None) -> str:
    """That of the suffix. `asked` chooses where the name does not, as between the versions of XLIFF."""
    suffix = suffix_of(name)
    if str(name) == "-" or Path(name).is_dir() or suffix in _UNWRITTEN:
        raise DragomanError(f"a corpus cannot be written here; {_CHOICES}", name)
    named = _BY_SUFFIX.get(suffix, "lines")
    if not asked:
        return named
    require_choice("format", asked, FORMATS)
    if asked.removesuffix("2") != named and (asked, named) != ("bitext", "lines"):
        example = "NAME" if asked == "lines" else f"NAME.{asked.removesuffix('2')}"
        raise DragomanError(f"this name is not one for {asked}; name it like {example}", name)
    return asked


class Destination:
    """The files that a name stands for. Make it before the work, so that a wrong name shows at once.

    Units are gone through several times. Machine output is left out of a format that cannot mark them.
    """

    def __init__(
        self,
        name: AnyPath,
        languages: Sequence[str],
        inputs: Sequence[Path],
        pair: tuple[str, str] | None = None,
        format: str | None = None,
    ) -> None:
        self._path, self._languages, self._inputs = Path(name), languages, inputs
        self._name = format_of(name, format)
        self._format, plain = FORMATS[self._name], Path(plain_name(name))
        self._stem = plain.stem if plain.suffix.lower() in (*_BY_SUFFIX, ".txt") else plain.name
        self.files = self._line_files() if self._name == "lines" else [self._path]
        if self._format.bilingual:
            self._pair = pair_of(f"{self._stem}.txt") or pair or self._only_pair()
        elif self._name != "lines" and len(languages) < 2:
            raise self._one_language()
        for path in self.files:
            self._require_writable(path)

    def beside(self, ending: str) -> Path:
        """Where a report on the output goes."""
        path = self._path.with_name((self._stem or "corpus") + ending)
        self._require_writable(path)
        return path

    def holds(self, thing: str) -> bool:
        return thing in self._format.holds.split()

    def check(self, units: Iterable[Unit]) -> None:
        """Refuses what the format would garble."""
        barred = {} if self.holds("breaks") else {"\n": "a line break"}
        barred |= {SEPARATOR: SEPARATOR} if self._name == "bitext" else {}
        for mark, name in barred.items():
            if unit := first_with(mark, self.written(units)):
                cause = f"the text at {unit.origin or 'input'}, line {unit.line} holds {name}"
                raise DragomanError(
                    f"{cause}, which a file of lines cannot; write TMX, TSV or CSV", self._path
                )

    def written(self, units: Iterable[Unit]) -> Iterator[Unit]:
        """Those that the files will hold."""
        kept = (unit for unit in units if unit.made is not Made.BY_MACHINE or self.holds("marks"))
        return (couple.unit for couple in self._couples(kept)) if self._format.bilingual else kept

    def write(self, units: Iterable[Unit], progress: Progress) -> None:
        """lxml and babel cost start-up time."""
        self.check(units)
        if self._name == "lines":
            write_line_files(dict(zip(self._languages, self.files, strict=True)), self.written(units))
        elif self._name == "tmx":
            from dragoman.formats.tmx_writing import write_tmx

            write_tmx(self._path, units, progress)
        elif self._name == "po":
            from dragoman.formats.po.writing import write_po

            write_po(self._path, self._pair, self._couples(units), progress)
        elif self._name.startswith("xliff"):
            from dragoman.formats.xliff.writing import write_xliff

            write_xliff(self._path, self._pair, self._couples(units), 1 + (self._name == "xliff2"), progress)
        elif self._name == "bitext":
            self._write_bitext(self._couples(self.written(units)))
        else:
            write_table(self._path, self._languages, list(self.written(units)))

    def note_losses(self, units: Iterable[Unit], progress: Progress) -> int:
        """Apart from `write`, so that several outputs can share the notes. Returns the number written."""
        losses = Losses(self._format.title, self._format.holds.split(), self._name == "tmx")
        for unit in units:
            losses.count(unit, self._tags(unit) if self._format.bilingual else None)
        for message in losses.messages():
            progress.note(message)
        return losses.written

    def _tags(self, unit: Unit) -> list[str]:
        """Those of its texts that serve the pair, the source first; none, if it has no source."""
        present = tuple(tag for tag, text in unit.texts.items() if text.strip())
        return list(_serving(self._pair, present))

    def _couples(self, units: Iterable[Unit]) -> Iterator[Couple]:
        for unit in units:
            if tags := self._tags(unit):
                yield Couple(unit, unit.coded(tags[0]), unit.coded(tags[1]) if tags[1:] else [])

    def _write_bitext(self, couples: Iterable[Couple]) -> None:
        with write_atomically(self._path) as stream:
            for couple in couples:
                stream.write(
                    encode_lines(f"{words_of(couple.source)} {SEPARATOR} {words_of(couple.target)}\n")
                )

    def _only_pair(self) -> tuple[str, str]:
        tags = list(merged_variants(self._languages).values())
        tags = list(self._languages) if len(tags) == 1 else tags
        if len(tags) < 2:
            raise self._one_language()
        if len(tags) > 2:
            cause = f"{self._format.title} holds two languages, and the input has {', '.join(tags)}"
            raise DragomanError(f"{cause}; choose two, as with --pairs {tags[0]}:{tags[1]}", self._path)
        return tags[0], tags[1]

    def _one_language(self) -> DragomanError:
        remedy = "give --pairs" if self._format.bilingual else f"name it like NAME.{self._languages[0]}"
        return DragomanError(f"the text has one language; {remedy}", self._path)

    def _line_files(self) -> list[Path]:
        ending = self._path.name.removeprefix(self._stem)
        if language_of(self._path) in self._languages:
            self._stem = self._stem.rpartition(".")[0]
        start = self._stem + "." * bool(self._stem)
        return [self._path.with_name(start + _label(tag) + ending) for tag in self._languages]

    def _require_writable(self, path: Path) -> None:
        if not path.parent.is_dir():
            raise DragomanError("there is no such folder to write in; make it first", path.parent)
        if path.exists() and any(given.exists() and path.samefile(given) for given in self._inputs):
            raise DragomanError("the output would overwrite the input; choose another name", path)


def first_with(mark: str, units: Iterable[Unit]) -> Unit | None:
    return next((unit for unit in units for text in unit.texts.values() if mark in text), None)


@lru_cache(maxsize=1024)
def _serving(pair: tuple[str, str], tags: tuple[str, ...]) -> tuple[str, ...]:
    source, target = (
        [tag for tag in variants(own, tags) if tag != other][:1] for own, other in (pair, pair[::-1])
    )
    return tuple(dict.fromkeys(source + target)) if source else ()


def _label(tag: str) -> str:
    """A code that is more often a file suffix, such as tok, needs its script to be read as a language."""
    if language_code(tag):
        return tag
    from langcodes import Language

    return f"{tag}-{Language.get(tag).maximize().script}"
