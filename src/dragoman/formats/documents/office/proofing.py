"""What Office must be told about the language of a text."""

from typing import NamedTuple

from dragoman.text.languages import is_right_to_left

_EAST_ASIAN = frozenset(["Hans", "Hant", "Jpan", "Kore"])
_COMPLEX = {
    *["Deva", "Beng", "Guru", "Gujr", "Orya", "Taml", "Telu", "Knda", "Mlym", "Sinh"],
    *["Thai", "Laoo", "Khmr", "Mymr", "Tibt"],
}


class Proofing(NamedTuple):
    tag: str  # with a region, by which Office knows its spelling checkers
    east_asian: bool
    complex: bool  # whether its script takes the second set of font settings
    right_to_left: bool
    turned: bool  # whether the source runs the other way


def proofing_for(source: str, target: str) -> Proofing:
    script = _script(target)
    right_to_left = is_right_to_left(target)
    turned = right_to_left != is_right_to_left(source)
    return Proofing(
        _with_region(target),
        script in _EAST_ASIAN,
        right_to_left or script in _COMPLEX,
        right_to_left,
        turned,
    )


def _script(tag: str) -> str | None:
    from langcodes import Language

    return Language.get(tag).maximize().script


def _with_region(tag: str) -> str:
    from langcodes import Language
    from langcodes.data_dicts import LIKELY_SUBTAGS

    given = Language.get(tag)
    full = given.maximize()
    if given.language not in LIKELY_SUBTAGS or not (full.territory or "").isalpha():
        return tag
    script = None if full.script in _EAST_ASIAN else given.script
    return str(Language.make(language=given.language, script=script, territory=full.territory))
