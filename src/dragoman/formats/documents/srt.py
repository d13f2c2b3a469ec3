"""SubRip subtitles."""

import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from dragoman.errors import DragomanError
from dragoman.formats.documents.base import Document, Job, Passage, Translated
from dragoman.formats.documents.splicing import Edit, as_utf_8, spliced
from dragoman.formats.documents.wrapping import unwrapped, wrapped
from dragoman.formats.files import decode
from dragoman.text.inline import converted, write_inline
from dragoman.text.markup import Closing, Content, Opening, Pair, Tag, has_words, joined, paired, text_of
from dragoman.text.sentences import sentences

MOST_LINES = 100  # in a cue
_LINE = re.compile(r"([^\r\n]*)(\r{0,2}\n|\r|\Z)")
_TIMES = re.compile(r"\s*-?\d+:\d+[\d:,. ]*+-+ ?>\s*-?\d+:\d+")
_STYLE = re.compile(
    r"<(?P<closes>/?)(?P<name>[A-Za-z]\w*)(?:\s[^<>]{0,500})?/?>|\{\\(?P<switch>[ibus])(?P<on>[01])\}"
    r"|\{(?:\\|[A-Za-z]:)[^{}]{0,500}\}|\\[Nh]"
)
_SPACES = {"\\N": "\n", "\\h": "\xa0"}
_LEAD = re.compile(r"(?:[\s♪♫>]|[-‐–—](?!\d))*")
_NEW_VOICE = re.compile(r"\s*(?:[-‐–—♪♫]|>>|[A-Z][A-Z .]{1,30}:|\[)")
_SOUND = re.compile(r"[-\s]*(\[[^\]]*\]|\([^)]*\))\s*|.*[♪♫]\s*")


class _Line(NamedTuple):
    number: int
    start: int
    text: str
    ending: str


class _Framed(NamedTuple):
    """Words, and the styling and dashes around them."""

    before: str
    content: Content
    after: str


class _Speech(NamedTuple):
    """The lines of a cue that are translated together."""

    lines: list[_Line]
    framed: _Framed
    each_line: bool  # whether each line has the frame

    def passage(self) -> Passage:
        return Passage(self.framed.content, f"line {self.lines[0].number}")

    def edit(self, content: Content) -> Edit:
        first, last, (before, _, after) = self.lines[0], self.lines[-1], self.framed
        between = after + first.ending + before if self.each_line else first.ending
        text = before + between.join(wrapped(content, len(self.lines))) + after
        return Edit(first.start, last.start + len(last.text), text)


class Srt(Document):
    def __init__(self, data: bytes, path: Path) -> None:
        super().__init__(data, path)
        self._text, self._encoding = decode(data, path)
        self._cues = list(_cues(self._text, path))

    def passages(self) -> list[Passage]:
        return [speech.passage() for speech in self._speeches("en")]

    def translated(self, job: Job) -> Translated:
        speeches = self._speeches(job.source)
        renderings = job.translate([speech.passage() for speech in speeches])
        edits = [
            speech.edit(new.content)
            for speech, new in zip(speeches, renderings, strict=True)
            # An empty line would end the cue.
            if list(new.content) != speech.framed.content and text_of(new.content).strip()
        ]
        return Translated(as_utf_8(spliced(self._text, edits), self._encoding))

    def _speeches(self, language: str) -> list[_Speech]:
        speeches = (_speech(lines) for cue in self._cues for lines in _voices(cue, language))
        return [speech for speech in speeches if has_words(speech.framed.content)]


def _cues(text: str, path: Path) -> Iterator[list[_Line]]:
    """The lines of text in each."""
    lines = [_Line(n, line.start(), line[1], line[2]) for n, line in enumerate(_LINE.finditer(text), 1)]
    lines = [line for line in lines if line.text.strip()]
    times = [at for at, line in enumerate(lines) if _TIMES.match(line.text)]
    if lines and not times:
        message = "no subtitles here; a cue needs times such as 00:00:01,000 --> 00:00:02,500"
        raise DragomanError(message, path, lines[0].number)
    for start, end in pairwise([*times, len(lines)]):
        is_numbered = end < len(lines) and lines[end - 1].text.strip(" \t\ufeff").isdigit()
        if len(cue := lines[start + 1 : end - is_numbered]) > MOST_LINES:
            message = f"a cue may have at most {MOST_LINES} lines; give the others their own times"
            raise DragomanError(message, path, lines[start].number)
        yield cue


def _voices(cue: list[_Line], language: str) -> list[list[_Line]]:
    groups = [cue[:1]] if cue else []
    for above, line in pairwise(cue):
        if line.number == above.number + 1 and _runs_on(_styled(above.text), _styled(line.text), language):
            groups[-1].append(line)
        else:
            groups.append([line])
    return groups


def _runs_on(above: Content, below: Content, language: str) -> bool:
    first, second = text_of(above).strip(), text_of(below).strip()
    if not (has_words(above) and has_words(below)) or _NEW_VOICE.match(second) or _SOUND.fullmatch(first):
        return False
    upper, lower = _framed(above), _framed(below)
    if "</" in upper.after and "</" in lower.after and upper.before.rstrip("- ") != lower.before:
        return False  # each has a style of its own
    return first[-1].isalnum() or all(
        sentence.start != len(first) + 1 for sentence in sentences(f"{first} {second}", language)
    )


def _speech(lines: list[_Line]) -> _Speech:
    frames = [_framed(_styled(line.text)) for line in lines]
    if len({(before, after.strip()) for before, _, after in frames}) == 1:
        content = _styled(unwrapped([write_inline(frame.content) for frame in frames]))
        return _Speech(lines, frames[0]._replace(content=content), each_line=True)
    text = unwrapped([line.text for line in lines]).replace("</i> <i>", " ")
    return _Speech(lines, _framed(_styled(text)), each_line=False)


def _styled(text: str) -> list[str | Tag]:
    return paired(converted(text, _STYLE, _style))


def _style(style: re.Match[str]) -> Tag | Opening | Closing:
    if name := style["name"] or style["switch"]:
        return (Closing if style["closes"] or style["on"] == "0" else Opening)(name.lower(), style[0])
    return Tag(style[0], [_SPACES[style[0]]], kept=True) if style[0] in _SPACES else Tag(style[0])


def _framed(content: Content) -> _Framed:
    spoken = [at for at, part in enumerate(content) if not _LEAD.fullmatch(text_of([part]))]
    if not spoken:
        return _Framed(write_inline(content), [], "")
    before, after = write_inline(content[: spoken[0]]), write_inline(content[spoken[-1] + 1 :])
    parts = list(content[spoken[0] : spoken[-1] + 1])
    if len(parts) == 1 and isinstance(only := parts[0], Tag) and isinstance(only.code, Pair):
        inner = _framed(only.content)
        return _Framed(
            before + only.code.opening + inner.before, inner.content, inner.after + only.code.closing + after
        )
    if isinstance(first := parts[0], str) and (lead := _LEAD.match(first)):
        before, parts[0] = before + lead[0], first[lead.end() :]
    if isinstance(last := parts[-1], str):
        bare = last.rstrip(" \t♪♫")
        parts[-1], after = bare, last[len(bare) :] + after
    return _Framed(before, joined(parts), after)
