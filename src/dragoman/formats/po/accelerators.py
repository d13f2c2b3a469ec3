"""The mark before a menu entry's shortcut letter, as in &File, E_xit and ~Open."""

from typing import NamedTuple

import regex

from dragoman.text.protected import PLACEHOLDER, TAG

_LONGEST = 80  # characters in a label
_CARRIED = regex.compile(rf"{TAG}|{PLACEHOLDER}|&&|__", regex.V1)
# Inside a word: not R&D, file_name or LC_ALL.
_MARKED = regex.compile(
    r"(?<![\w&~/-])[&_~](?=\p{L})|(?<=\p{Ll}|\b\p{Lu})[&~](?=\p{Ll})|(?<=\b\p{Lu}\p{Ll}*)_(?=\p{Ll}+\b)"
)
_ENDING = regex.compile(r"[\s.…:：]*$")


class Accelerator(NamedTuple):
    mark: str
    letter: str

    def taken_from(self, text: str) -> str:
        """Also where it is added in brackets, as in ファイル(&F)."""
        text, found = regex.subn(rf" ?[(（]{regex.escape(self.mark)}\w[)）]", "", text, count=1)
        marked = None if found else regex.search(rf"{regex.escape(self.mark)}(?=\w)", _blanked(text))
        return text[: marked.start()] + text[marked.end() :] if marked else text

    def put_into(self, text: str) -> str:
        """On the same letter if it is there, best at the start of a word; or else on the first."""
        plain, letter = _blanked(text), regex.escape(self.letter)
        for pattern in (rf"(?i)\b{letter}", rf"(?i){letter}", r"(?=[a-zA-Z])\p{L}", r"\p{Cased}"):
            if found := regex.search(pattern, plain):
                return text[: found.start()] + self.mark + text[found.start() :]
        end = _ENDING.search(text)
        assert end
        return f"{text[: end.start()]}({self.mark}{self.letter.upper()}){end[0]}"


def accelerator_of(text: str) -> Accelerator | None:
    if len(text) > _LONGEST or not any(mark in text for mark in "&_~"):
        return None
    plain = _blanked(text)
    found = _MARKED.search(plain)
    return Accelerator(found[0], plain[found.end()]) if found and plain.count(found[0]) == 1 else None


def _blanked(text: str) -> str:
    """With as many spaces in place of each tag and placeholder."""
    return _CARRIED.sub(lambda found: " " * len(found[0]), text)
