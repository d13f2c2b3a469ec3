"""Finds the translations in whatever files and folders the user names."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from dragoman.errors import DragomanError
from dragoman.formats.bitext import read_bitext
from dragoman.formats.documents.opening import is_document, suffix_of
from dragoman.formats.files import AnyPath, visible_files
from dragoman.formats.kinds import Kind, corpus_of, kind_of, kinds_of, start_of
from dragoman.formats.lines import column_languages, language_of, read_line_files, stem_and_label
from dragoman.formats.naming import is_labelled
from dragoman.formats.reports import REJECTS, SCORES
from dragoman.formats.tables import read_table
from dragoman.formats.units import Unit
from dragoman.progress import Progress
from dragoman.text.languages import family

_KNOWN = "TMX, XLIFF, PO, tables, `a ||| b` lines, or texts or documents such as NAME.de.txt and NAME.en.txt"
_UNITS_A_STEP = 4096


class _Source(NamedTuple):
    paths: list[Path]
    units: Iterator[Unit]


def input_files(paths: Iterable[AnyPath]) -> list[Path]:
    """Those that hold translations themselves, which documents do not."""
    return [path for path, named in listed_files(paths).items() if named or holds_translations(path)]


def listed_files(paths: Iterable[AnyPath]) -> dict[Path, bool]:
    """Each file once, in the order given, with whether it was named itself.

    A folder stands for the inputs and documents at any depth in it, sorted.
    """
    files: dict[Path, Path] = {}
    named: set[Path] = set()
    for path in map(Path, paths):
        if str(path) != "-" and not path.exists():
            raise DragomanError("no such file or folder; check the path", path)
        found = list(_folder_files(path)) if path.is_dir() else [path]
        if not found:
            raise DragomanError(f"no translations in this folder; add {_KNOWN}", path)
        for file in found:
            first = files.setdefault(file.parent.resolve() / file.name, file)
            named.update([first] * (file is path))
    return {file: file in named for file in files.values()}


def holds_translations(path: Path) -> bool:
    """A workbook does if it names two languages."""
    if (kind := kind_of(path)) is not Kind.WORKBOOK:
        return kind is not Kind.UNKNOWN
    try:
        return any(read_table(path, None, Progress()))
    except DragomanError:
        return False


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


def read_one_language(paths: Sequence[AnyPath], progress: Progress) -> Iterator[Unit] | None:
    """The lines as units, if all the files are plain text in the same language."""
    kinds = kinds_of(files := input_files(paths))
    if list(kinds.values()) == [Kind.UNKNOWN]:
        message = "not a known input; give translations, or plain text that is named like NAME.en"
        raise DragomanError(message, files[0])
    if set(kinds.values()) != {Kind.LINES} or len({family(language_of(path) or "") for path in files}) > 1:
        return None
    if any(is_labelled(path) for path in listed_files(paths) if path not in kinds):
        return None  # documents, which may be its translations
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
    for path in visible_files(folder):
        known = is_document(path) or kind_of(path) is not Kind.UNKNOWN
        if known and suffix_of(path) != ".pot" and not REJECTS.matches(path) and not SCORES.matches(path):
            yield path


def _sources(
    files: list[Path], pair: tuple[str, str] | None, progress: Progress, originals: bool
) -> list[_Source]:
    """Settles what every file is before any is read, so that a mistake shows at once."""
    kinds = kinds_of(files)
    groups = _line_groups([path for path in files if kinds[path] is Kind.LINES], pair, progress)
    unknown = _without_siblings([path for path in files if kinds[path] is Kind.UNKNOWN], groups, progress)
    if (
        pair
        and len(unknown) == 2
        and not any(start_of(path).lstrip().startswith(("<?xml", "PK")) for path in unknown)
    ):
        groups.append(dict(zip(column_languages("-", pair), unknown, strict=True)))
    elif unknown:
        raise DragomanError(f"not a known input; give {_KNOWN}", unknown[0])
    sources = [_Source(list(group.values()), read_line_files(group)) for group in groups]
    sources += [
        _Source([path], _read_file(path, kind, pair, progress, originals))
        for path, kind in kinds.items()
        if kind not in (Kind.LINES, Kind.UNKNOWN)
    ]
    order = {path: index for index, path in enumerate(files)}
    return sorted(sources, key=lambda source: order[source.paths[0]])


def _read_file(
    path: Path, kind: Kind, pair: tuple[str, str] | None, progress: Progress, originals: bool
) -> Iterator[Unit]:
    """lxml and babel cost start-up time."""
    if kind is Kind.TMX:
        from dragoman.formats.tmx import read_tmx

        return read_tmx(path, progress, originals)
    if kind is Kind.XLIFF:
        from dragoman.formats.xliff.reading import read_xliff

        return read_xliff(path, pair, progress, originals)
    if kind is Kind.PO:
        from dragoman.formats.po.reading import read_po

        return read_po(path, pair, progress, originals)
    return read_bitext(path, pair) if kind is Kind.BITEXT else read_table(path, pair, progress)


def _line_groups(
    paths: list[Path], pair: tuple[str, str] | None, progress: Progress
) -> list[dict[str, Path]]:
    """The files of each corpus, by language."""
    corpora: dict[tuple[Path, str], dict[str, Path]] = defaultdict(dict)
    for path in paths:
        language = language_of(path) or ""
        if (other := corpora[corpus_of(path)].setdefault(language, path)) != path:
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
    corpora = {corpus_of(path) for group in groups for path in group.values()}
    siblings = [path for path in paths if corpus_of(path) in corpora and corpus_of(path)[1]]
    for path in siblings:
        progress.note(f"{path}: ignored, since its name does not end in a language code")
    return [path for path in paths if path not in siblings]
