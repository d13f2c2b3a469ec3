"""Plain text, in which each line is a paragraph."""

from pathlib import Path

from dragoman.formats.documents.base import Document, Job, Passage, Translated
from dragoman.formats.documents.splicing import as_utf_8
from dragoman.formats.files import decode
from dragoman.text.inline import parse_inline, write_inline
from dragoman.text.markup import has_words


class PlainText(Document):
    def __init__(self, data: bytes, path: Path) -> None:
        super().__init__(data, path)
        text, self._encoding = decode(data, path)
        self._lines = text.split("\n")

    def passages(self) -> list[Passage]:
        return list(self._by_line().values())

    def translated(self, job: Job) -> Translated:
        passages, lines = self._by_line(), self._lines.copy()
        for line, rendering in zip(passages, job.translate(list(passages.values())), strict=True):
            lines[line] = write_inline(rendering.content)
        return Translated(as_utf_8("\n".join(lines), self._encoding))

    def _by_line(self) -> dict[int, Passage]:
        contents = enumerate(map(parse_inline, self._lines))
        return {
            line: Passage(content, f"line {line + 1}") for line, content in contents if has_words(content)
        }
