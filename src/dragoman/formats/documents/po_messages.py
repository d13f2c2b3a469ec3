"""One string of a PO entry as tagged text, and what its translation must keep for the program's sake."""

import re
from collections.abc import Iterator, Sequence

import regex

from dragoman.formats.documents.message_tags import as_count, parse_message, with_tags
from dragoman.formats.po.accelerators import accelerator_of
from dragoman.text.inline import write_inline
from dragoman.text.markup import Content, Tag, joined
from dragoman.text.protected import VARIABLE

_PRINTF_LANGUAGES = "c|objc|python|php|perl|awk|javascript|java-printf|lua|ruby|tcl|boost|gcc-internal|elisp"
_PRINTF_FLAG = re.compile(f"({_PRINTF_LANGUAGES})-format")
_PRINTF = regex.compile(
    r"(%(?:[0-9]+\$|\([^()]*\))?[-+ #0']*(?:[0-9]+|\*(?:[0-9]+\$)?)?(?:\.(?:[0-9]*|\*(?:[0-9]+\$)?))?"
    r"(?:<PRI\w+>|(?:hh|ll|[hlLqjzt])?[a-zA-Z@%])|%)"
)
_VARIABLE = regex.compile(VARIABLE)
_INTEGER = re.compile(r"%(?:[0-9]+\$|\(\w+\))?(?:ll?|z)?[diu](?!\w)")
_NAMED = re.compile(r"%(?:[0-9]+\$|\(|[0-9]$|%)|[$#%]?\{[^}:]|\$")


class Message:
    def __init__(self, text: str, flags: Sequence[str]) -> None:
        self.text = text
        self._printf = any(map(_PRINTF_FLAG.fullmatch, flags))
        self._formatted = any(flag.endswith("-format") and not flag.startswith("no-") for flag in flags)
        bare = text.strip()
        self._ends = text.partition(bare)[::2] if bare else (text, "")
        self._accelerator = accelerator_of(bare)
        self.content = self._tagged(
            parse_message(self._accelerator.taken_from(bare) if self._accelerator else bare)
        )

    def written(self, translation: Content) -> str:
        text = write_inline(translation).strip()
        return (self._accelerator.put_into(text) if self._accelerator else text).join(self._ends)

    def arguments(self, text: str | None = None) -> list[str]:
        """The placeholders: those that are filled in by their order, in that order, and then the others."""
        found = (_PRINTF if self._printf else _VARIABLE).findall(self.text if text is None else text)
        named = {one for one in found if _NAMED.match(one)}
        return [one for one in found if one not in named] + sorted(named - {"%%"})

    def admits(self, translation: str) -> bool:
        """Whether msgfmt would."""
        if _line_ends(self.text) != _line_ends(translation):
            return False
        return not self._formatted or self.arguments() == self.arguments(translation)

    def _tagged(self, content: Content) -> Content:
        """A directive that would not be known for a placeholder, such as %*d, is kept by a tag."""
        if not self._printf:
            return content
        # As a tag, %d could pass a %s that it must stay behind.
        in_order = [one for one in self.arguments() if not _NAMED.match(one)]
        if "%%" not in self.text and len(in_order) < 2:
            content = with_tags(content, _INTEGER, as_count)
        return joined(self._pieces(content))

    def _pieces(self, content: Content) -> Iterator[str | Tag]:
        for part in content:
            if isinstance(part, Tag):
                yield part if part.kept else part._replace(content=joined(self._pieces(part.content)))
                continue
            for at, piece in enumerate(_PRINTF.split(part)):
                yield Tag(piece, [piece], kept=True) if at % 2 and not _VARIABLE.fullmatch(piece) else piece


def _line_ends(text: str) -> tuple[bool, bool]:
    return text.startswith("\n"), text.endswith("\n")
