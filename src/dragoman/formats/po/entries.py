"""The entries of a PO file, each with its own text, so that what is not changed stays byte for byte.

The libraries' parsers keep no layout, so babel only writes the strings.
"""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from babel.messages.pofile import normalize

from dragoman.errors import DragomanError

OUR_COMMENT = "# dragoman: "
_STRING = r'"(?:[^"\\\n]|\\.)*+"'
_STRINGS = rf"(?:\s*+{_STRING})++"
_ENTRY = re.compile(
    rf"(?P<comments>(?:\s*+#[^\n]*+)*+\s*+)"
    rf"(?P<source>(?:msgctxt(?P<context>{_STRINGS})\s*+)?msgid(?P<id>{_STRINGS})\s*+"
    rf"(?:msgid_plural(?P<plural>{_STRINGS})\s*+)?)"
    rf"(?P<forms>(?:\s*+msgstr(?:\[[0-9]+\])?{_STRINGS})++)"
)
_ONLY_COMMENTS = re.compile(r"(?:\s*+#[^\n]*+)*+\s*+")
_WELL_FORMED_LINES = re.compile(
    rf"(?:\s*+(?:msgctxt|msgid(?:_plural)?|msgstr(?:\[[0-9]+\])?){_STRINGS}){{0,9}}\s*+"
)
_FORM = re.compile(rf"msgstr(?:\[[0-9]+\])?({_STRINGS})")
_ESCAPE = re.compile(r"((?:\\[0-7]{1,3}|\\x[0-9a-fA-F]{1,2})+)|\\(.)")
_ESCAPED = dict(zip("abfnrtv", "\a\b\f\n\r\t\v", strict=True))
# Obsolete entries are comments too, and own those before them.
_UP_TO_OBSOLETE = re.compile(r"(?s:.*(?:^|\n)#~[^\n]*+)?\s*+")


class Entry(NamedTuple):
    line: int
    before: str  # blank lines and obsolete entries
    comments: list[str]  # whole lines
    source: str  # its msgctxt, msgid and msgid_plural, as they are written
    written: str  # all of it, with `before`
    context: str | None
    singular: str
    plural: str | None
    forms: list[str]

    @property
    def is_header(self) -> bool:
        return not self.singular and self.context is None

    @property
    def flags(self) -> list[str]:
        lines = (comment[2:] for comment in self.comments if comment.startswith("#,"))
        return [flag.strip() for line in lines for flag in line.split(",") if flag.strip()]

    @property
    def marks(self) -> list[str]:
        return [
            line.removeprefix(OUR_COMMENT).strip() for line in self.comments if line.startswith(OUR_COMMENT)
        ]

    def rewritten(self, comments: Sequence[str], flags: Sequence[str], forms: Sequence[str]) -> str:
        """With these flags in place of any among the comments."""
        others = [comment for comment in comments if not comment.startswith("#,")]
        kinds = ("#.", "#:", "#,", "#|")  # in gettext's order, after the translators' own
        lines = sorted(
            [*others, *["#, " + ", ".join(flags)] * bool(flags)],
            key=lambda line: kinds.index(line[:2]) if line[:2] in kinds else -1,
        )
        start = self.before + "".join(line + "\n" for line in lines) + self.source
        return start + _written_forms(forms, self.plural is not None)


def read_entries(text: str, path: Path) -> Iterator[Entry]:
    """Of text whose lines end in LF. Only comments may follow the last."""
    done, line = 0, 1
    while found := _ENTRY.match(text, done):
        before = _UP_TO_OBSOLETE.match(found["comments"])
        assert before
        context, plural = (found[name] and _value(found[name]) for name in ("context", "plural"))
        yield Entry(
            line + found["comments"].count("\n"),
            before[0],
            [comment.strip() for comment in found["comments"][before.end() :].split("\n") if comment.strip()],
            found["source"],
            found[0],
            context,
            _value(found["id"]),
            plural,
            list(map(_value, _FORM.findall(found["forms"]))),
        )
        done, line = found.end(), line + found[0].count("\n")
    if (stop := _end(_ONLY_COMMENTS, text, done)) < len(text):
        line += text.count("\n", done, min(_end(_WELL_FORMED_LINES, text, stop), len(text.rstrip())))
        raise DragomanError(
            'this is not PO, or is cut short; an entry is msgid "..." and then msgstr "..."', path, line
        )


def written_field(keyword: str, text: str) -> str:
    """Quoted and wrapped, with no line end after it."""
    return f"{keyword} {normalize(text)}"


def _written_forms(forms: Sequence[str], plural: bool) -> str:
    if not plural:
        return written_field("msgstr", forms[0])
    return "\n".join(written_field(f"msgstr[{at}]", form) for at, form in enumerate(forms))


def without_obsolete(text: str) -> str:
    """Each goes with its comments."""
    blocks = re.split(r"(\n\s*\n)", text)
    kept = [blocks[0]]
    for gap, block in zip(blocks[1::2], blocks[2::2], strict=True):
        if not ("#~" in block and _ONLY_COMMENTS.fullmatch(block)):
            kept += [gap, block]
    return re.sub(r"(?m)^#~.*\n?", "", "".join(kept)).rstrip("\n") + "\n"


def _end(pattern: re.Pattern[str], text: str, start: int) -> int:
    return found.end() if (found := pattern.match(text, start)) else start


def _value(strings: str) -> str:
    return _ESCAPE.sub(_unescaped, "".join(string[1:-1] for string in re.findall(_STRING, strings)))


def _unescaped(escape: re.Match[str]) -> str:
    if not escape[1]:
        return _ESCAPED.get(escape[2], escape[2])
    numbers = escape[1].split("\\")[1:]
    return bytes(int(n[1:], 16) if n[0] == "x" else int(n, 8) & 255 for n in numbers).decode(errors="replace")
