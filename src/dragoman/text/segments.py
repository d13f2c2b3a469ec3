"""Segments, and the tokeniser that makes them. Joining a segment's pieces gives its text back."""

import re
from enum import IntEnum
from functools import cache
from typing import NamedTuple

import regex

from dragoman.text.characters import SPACES, UNSPACED, UNSPACED_SCRIPTS
from dragoman.text.protected import PLACEHOLDER, TAG

_UNSPACED_RUN = regex.compile(rf"{UNSPACED}[{UNSPACED}\p{{M}}]*", regex.V1)
_MAYBE_UNSPACED = re.compile("[\\u0e00-\\u19ff\\u2e80-\\U0003ffff]")  # far quicker to search for
_NUMBER = r"[-−+]?\.?[0-9]+(?:[.,'’ \xa0\u2009\u202f][0-9]+)*"
_KINDS = regex.compile(f"({_NUMBER})|({PLACEHOLDER})|({TAG})", regex.V1 | regex.DOTALL)
_WORDLIKE = regex.compile(r"[\p{L}\p{N}]")
_ELIDING = {"fr", "it", "ca", "oc", "co", "rm", "wa", "fur"}  # l'usine is two words
_WORD_CHARACTERS = {"ca": "·", "fi": ":", "sv": ":", "he": '׳״"', "br": "'’"}


class Kind(IntEnum):
    """What a token is. From `NUMBER` on, its text is carried over from the source, not translated."""

    WORD = 0
    UNSPACED = 1  # a word of a script that is written without spaces
    MARK = 2
    NUMBER = 3
    PLACEHOLDER = 4
    TAG = 5


class Token(NamedTuple):
    text: str
    start: int
    end: int


class Span(NamedTuple):
    """Characters, not tokens, since engines tokenise differently."""

    start: int
    end: int

    def of(self, text: str) -> str:
        return text[self.start : self.end]


class Link(NamedTuple):
    source: Span
    target: Span


class Segment(NamedTuple):
    """A text and its pieces, each of which is a token with the white space before it."""

    text: str
    pieces: list[str]
    spaces: str = SPACES

    @property
    def tokens(self) -> list[Token]:
        tokens, end = [], 0
        for piece in self.pieces:
            text, end = piece.lstrip(self.spaces), end + len(piece)
            tokens.append(Token(text, end - len(text), end))
        return tokens


class Tokeniser(NamedTuple):
    language: str
    word_characters: str = ""  # further characters that join two letters into one word
    groups_by_space: bool = False  # whether 1 250 is one number
    pretokenised: bool = False  # whether the text is split already, at ASCII spaces

    def segment(self, text: str) -> Segment:
        spaces = " " if self.pretokenised else SPACES
        pieces = _pattern(self).findall(text.rstrip(spaces))
        if not self.pretokenised and not text.isascii() and _MAYBE_UNSPACED.search(text):
            pieces = [word for piece in pieces for word in _split_unspaced(piece)]
        return Segment(text, pieces, spaces)


def kind_of(token: str) -> Kind:
    if not token.isalpha():
        if match := _KINDS.fullmatch(token):
            return Kind(Kind.MARK + (match.lastindex or 0))
        if not _WORDLIKE.search(token) and not _UNSPACED_RUN.match(token):
            return Kind.MARK
    return Kind.UNSPACED if token[0] >= "\u0e00" and _UNSPACED_RUN.match(token) else Kind.WORD


@cache
def _pattern(tokeniser: Tokeniser) -> regex.Pattern[str]:
    if tokeniser.pretokenised:
        return regex.compile(" *[^ ]+")
    language = tokeniser.language.partition("-")[0]
    letter = rf"[\p{{L}}--[{UNSPACED_SCRIPTS}]]"
    stem = rf"[[\p{{L}}\p{{M}}\p{{Nd}}_\u200c\u200d\xad]--[{UNSPACED_SCRIPTS}]]++"
    joiners = regex.escape(_WORD_CHARACTERS.get(language, "") + tokeniser.word_characters, special_only=False)
    joints = [rf"[.{joiners}](?={letter})", r"\.(?=[0-9])"]
    elided = prefix = suffix = "(?!)"
    if language in _ELIDING:
        elided = "[cdjlmnstCDJLMNST]['’]"
        prefix = rf"{stem}['’](?={letter})|{letter}{{0,5}}(?i:qu)['’]"
    elif language == "en":
        suffix = r"['’](?i:s|re|ve|ll|d|m)\b"
        joints.append(rf"(?!{suffix})['’](?={letter})")
    else:
        joints.append(rf"['’](?={letter})")
    gap = r"['’\xa0\u2009\u202f" + (" ]" if tokeniser.groups_by_space else "]")
    whole = rf"[1-9][0-9]{{0,2}}(?:{gap}[0-9]{{3}}(?![0-9]))+|[0-9]++(?!{letter}|_)"
    choices = [
        r"\p{Latin}++(?=[,;:.?!]?(?: |$))|[,;:.?!](?= |$)",  # most tokens; this spares them the rest
        elided,
        PLACEHOLDER,
        TAG,
        rf"(?:(?<![^{SPACES}(=])[-−+])?(?:{whole})(?:[.,][0-9]+)*",
        rf"(?<![^{SPACES}(=])[-−+]?\.[0-9]+",
        rf"(?:{letter}\.){{2,}}+(?!{letter})",  # e.g.
        prefix,
        rf"(?<={letter}){suffix}",
        rf"(?!\p{{M}}){stem}(?:(?:{'|'.join(joints)}){stem})*(?:-(?=[ ,]))?",  # Ein- und Ausgang
        _UNSPACED_RUN.pattern,
        r"\.{3}|.\p{M}*",
    ]
    return regex.compile(f"[{SPACES}]*+(?:{'|'.join(choices)})", regex.V1 | regex.DOTALL)


def _split_unspaced(piece: str) -> list[str]:
    from icu4py.breakers import WordBreaker

    run = piece.lstrip(SPACES)
    if not _UNSPACED_RUN.match(run):
        return [piece]
    first, *others = list(WordBreaker(run, "und"))  # a breaker starts again whenever it is iterated
    return [piece.removesuffix(run) + first, *others]
