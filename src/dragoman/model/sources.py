"""What a model is trained on: the inputs read, and sorted into languages, pairs and a dev set."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import chain, permutations
from pathlib import Path
from typing import NamedTuple

from dragoman.corpus.columns import Column
from dragoman.errors import DragomanError
from dragoman.formats.documents import opening
from dragoman.formats.files import AnyPath, plain_name, read_lines
from dragoman.formats.found import Found, sort_inputs
from dragoman.formats.inputs import distinct_names, listed_files, read_units
from dragoman.formats.kinds import Kind, kind_of
from dragoman.formats.lines import language_of
from dragoman.formats.naming import merged_variants, target_by_place
from dragoman.formats.units import Made, Unit
from dragoman.kernels.fingerprint import fingerprint
from dragoman.kernels.workers import Workers
from dragoman.memory.store import Memory
from dragoman.model.folder import digest, identify, is_model
from dragoman.model.hubs import Pair as Pair
from dragoman.model.hubs import shared_units
from dragoman.progress import Progress
from dragoman.text.languages import normalise, parse_pair, resolve, variants

Inputs = AnyPath | Sequence[AnyPath] | Mapping[str, Iterable[str]]
"""Files and folders, or lists of strings by language."""


class Source(NamedTuple):
    units: Iterable[Unit]  # read only when iterated
    fingerprints: list[dict[str, str]]  # each file's hash, and the name that its units cite


def open_source(
    inputs: Inputs,
    pairs: Sequence[str],
    progress: Progress,
    originals: bool = False,
    threads: int | None = None,
) -> Source:
    """The units to learn from, which machine output is not; or with `originals`, all units as they are."""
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
    pair = only_pair(pairs)
    files, documents = sort_inputs(as_paths(inputs), pair)
    documents = {path: found for path, found in documents.items() if not any(map(is_model, path.parents[:2]))}
    names = distinct_names([*files, *documents])
    fingerprints = [
        identify(path) | {"name": name} | _placed(path, documents) for path, name in names.items()
    ]
    read = read_units(files, pair, progress, originals)
    if documents:
        read = chain(read, _paired(documents, names, pairs, Workers(threads, progress)))
    return Source(read if originals else _by_people(read, progress), fingerprints)


def files_of(inputs: Inputs) -> list[Path]:
    return [] if isinstance(inputs, Mapping) else list(listed_files(as_paths(inputs)))


def only_pair(pairs: Sequence[str]) -> Pair | None:
    """The first, if all are of the same two languages."""
    return parse_pair(pairs[0]) if len({frozenset(parse_pair(pair)) for pair in pairs}) == 1 else None


def _placed(path: Path, documents: Mapping[Path, Found]) -> dict[str, str]:
    """What else decides a file's units: the folders that may name its language, and a document's reader."""
    if path in documents:
        return {"reading": digest([documents[path], _document_readers()])}
    return {"reading": digest(target_by_place(path, None))} if kind_of(path) in (Kind.PO, Kind.XLIFF) else {}


@cache
def _document_readers() -> list[str]:
    """They are imported by name, so are no part of this module's fingerprint."""
    folder = Path(opening.__file__).parent
    return [fingerprint(f"{opening.__package__}.{path.stem}") for path in sorted(folder.glob("[!_]*.py"))]


def _paired(
    documents: Mapping[Path, Found], names: Mapping[Path, str], pairs: Sequence[str], workers: Workers
) -> Iterator[Unit]:
    from dragoman.model.paired.units import paired_units  # the aligner costs start-up time

    yield from paired_units(documents, names, [tag for pair in pairs for tag in parse_pair(pair)], workers)


def _by_people(units: Iterable[Unit], progress: Progress) -> Iterator[Unit]:
    skipped: Counter[str] = Counter()
    for unit in units:
        if unit.made is Made.BY_MACHINE:
            skipped[unit.origin] += 1
        else:
            yield unit
    if skipped:
        where = skipped.most_common(1)[0][0] + f" and {len(skipped) - 1:,} more file(s)" * (len(skipped) > 1)
        progress.note(
            f"skipped {skipped.total():,} unit(s) marked as machine output or as unchecked, in {where}"
        )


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
    if plain_name(path).lower().endswith((".tmx", ".tsv", ".csv", ".xlf", ".xliff", ".po")):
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
    return sorted(merged_variants(memory.columns).values())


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
