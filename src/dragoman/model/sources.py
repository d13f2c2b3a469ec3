"""What a model is trained on: the inputs read, and sorted into languages, pairs and a dev set."""

import os
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import permutations
from pathlib import Path
from typing import NamedTuple

from dragoman.corpus.columns import Column
from dragoman.errors import DragomanError
from dragoman.formats.files import AnyPath, plain_name, read_lines
from dragoman.formats.inputs import distinct_names, input_files, read_units
from dragoman.formats.lines import language_of
from dragoman.formats.units import Unit
from dragoman.memory.store import Memory
from dragoman.model.folder import digest, identify
from dragoman.model.hubs import Pair as Pair
from dragoman.model.hubs import shared_units
from dragoman.progress import Progress
from dragoman.text.languages import family, normalise, parse_pair, resolve, variants

Inputs = AnyPath | Sequence[AnyPath] | Mapping[str, Iterable[str]]
"""Files and folders, or lists of strings by language."""


class Source(NamedTuple):
    units: Iterable[Unit]  # read only when iterated
    fingerprints: list[dict[str, str]]  # each file's hash, and the name that its units cite


def open_source(inputs: Inputs, pairs: Sequence[str], progress: Progress, originals: bool = False) -> Source:
    if isinstance(inputs, Mapping):
        lines = _by_language(inputs)
        if len({len(column) for column in lines.values()}) > 1:
            counts = ", ".join(f"{len(column)} in {language}" for language, column in lines.items())
            raise DragomanError(
                f"the lists differ in length ({counts}); give one string in each for every segment"
            )
        rows = enumerate(zip(*lines.values(), strict=True), 1)
        units = (Unit(dict(zip(lines, texts, strict=True)), line=line) for line, texts in rows)
        return Source(units, [{"name": "", "sha256": digest(lines)}])
    files = input_files(as_paths(inputs))
    columns = (
        parse_pair(pairs[0]) if pairs and len({frozenset(parse_pair(pair)) for pair in pairs}) == 1 else None
    )
    fingerprints = [identify(path) | {"name": name} for path, name in distinct_names(files).items()]
    return Source(read_units(files, columns, progress, originals), fingerprints)


class Monolingual(NamedTuple):
    lines: dict[str, list[str]]  # by target language
    fingerprints: list[dict[str, str]]


def read_monolingual(inputs: Inputs, targets: Sequence[str]) -> Monolingual:
    """A file that names no language is in the only target."""
    if isinstance(inputs, Mapping):
        found = [("", language, lines) for language, lines in _by_language(inputs).items()]
    else:
        paths = list(map(Path, as_paths(inputs)))
        names = distinct_names(paths)
        found = [(names[path], *_read_text(path, targets)) for path in paths]
    texts: dict[str, list[str]] = defaultdict(list)
    for _, language, lines in found:
        texts[resolve(language, targets)] += lines
    return Monolingual(texts, [{"name": name, "sha256": digest(lines)} for name, _, lines in found])


def _read_text(path: Path, targets: Sequence[str]) -> tuple[str, list[str]]:
    if plain_name(path).lower().endswith((".tmx", ".tsv", ".csv")):
        raise DragomanError("--mono takes plain text in one language; give this file as an input", path)
    lines = read_lines(path)
    language = language_of(path) or (targets[0] if len(targets) == 1 else None)
    if language is None or not variants(language, targets):
        cause = f"{language} is not a target language" if language else "its language is unknown"
        raise DragomanError(f"{cause}; name monolingual text like NAME.{targets[0]}", path)
    return language, lines


def choose_pairs(memory: Memory, asked: Sequence[str]) -> list[Pair]:
    """Those asked for, or every pair of the memory's languages that share a unit."""
    tags = list(memory.columns)
    if not tags:
        raise DragomanError("the input has no translations; check that the files are the right ones")
    if asked:
        pairs = list(dict.fromkeys(parse_pair(pair, tags) for pair in asked))
        for language in languages_of(pairs):
            resolve(language, tags)
        return pairs
    languages = languages_in(memory)
    shared = shared_units(columns_of(memory, languages))
    pairs = [pair for pair in permutations(languages, 2) if shared[pair]]
    if not pairs:
        raise DragomanError(
            f"no unit has two of the languages ({', '.join(tags)}); for variants of one, give --pairs"
        )
    return pairs


def no_usable_segment(pair: Pair) -> DragomanError:
    return DragomanError(f"no usable segment has both {pair[0]} and {pair[1]}; add translations between them")


def languages_in(memory: Memory) -> list[str]:
    """Variants of a language count as one."""
    families = {family(tag): variants(family(tag), memory.columns) for tag in memory.columns}
    return sorted(found[0] if len(found) == 1 else name for name, found in families.items())


def languages_of(pairs: Iterable[Pair]) -> list[str]:
    return sorted({language for pair in pairs for language in pair})


def variants_of(memory: Memory, language: str, languages: Sequence[str]) -> list[str]:
    """The tags that serve a language. A variant that is trained as a language of its own serves no other."""
    return [tag for tag in variants(language, memory.columns) if tag == language or tag not in languages]


def columns_of(memory: Memory, languages: Sequence[str]) -> dict[str, Column]:
    return {language: memory.column(variants_of(memory, language, languages)) for language in languages}


def as_paths(paths: AnyPath | Sequence[AnyPath]) -> list[AnyPath]:
    listed = [paths] if isinstance(paths, str | os.PathLike) else list(paths)
    if not all(isinstance(path, str | os.PathLike) for path in listed):
        raise DragomanError('give paths, or lists of strings by language: {"en": [...], "fr": [...]}')
    return listed


def _by_language(texts: Mapping[str, Iterable[str]]) -> dict[str, list[str]]:
    lists = {language: list(lines) for language, lines in texts.items()}
    for language, lines in lists.items():
        if isinstance(texts[language], str) or not all(isinstance(line, str) for line in lines):
            raise DragomanError(f"the texts in {language} must be a list of strings")
    return {normalise(language): lines for language, lines in lists.items()}
