"""Segments, and the tokeniser that makes them. Joining a segment's pieces gives its text back."""

import re
from enum import IntEnum
from functools import cache
from typing import NamedTuple

import regex

SPACES = (
    " \t\n\v\f\r\x85\xa0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u200b"
    "\u2028\u2029\u202f\u205f\u3000"
)
_UNSPACED_SCRIPTS = r"\p{Han}\p{Hiragana}\p{Katakana}ーｰ\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_UNSPACED = rf"[[{_UNSPACED_SCRIPTS}]--\p{{P}}]"
_UNSPACED_RUN = regex.compile(rf"{_UNSPACED}[{_UNSPACED}\p{{M}}]*", regex.V1)
_MAYBE_UNSPACED = re.compile("[\\u0e00-\\u19ff\\u2e80-\\U0003ffff]")  # far quicker to search for
_ADDRESS_CHARACTER = rf"[^{SPACES}<>\"()«»“”„\u3001-\u303f\uff01-\uff65{_UNSPACED_SCRIPTS}]"
_ADDRESS = rf"(?:{_ADDRESS_CHARACTER}|\(\w*\)|(?<=[/=\\]){_UNSPACED}+)+(?<![.,;:!?'’\]])"
_NAME = r"[A-Za-z_][A-Za-z0-9_]*"
_PLACEHOLDER = "|".join(
    [
        rf"(?:[A-Za-z]{{2,8}}://|www\.|mailto:|[A-Za-z]:\\|\\\\(?=\w)){_ADDRESS}",  # URLs, Windows paths
        r"(?<![\w/<])[~.]?/[A-Za-z.][\w.-]*(?:/[\w.-]*\w)+/?",  # Unix paths
        r"[\p{Latin}0-9_][\p{Latin}0-9_.+-]{0,63}+@[\p{Latin}0-9-]+(?:\.[\p{Latin}0-9-]+)+",  # e-mail
        rf"(?<![0-9])%(?:[0-9]+\$|\(\w+\))?[-+#]?[0-9]*(?:\.[0-9*]+)?(?:{_NAME}%(?!\w)|{_NAME}|@)",  # printf
        r"(?<![0-9])%[1-9](?![0-9])|%%",
        r"\{\{[^{}]{1,200}\}\}|\{%[^{}]{1,200}%\}|[$#%]?\{(?:\w+[,:][^{}]{1,80}|[^{}\s]{0,80})\}",
        rf"\$\({_NAME}\)|\${_NAME}\$?|\[X[0-9]+X\]|&#?[A-Za-z0-9]{{1,30}};|\\[nrt]",
        r"(?=\p{Emoji_Presentation}|.\ufe0f)\X",
    ]
)
_TAG = r"</?(?:[A-Za-z][\w:.-]*(?:\s[^<>=]{1,200}=[^<>]{1,2000})?\s?/?|[0-9]+/?)>"
_NUMBER = r"[-−+]?[0-9]+(?:[.,'’ \xa0\u2009\u202f][0-9]+)*"
_KINDS = regex.compile(f"({_NUMBER})|({_PLACEHOLDER})|({_TAG})", regex.V1)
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

    @property
    def protected(self) -> list[Token]:
        """The tokens that every translation must have, byte for byte."""
        return [token for token in self.tokens if kind_of(token.text) >= Kind.PLACEHOLDER]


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
    letter = rf"[\p{{L}}--[{_UNSPACED_SCRIPTS}]]"
    stem = rf"[[\p{{L}}\p{{M}}\p{{Nd}}_\u200c\u200d\xad]--[{_UNSPACED_SCRIPTS}]]++"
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
        _PLACEHOLDER,
        _TAG,
        rf"(?:(?<![^{SPACES}(=])[-−+])?(?:{whole})(?:[.,][0-9]+)*",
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
