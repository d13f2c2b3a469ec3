"""The inline codes of TMX and XLIFF, in a form that belongs to neither."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from enum import Enum, auto
from typing import NamedTuple

from dragoman.text.markup import Closing, Content, Opening, Pair, Tag, paired, tags_in

_BREAKING = re.compile(r"(?i)\b(br|lb|pb|cb|tab|line-?break|line|par)\b|\\[nt]|^\s+$")


class Role(Enum):
    OPENS = auto()
    CLOSES = auto()
    ALONE = auto()


class Code(NamedTuple):
    role: Role
    name: str  # which its other half has too, and its twin in a translation
    native: str = ""  # what it stands for in the original document
    kind: str = ""  # as XLIFF 1.2 calls it: bold, lb and so on


Coded = Sequence[str | Code]


def words_of(coded: Iterable[str | Code]) -> str:
    """The text without its codes, which leave one space where they part two words."""
    words: list[str] = []
    after_code = parted = False
    for part in coded:
        if isinstance(part, Code):
            after_code = True
            parted = parted or bool(_BREAKING.search(part.kind) or _BREAKING.search(part.native))
        elif part:
            if after_code and words and words[-1].endswith(" "):
                part = part.removeprefix(" ")
            elif parted and not part.startswith(" "):
                part = " " + part
            words += [part] * bool(part)
            after_code = parted = False
    return "".join(words).strip(" \t\r\n")


def as_tree(coded: Coded) -> Content:
    """Each tag's code is the index of a code, or a `Pair` of them."""

    def placed(at: int, code: Code) -> Tag | Opening | Closing:
        if code.role is Role.ALONE:
            return Tag(at)
        return Opening(code.name, at) if code.role is Role.OPENS else Closing(code.name, at)

    return paired(placed(at, part) if isinstance(part, Code) else part for at, part in enumerate(coded))


def numbered(texts: Mapping[str, Coded]) -> dict[str, Coded]:
    """With a number of its own as each code's name, the same in every language. A number stays if it can."""
    numbers: dict[tuple[str, bool, int], int] = {}
    taken: set[int] = set()
    spare = 1

    def number(key: tuple[str, bool, int]) -> str:
        nonlocal spare
        if key not in numbers:
            while spare in taken:
                spare += 1
            own = int(key[0]) if re.fullmatch("[0-9]{1,6}", key[0]) else spare
            numbers[key] = spare if own in taken else own
            taken.add(numbers[key])
        return str(numbers[key])

    def renamed(coded: Coded) -> Coded:
        parts = list(coded)
        uses: Counter[tuple[str, bool]] = Counter()
        for halves in _halves(as_tree(coded)):
            codes = [(at, code) for at in halves if isinstance(code := coded[at], Code)]
            uses[name := (codes[0][1].name, len(halves) > 1)] += 1
            for at, code in codes:
                parts[at] = code._replace(name=number((*name, uses[name])))
        return parts

    return {language: renamed(coded) for language, coded in texts.items()}


def has_partner(coded: Coded) -> set[str]:
    """The names of the codes that both open and close, in a text that is `numbered`."""
    uses = Counter(part.name for part in coded if isinstance(part, Code))
    return {name for name, count in uses.items() if count > 1}


def _halves(tree: Content) -> list[tuple[int, ...]]:
    return [tuple(tag.code) if isinstance(tag.code, Pair) else (tag.code,) for tag in tags_in(tree)]
