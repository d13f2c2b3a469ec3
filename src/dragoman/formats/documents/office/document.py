"""What Word, PowerPoint and Excel documents do alike."""

from collections.abc import Iterator
from pathlib import Path

from dragoman.formats.documents.base import Document, Job, Passage, Translated
from dragoman.formats.documents.office.marking import is_marked, mark
from dragoman.formats.documents.office.package import Package
from dragoman.formats.documents.office.proofing import proofing_for
from dragoman.formats.documents.office.texts import Text, TooLongError
from dragoman.text.markup import has_words, joined


class OfficeDocument(Document):
    """It declares no source: proofing languages mostly show how the author's keyboard was set."""

    format: str

    def __init__(self, data: bytes, path: Path) -> None:
        super().__init__(data, path)
        self._package = Package(data, path, self.format)
        self.machine_made = is_marked(self._package)
        self._texts = [text for text in self._read() if has_words(text.content)]

    def passages(self) -> list[Passage]:
        return [Passage(text.content, text.place) for text in self._texts if not text.copy]

    def translated(self, job: Job) -> Translated:
        texts = sorted((text for text in self._texts if text.write), key=lambda text: text.copy)
        passages, numbers = _without_copies(texts)
        renderings = job.translate(passages)
        proofing = proofing_for(job.source, job.target)
        too_long = []
        for text, number in zip(texts, numbers, strict=True):
            content = joined(renderings[number].content)
            if text.write and content != text.content:
                try:
                    text.write(content, proofing)
                    self._package.touch(text.part)
                except TooLongError:
                    too_long.append(text)
        self._finish()
        if not job.confirmed:
            mark(self._package, job.source, job.target)
        stayed = {
            "formulas or filters quote them": [text for text in self._texts if text.needed],
            "Office has no room for their translations": too_long,
        }
        notes = [
            f"{len(own):,} text(s) stay as they are, since {cause} (first at {own[0].place})"
            for cause, own in stayed.items()
            if own
        ]
        return Translated(self._package.saved(), notes=notes)

    def _read(self) -> Iterator[Text]:
        """In reading order."""
        raise NotImplementedError

    def _finish(self) -> None:
        """Brings into line whatever depends on the text."""


def _without_copies(texts: list[Text]) -> tuple[list[Passage], list[int]]:
    """What there is to translate, and the number in that of each text. The copies come last."""
    passages: list[Passage] = []
    numbers: list[int] = []
    known: dict[str, int] = {}
    for text in texts:
        key = repr(text.content)
        if not (text.copy and key in known):
            known[key] = len(passages)
            passages.append(Passage(text.content, text.place))
        numbers.append(known[key])
    return passages, numbers
