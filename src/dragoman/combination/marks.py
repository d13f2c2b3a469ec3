"""Quotation marks and apostrophes, which words from several translations would else mix."""

import re
from collections.abc import Mapping, Sequence

from dragoman.combination.words import Words
from dragoman.text.characters import SPACES
from dragoman.text.segments import Kind
from dragoman.text.tokens import CONTEXT_KEYS

APOSTROPHE = "'"
QUOTES = dict(zip(CONTEXT_KEYS[0:4:2], CONTEXT_KEYS[1:4:2], strict=True))  # the closing key, by the opening
_CODE = re.compile(r"""`|(?:=\s?|\w[(\[])["']|["']\s?:\s?["'\[{]""")

Marks = Mapping[str, str]
"""By key: how the apostrophe is written, and each quotation mark with the space on its inner side."""


class Line:
    """A text as pieces that can be rewritten, each a token with the space before it."""

    def __init__(self, words: Words, ids: Sequence[int], pieces: list[str]) -> None:
        key_ids, self.pieces = words.key_ids[ids].tolist(), pieces
        keys = [words.keys[key] for key in key_ids]
        self.quotes = {at: key for at, key in enumerate(keys) if key in CONTEXT_KEYS[:4]}
        self._elided = [
            at
            for at, key in enumerate(keys)
            if APOSTROPHE in key and words.key_kinds[key_ids[at]] == Kind.WORD
        ]

    @classmethod
    def of(cls, words: Words, text: int) -> "Line":
        span, tokens = slice(*words.texts.offsets[text : text + 2]), words.tokens
        pieces = [tokens.pieces[piece] for piece in tokens.piece_ids.values[span].tolist()]
        return cls(words, words.texts.values[span].tolist(), pieces)

    def apostrophes(self) -> set[str]:
        return {"’" if "’" in self.pieces[at] else APOSTROPHE for at in self._elided}

    def marks(self) -> dict[str, str]:
        """Of quotation marks, only those count that all come in pairs."""
        pairs = {self.quotes[at]: self._mark(at) for opening in QUOTES for at in self._paired(opening)[:2]}
        return pairs | dict.fromkeys([APOSTROPHE] * bool(self._elided), max(self.apostrophes(), default=""))

    def follow(self, model: "Line") -> None:
        """Takes the quotation marks of a line that has them in the same order."""
        for ours, theirs in zip(self.quotes, model.quotes, strict=True):
            self._set_mark(ours, model._mark(theirs))

    def set_apostrophes(self, mark: str) -> None:
        for at in self._elided:
            self.pieces[at] = self.pieces[at].replace("’", APOSTROPHE).replace(APOSTROPHE, mark)

    def restyle(self, house: Marks) -> None:
        """Marks that are the house's already stay, as they may be right where their context misleads."""
        if not house or _CODE.search("".join(self.pieces)):
            return
        for opening, closing in QUOTES.items():
            places = self._paired(opening) if opening in house and closing in house else []
            if any(self._mark(at) not in (house[opening], house[closing]) for at in places):
                for at in places:
                    self._set_mark(at, house[self.quotes[at]])
        if APOSTROPHE in house:
            self.set_apostrophes(house[APOSTROPHE])

    def _paired(self, opening: str) -> list[int]:
        places = [at for at, key in self.quotes.items() if key in (opening, QUOTES[opening])]
        return (
            places
            if [self.quotes[at] for at in places] == [opening, QUOTES[opening]] * (len(places) // 2)
            else []
        )

    def _mark(self, at: int) -> str:
        if self.quotes[at] not in QUOTES:
            return self.pieces[at]
        following = "".join(self.pieces[at + 1 : at + 2])
        return self.pieces[at][-1] + following.removesuffix(following.lstrip(SPACES))

    def _set_mark(self, at: int, mark: str) -> None:
        if self.quotes[at] not in QUOTES:
            self.pieces[at] = mark
            return
        self.pieces[at] = self.pieces[at][:-1] + mark[:1]
        self.pieces[at + 1 : at + 2] = [
            mark[1:] + piece.lstrip(SPACES) for piece in self.pieces[at + 1 : at + 2]
        ]
