"""Language tags: one spelling for each, and which may stand in for which.

langcodes is slow to import, so it is loaded only when tags cannot be compared as they are.
"""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from dragoman.errors import DragomanError

# Not BCP 47, but sent by LibreTranslate's clients.
_ALIASES = {"pb": "pt-BR", "zt": "zh-Hant"}
_COMPOUNDING = {"af", "da", "de", "et", "fi", "fo", "fy", "hu", "is", "lb", "nb", "nl", "nn", "no", "sv"}
_RIGHT_TO_LEFT = {"Arab", "Hebr", "Thaa", "Syrc", "Nkoo", "Adlm", "Rohg", "Mand", "Samr"}
_PRIVATE_LANGUAGE = re.compile(r"(x|q[a-t][a-z])(-|$)")


@lru_cache(maxsize=1024)
def as_tag(text: str) -> str | None:
    """The standard spelling of `text` if it is a language tag."""
    import langcodes

    spelling = text.strip().lower().replace("_", "-")
    try:
        tag = langcodes.standardize_tag(_ALIASES.get(spelling, spelling))
        language = langcodes.Language.get(tag)
    except ValueError:
        return None
    # A pair such as eng-deu parses as one language with an "extended" subtag.
    return tag if language.language and not language.extlangs and language.is_valid() else None


def normalise(tag: str) -> str:
    """The standard spelling: pt_br is pt-BR, and deu is de."""
    if standard := as_tag(tag):
        return standard
    raise DragomanError(f"{tag!r} is not a language code; use one such as de, pt-BR or qaa-x-name")


@lru_cache(maxsize=1024)
def family(tag: str) -> str:
    """The language without its region, and with its script unless that is the usual one."""
    from langcodes import Language

    tag = normalise(tag)
    if _PRIVATE_LANGUAGE.match(tag):
        return tag
    language = Language.get(tag).prefer_macrolanguage()
    bare = Language.make(language=language.language)
    script = language.maximize().script
    return str(bare) if script == bare.maximize().script else f"{bare}-{script}"


def variants(wanted: str, available: Iterable[str]) -> list[str]:
    """The available tags in the family of `wanted`: the exact one, then the nearest."""
    from langcodes import tag_distance

    wanted = normalise(wanted)

    def rank(tag: str) -> tuple[bool, int, int, str]:
        return normalise(tag) != wanted, tag_distance(wanted, normalise(tag)), len(tag), tag

    return sorted({tag for tag in available if family(tag) == family(wanted)}, key=rank)


def resolve(wanted: str, available: Iterable[str]) -> str:
    """The available tag that best serves `wanted`."""
    tags = sorted(set(available))
    if wanted in tags:
        return wanted
    if as_tag(wanted) and (found := variants(wanted, tags)):
        return found[0]
    raise DragomanError(f"no language {wanted!r} here; the languages are: {', '.join(tags) or 'none'}")


def parse_pair(text: str, available: Iterable[str] = ()) -> tuple[str, str]:
    """The two normalised tags of de-en, pt-BR-en or pt-BR:en. They need not be in `available`."""
    known = set(available)
    splits = _splits(text.strip())
    pairs = [split for split in splits if known.issuperset(split)] or _likeliest(text, splits, known)
    if not pairs:
        raise DragomanError(f"{text!r} is not a language pair; write one such as de-en or pt-BR:en")
    if len(pairs) > 1:
        readings = " or ".join(f"{source}:{target}" for source, target in pairs)
        raise DragomanError(f"the language pair {text!r} is ambiguous; write {readings}")
    source, target = pairs[0]
    if source == target:
        raise DragomanError(f"the pair {text!r} names {source} twice; give two different languages")
    return source, target


def _splits(text: str) -> list[tuple[str, str]]:
    separator = next((mark for mark in ":-_" if mark in text), None)
    return [(text[:at], text[at + 1 :]) for at, mark in enumerate(text) if mark == separator]


def _likeliest(text: str, splits: list[tuple[str, str]], known: set[str]) -> list[tuple[str, str]]:
    """The valid splits that are best supported by the known languages, then by their spelling."""
    if len(splits) == 1 and as_tag(text) == text.replace("_", "-"):
        return []  # pt-BR is one language, not Portuguese to Breton

    def support(split: tuple[str, str]) -> tuple[int, bool, bool]:
        served = sum(bool(variants(side, known)) for side in split)
        standard = all(normalise(side) == side.replace("_", "-") for side in split)
        return served, standard, not split[1].startswith("x-")

    valid = {split: support(split) for split in splits if all(map(as_tag, split))}
    best = max(valid.values(), default=None)
    return [(normalise(a), normalise(b)) for (a, b), score in valid.items() if score == best]


def capitalises_nouns(language: str) -> bool:
    return language.partition("-")[0] in ("de", "lb")


def compounds_freely(language: str) -> bool:
    """Elsewhere, a carpet is no car pet."""
    return language.partition("-")[0] in _COMPOUNDING


def is_right_to_left(language: str) -> bool:
    from langcodes import Language

    return Language.get(language).maximize().script in _RIGHT_TO_LEFT


def items(given: str | Sequence[str | tuple[str, str]] | None) -> list[str]:
    """Languages, pairs or other names, listed or between commas."""
    listed = given.split(",") if isinstance(given, str) else given or ()
    return [item.strip() if isinstance(item, str) else ":".join(item) for item in listed if item]
