"""The languages that people put in the names of files and folders."""

import re
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from dragoman.errors import DragomanError
from dragoman.formats.files import plain_name
from dragoman.formats.headings import heading_language
from dragoman.formats.lines import pair_of
from dragoman.text.languages import family, variants

_WORD = re.compile(r"[^\W_]+")
_SUBTAGS = re.compile(r"(?i)[a-z]{2,3}([-_][a-z]{4})?([-_]([a-z]{2}|419))?")
_FOLDER_AFFIXES = re.compile(r"(?i)^values-|\.lproj$")
_FOLDERS_UP = 3


class Label(NamedTuple):
    language: str
    rest: tuple[str, ...]  # the folders and name without it, which a translation has too


@lru_cache(maxsize=4096)
def named_language(label: str) -> str | None:
    """Reads de, pt_BR, German and Deutsch. Most words of three letters are some rare language's code too."""
    from babel import Locale

    tag = heading_language(label.lower())
    bare = (tag or "").partition("-")[0]
    return tag if len(bare) == 2 or bare in Locale("en").languages or bare.startswith("q") else None


def merged_variants(tags: Collection[str]) -> dict[str, str]:
    """By family, the name of all its variants together: that of the only one, or else the family's."""
    families = {name: variants(name, tags) for name in dict.fromkeys(map(family, tags))}
    return {name: found[0] if len(found) == 1 else name for name, found in families.items()}


def plain_parts(folders: Sequence[str], stem: str) -> tuple[str, ...]:
    """Without the case and punctuation in which names differ by chance."""
    return tuple(" ".join(_WORD.findall(part.casefold())) for part in (*folders, stem))


def labels(folders: Sequence[str], stem: str) -> list[Label]:
    """Every reading of a path, the likeliest first. Only a partner can tell which is meant."""
    found = [Label(language, plain_parts(folders, rest)) for language, rest in _within(stem)]
    for at in reversed(range(len(folders))):
        for language, rest in _within(_FOLDER_AFFIXES.sub("", folders[at])):
            others = [*folders[:at], *[rest] * bool(rest.strip()), *folders[at + 1 :]]
            # As in de/report_de.docx, the name may say it again.
            bare = next((rest for tag, rest in _within(stem) if family(tag) == family(language)), stem)
            found.append(Label(language, plain_parts(others, bare)))
    return found


def is_labelled(path: Path) -> bool:
    return bool(labels(path.parent.parts[-1:], Path(plain_name(path)).stem))


def bilingual_languages(
    path: Path, source: str | None, target: str | None, pair: tuple[str, str] | None
) -> tuple[str, str | None]:
    """Those declared, or else those of its name, its folder or `pair`. The source defaults to English."""
    if source and target:
        return source, target
    named = pair_of(path.with_name(Path(plain_name(path)).stem + ".txt"))
    target = target or (named[1] if named else target_by_place(path, source))
    pair = named or pair
    if pair and not target:
        target = pair[0] if family(source or "en") == family(pair[1]) else pair[1]
    if pair and target and not source and family(target) in map(family, pair):
        source = pair[1] if family(target) == family(pair[0]) else pair[0]
    return source or "en", target


def no_target_language(path: Path) -> DragomanError:
    name = Path(plain_name(path))
    remedy = f"give the language pair, or name it like {name.stem}.de{name.suffix}"
    return DragomanError(f"the language of its translations is not stated; {remedy}", path)


def target_by_place(path: Path, source: str | None) -> str | None:
    folders = [name.partition("@")[0] for name in path.resolve().parent.parts[-_FOLDERS_UP:]]
    stem = Path(plain_name(path)).stem
    # As in de.po, app.de.po, app-pt_BR.po and de/app.po.
    names = [stem.rpartition(".")[2], stem.partition("-")[2], stem.partition("_")[2], *folders[-1:]]
    if "LC_MESSAGES" in folders[1:]:
        names.insert(0, folders[folders.index("LC_MESSAGES", 1) - 1])
    return next((tag for name in names if (tag := named_language(name)) and tag != source), None)


def _within(name: str) -> Iterator[tuple[str, str]]:
    """Each language among its words, from the last, with the rest of the name."""
    words = list(_WORD.finditer(name))
    for last in reversed(range(len(words))):
        for first in range(max(last - 2, 0), last + 1):
            label = name[words[first].start() : words[last].end()]
            if (first == last or _SUBTAGS.fullmatch(label)) and (language := named_language(label)):
                yield language, f"{name[: words[first].start()]} {name[words[last].end() :]}"
