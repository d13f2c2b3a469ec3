"""The syntax of ICU MessageFormat."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from dragoman.errors import DragomanError

MOST_SELECTORS = 50  # in a message, and so also its deepest nesting
# In a text, an argument is its number between two of Unicode's characters for internal use.
ARGUMENT = re.compile("\ufdd0([0-9]+)\ufdd1")
_HEAD = re.compile(
    r"\{\s*(?P<name>[^\s{},]+)\s*,\s*(?P<kind>plural|selectordinal|select)\s*,(?:\s*offset:\s*(?P<offset>\d{1,9}))?"
)
_KEY = re.compile(r"(\s*+)([^\s{}]++)(\s*+)\{")
_END = re.compile(r"(\s*+)\}")
_SIMPLE = re.compile(r"\{\s*+([^\s{},]*+)(?:[^{}]++|\{[^{}]*+\})*+\}")
_TEXT = re.compile("[^{}#'\ufdd0]+|[#']")
_QUOTED = re.compile(r"'((?:[^']++|'')*+)'?")
_SHOWS_QUOTING = re.compile(r"\w''\w|''\{|(?<!\{)'[{}]'")


class Head(NamedTuple):
    name: str
    kind: str
    offset: int


class Argument(NamedTuple):
    text: str
    name: str
    counts: Head | None = None  # for a #, its plural


class Branch(NamedTuple):
    key: str
    parts: "Parts"
    before: str  # the white space around the key
    after: str


class Selector(NamedTuple):
    head: Head
    branches: list[Branch]
    opening: str  # as it was written
    closing: str


Parts = Sequence[str | Selector]


def is_icu(text: str) -> bool:
    """Whether it can be nothing else. Many libraries have a plain {name}, and no quoting."""
    return "{" in text and bool(_HEAD.search(text) or _SHOWS_QUOTING.search(text))


class Message:
    """A parsed message, which writes others with its arguments and in its manner."""

    def __init__(self, text: str, always_quoting: bool = True) -> None:
        self._text, self._at, self._selectors = text, 0, 0
        self._quoting = always_quoting or bool(_SHOWS_QUOTING.search(text))
        self._doubles_apostrophes = bool(re.search(r"\w''\w", text))
        self._numbers: dict[Argument, int] = {}
        self.parts = self._parts(None)
        self.arguments = list(self._numbers)

    def write(self, parts: Parts, within: Head | None = None) -> str:
        written = []
        for at, part in enumerate(parts):
            if isinstance(part, str):
                written.append(self._write_text(part, within, is_last=not within and at == len(parts) - 1))
            else:
                branches = (
                    f"{b.before}{b.key}{b.after}{{{self.write(b.parts, part.head)}}}" for b in part.branches
                )
                written += [part.opening, *branches, part.closing]
        return "".join(written)

    def _write_text(self, text: str, within: Head | None, is_last: bool) -> str:
        syntax = "{}#" if within and within.kind != "select" else "{}"
        exposed = f"''+|'(?=[{syntax}<\ufdd0]{'' if is_last else '|$'})"
        if self._quoting:
            pattern = f"([{syntax}][{syntax}']*)|" + ("'" if self._doubles_apostrophes else exposed)
            text = re.sub(pattern, _quote, text)
        else:
            text = re.sub(r"(?<=\w)'(?=\ufdd0)", "’", text)  # right whether the reader has quoting or not
        return ARGUMENT.sub(lambda found: _write_argument(self.arguments[int(found[1])], within), text)

    def _parts(self, within: Head | None) -> Parts:
        parts: list[str | Selector] = []
        pieces: list[str] = []
        while self._at < len(self._text) and not (within and self._text[self._at] == "}"):
            if head := self._take(_HEAD):
                parts += ["".join(pieces), self._selector(head)]
                pieces = []
            else:
                pieces.append(self._piece(within))
        return [part for part in [*parts, "".join(pieces)] if part]

    def _piece(self, within: Head | None) -> str:
        counts = within if within and within.kind != "select" else None
        ahead = self._text[self._at : self._at + 2]
        if self._quoting and ahead == "''":
            self._at += 2
            return "'"
        if self._quoting and (ahead in ("'{", "'}") or (counts and ahead == "'#")):
            return self._require(_QUOTED)[1].replace("''", "'").replace("\ufdd0", "")
        if ahead.startswith("{"):
            simple = self._require(_SIMPLE)
            return self._argument(Argument(simple[0], simple[1]))
        if ahead.startswith("}"):
            self._at += 1
            return "}"
        text = self._require(_TEXT)[0]
        # Libraries differ on a # in a select within a plural, so it is left as it is.
        return self._argument(Argument("#", within.name, counts)) if text == "#" and within else text

    def _argument(self, argument: Argument) -> str:
        return f"\ufdd0{self._numbers.setdefault(argument, len(self._numbers))}\ufdd1"

    def _selector(self, opening: re.Match[str]) -> Selector:
        self._selectors += 1
        if self._selectors > MOST_SELECTORS:
            raise DragomanError(f"a message may have at most {MOST_SELECTORS} plurals and selects; split it")
        head = Head(opening["name"], opening["kind"], int(opening["offset"] or 0))
        branches: list[Branch] = []
        while not (branches and (closing := self._take(_END))):
            key = self._require(_KEY)
            branches.append(Branch(key[2], self._parts(head), key[1], key[3]))
            self._require(_END)
        return Selector(head, branches, opening[0], closing[0])

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if found := pattern.match(self._text, self._at):
            self._at = found.end()
        return found

    def _require(self, pattern: re.Pattern[str]) -> re.Match[str]:
        if found := self._take(pattern):
            return found
        where = f"at character {self._at + 1}" if self._at < len(self._text) else "at its end"
        raise DragomanError(f"the ICU message is broken {where}; check its braces and apostrophes")


def _quote(found: re.Match[str]) -> str:
    doubled = found[0].replace("'", "''")
    return f"'{doubled}'" if found[1] else doubled


def _write_argument(argument: Argument, within: Head | None) -> str:
    """A # that has moved into another selector must name its number."""
    if (head := argument.counts) is None or head == within:
        return argument.text
    if head.offset:
        return f"{{{head.name}, plural, offset:{head.offset} other {{#}}}}"
    return f"{{{head.name}, number}}"
