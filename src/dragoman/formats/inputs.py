"""Finds the translations in whatever files and folders the user names."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from enum import Enum, auto
from pathlib import Path
from typing import NamedTuple

from dragoman.errors import DragomanError
from dragoman.formats.bitext import SEPARATOR, read_bitext
from dragoman.formats.files import AnyPath, open_binary, plain_name
from dragoman.formats.lines import column_languages, language_of, pair_of, read_line_files, stem_and_label
from dragoman.formats.reports import REJECTS, SCORES
from dragoman.formats.tables import read_table
from dragoman.formats.units import Unit
from dragoman.progress import Progress
from dragoman.text.languages import family

_HIDDEN = (".", "~$", "__MACOSX")
_START_BYTES = 1 << 14
_UNITS_A_STEP = 4096


class _Kind(Enum):
    TMX = auto()
    TABLE = auto()
    BITEXT = auto()
    LINES = auto()
    UNKNOWN = auto()


_KINDS_BY_SUFFIX = {".tmx": _Kind.TMX, ".tsv": _Kind.TABLE, ".csv": _Kind.TABLE, ".tab": _Kind.TABLE}


class _Source(NamedTuple):
    paths: list[Path]
    units: Iterator[Unit]


def input_files(paths: Iterable[AnyPath]) -> list[Path]:
    """Each file once, in the order given. A folder stands for the inputs at any depth in it, sorted."""
    files: dict[Path, Path] = {}
    for path in map(Path, paths):
        if str(path) != "-" and not path.exists():
            raise DragomanError("no such file or folder; check the path", path)
        found = list(_folder_files(path)) if path.is_dir() else [path]
        if not found:
            message = "no translations in this folder; add TMX, TSV or CSV files, or NAME.de and NAME.en"
            raise DragomanError(message, path)
        for file in found:
            files.setdefault(file.parent.resolve() / file.name, file)
    return list(files.values())


def distinct_names(paths: Iterable[Path]) -> dict[Path, str]:
    """Each file's name, after as many of its folders as tell it from the others."""
    parts = {path: (*path.parent.resolve().parts[1:], path.name) for path in paths}
    endings = {path: [own[-depth:] for depth in range(1, len(own) + 1)] for path, own in parts.items()}
    uses = Counter(ending for own in endings.values() for ending in own)
    return {
        path: "/".join(next((ending for ending in own if uses[ending] == 1), own[-1]))
        for path, own in endings.items()
    }


def read_units(
    paths: Iterable[AnyPath], pair: tuple[str, str] | None, progress: Progress, originals: bool = False
) -> Iterator[Unit]:
    """The units of all inputs. `pair` names the two columns of files that do not name their languages."""
    files = input_files(paths)
    yield from _units(_sources(files, pair, progress, originals), files, progress)


def read_one_language(files: list[Path], progress: Progress) -> Iterator[Unit] | None:
    """The lines as units, if all the files are plain text in the same language."""
    kinds = _kinds(files)
    if list(kinds.values()) == [_Kind.UNKNOWN]:
        message = "not a known input; give translations, or plain text that is named like NAME.en"
        raise DragomanError(message, files[0])
    if set(kinds.values()) != {_Kind.LINES} or len({family(language_of(path) or "") for path in files}) > 1:
        return None
    sources = [_Source([path], read_line_files({language_of(path) or "": path})) for path in files]
    return _units(sources, files, progress)


def _units(sources: list[_Source], files: list[Path], progress: Progress) -> Iterator[Unit]:
    sizes = [sum(path.stat().st_size for path in source.paths if path.is_file()) for source in sources]
    progress.expect(sum(sizes))
    names = distinct_names(files)
    for source, size in zip(sources, sizes, strict=True):
        origin = names[source.paths[0]]
        count, renamed = 0, origin != source.paths[0].name
        for count, unit in enumerate(source.units, 1):
            yield unit._replace(origin=origin) if renamed else unit
            if not count % _UNITS_A_STEP:
                # An estimate of the bytes read, since compression and markup hide the true number.
                step = min(_UNITS_A_STEP * 100 * len(source.paths), size // 20)
                progress.advance(step)
                size -= step
        progress.advance(size)
        if not count:
            progress.note(f"{source.paths[0]}: there are no translations in it")


def _folder_files(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.rglob("*")):
        hidden = any(part.startswith(_HIDDEN) for part in path.relative_to(folder).parts)
        known = not hidden and path.is_file() and _kind(path) is not _Kind.UNKNOWN
        if known and not REJECTS.matches(path) and not SCORES.matches(path):
            yield path


def _start(path: Path) -> str:
    """The ASCII at the start of a file, whatever its encoding."""
    with open_binary(path) as stream:
        return stream.read(_START_BYTES).replace(b"\0", b"").decode("ascii", "ignore")


def _looks_like_bitext(path: Path) -> bool:
    lines = [line for line in _start(path).split("\n") if line.strip()]
    return bool(lines) and 2 * sum(SEPARATOR in line for line in lines) >= len(lines)


def _kind(path: Path) -> _Kind:
    if kind := _KINDS_BY_SUFFIX.get(Path(plain_name(path)).suffix.lower()):
        return kind
    language = language_of(path)
    if not path.is_file() or str(path) == "-":  # a pipe can be read only once
        return _Kind.LINES if language else _Kind.BITEXT
    if language and not pair_of(path):  # de-fr is a pair, but also German in France
        return _Kind.LINES
    if _looks_like_bitext(path):
        return _Kind.BITEXT
    # Excel saves its "Unicode text" tables as .txt.
    if pair_of(path) and "\t" in _start(path):
        return _Kind.TABLE
    return _Kind.LINES if language else _Kind.UNKNOWN


def _named_kind(path: Path) -> _Kind:
    """A file that the user names gets the benefit of the doubt."""
    if (kind := _kind(path)) is not _Kind.UNKNOWN:
        return kind
    start = _start(path)
    if re.match(r"\s*<", start) and re.search(r"<(\w+:)?tmx\b", start):
        return _Kind.TMX
    if SEPARATOR in start:
        return _Kind.BITEXT
    return _Kind.TABLE if "\t" in start and plain_name(path).lower().endswith(".txt") else kind


def _kinds(files: list[Path]) -> dict[Path, _Kind]:
    """A file named by one language may still hold both sides, if it has no partner."""
    kinds = {path: _named_kind(path) for path in files}
    line_files = [path for path in files if kinds[path] is _Kind.LINES]
    corpus_sizes = Counter(map(_corpus_of, line_files))
    lone = [path for path in line_files if corpus_sizes[_corpus_of(path)] == 1 and path.is_file()]
    return kinds | {path: _Kind.BITEXT for path in lone if _looks_like_bitext(path)}


def _sources(
    files: list[Path], pair: tuple[str, str] | None, progress: Progress, originals: bool
) -> list[_Source]:
    """Settles what every file is before any is read, so that a mistake shows at once."""
    kinds = _kinds(files)
    groups = _line_groups([path for path in files if kinds[path] is _Kind.LINES], pair, progress)
    unknown = _without_siblings([path for path in files if kinds[path] is _Kind.UNKNOWN], groups, progress)
    if (
        pair
        and len(unknown) == 2
        and not any(_start(path).lstrip().startswith(("<?xml", "PK")) for path in unknown)
    ):
        groups.append(dict(zip(column_languages("-", pair), unknown, strict=True)))
    elif unknown:
        message = (
            "not a known input; give TMX, TSV, CSV, `a ||| b` lines, or files such as NAME.de and NAME.en"
        )
        raise DragomanError(message, unknown[0])
    sources = [_Source(list(group.values()), read_line_files(group)) for group in groups]
    sources += [
        _Source([path], _read_file(path, kind, pair, progress, originals))
        for path, kind in kinds.items()
        if kind not in (_Kind.LINES, _Kind.UNKNOWN)
    ]
    order = {path: index for index, path in enumerate(files)}
    return sorted(sources, key=lambda source: order[source.paths[0]])


def _read_file(
    path: Path, kind: _Kind, pair: tuple[str, str] | None, progress: Progress, originals: bool
) -> Iterator[Unit]:
    if kind is _Kind.TMX:
        from dragoman.formats.tmx import read_tmx  # lxml costs start-up time

        return read_tmx(path, progress, originals)
    return read_table(path, pair, progress) if kind is _Kind.TABLE else read_bitext(path, pair)


def _corpus_of(path: Path) -> tuple[Path, str]:
    return path.parent.resolve(), stem_and_label(path)[0]


def _line_groups(
    paths: list[Path], pair: tuple[str, str] | None, progress: Progress
) -> list[dict[str, Path]]:
    """The files of each corpus, by language."""
    corpora: dict[tuple[Path, str], dict[str, Path]] = defaultdict(dict)
    for path in paths:
        language = language_of(path) or ""
        if (other := corpora[_corpus_of(path)].setdefault(language, path)) != path:
            raise DragomanError(f"{other} is the same corpus in {language}; give only one of the two", path)
    groups = [group for group in corpora.values() if len(group) > 1]
    lone = [file for group in corpora.values() if len(group) == 1 for file in group.items()]
    if len(lone) == len(dict(lone)) == 2:
        progress.note(f"read {lone[0][1]} and {lone[1][1]} as translations of each other")
        return [*groups, dict(lone)]
    if lone:
        language, path = lone[0]
        partners = sorted(
            pair or ("en", "de"), key=lambda tag: (tag == language, family(tag) == family(language))
        )
        example = f"{stem_and_label(path)[0] or 'NAME'}.{partners[0]}"
        message = f"this text in {language} has no partner; give its translation too, named like {example}"
        raise DragomanError(message, path)
    return groups


def _without_siblings(paths: list[Path], groups: list[dict[str, Path]], progress: Progress) -> list[Path]:
    """Passes over files such as train.ids, which the shell lists for train.* with the languages."""
    corpora = {_corpus_of(path) for group in groups for path in group.values()}
    siblings = [path for path in paths if _corpus_of(path) in corpora and _corpus_of(path)[1]]
    for path in siblings:
        progress.note(f"{path}: ignored, since its name does not end in a language code")
    return [path for path in paths if path not in siblings]
