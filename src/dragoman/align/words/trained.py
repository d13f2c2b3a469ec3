"""A trained aligner apart from its corpus: saved, loaded, and used on any sentence pairs."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from dragoman.align.words.aligner import Aligner, Settings
from dragoman.align.words.alignments import Alignments
from dragoman.align.words.corpus import Corpus
from dragoman.align.words.methods import METHODS
from dragoman.align.words.names import ALIGNER_FILE
from dragoman.errors import DragomanError, require_choice
from dragoman.formats.arrays import save
from dragoman.formats.fields import Text
from dragoman.formats.files import AnyPath
from dragoman.formats.versioned import read_versioned
from dragoman.kernels.tally import Tally
from dragoman.kernels.workers import Workers
from dragoman.progress import Progress

FORMAT = 1  # raise it when any method's parameters change their meaning


class WordAligner(NamedTuple):
    """It learns nothing from what it aligns, so no pair affects another. Threads may share it."""

    method: str
    symmetrisation: str  # that it was trained for
    parameters: dict[str, Tally]
    format: int = FORMAT

    def align(
        self,
        source: Text,
        target: Text | None = None,
        *,
        symmetrise: str | None = None,
        threads: int | None = None,
        progress: Progress | None = None,
    ) -> Alignments:
        """The texts are as for `align_words`."""
        workers = Workers(threads, progress)
        corpus = Corpus(source, target, (), workers.progress)
        return Alignments.concatenate(self.stream(corpus, symmetrise, workers.threads))

    def align_pair(self, source: str, target: str) -> list[tuple[int, int]]:
        """The links of two tokenised sentences, source position first."""
        return self.align([source], [target], threads=1).positions()[0]

    def settings(self, symmetrise: str | None) -> Settings:
        """Refuses a symmetrisation that needs a direction which was not trained."""
        settings = Settings.of(self.method, symmetrise or self.symmetrisation)
        if not set(settings.directions) <= set(Settings.of(self.method, self.symmetrisation).directions):
            cause = f"this aligner was trained only {self.symmetrisation}"
            raise DragomanError(f"{cause}; train it again with --symmetrise {symmetrise}")
        return settings

    def stream(self, corpus: Corpus, symmetrise: str | None, threads: int) -> Iterator[Alignments]:
        """One block after another, which bounds memory."""
        symmetrisation, workers = symmetrise or self.symmetrisation, Workers(threads)
        settings = self.settings(symmetrise)
        for rows, usable in corpus.blocks():
            if len(rows):
                aligner = Aligner(*corpus.sides(rows), settings, workers).restore(self.parameters)
                yield aligner.align(symmetrisation).spread(usable)
            else:
                yield Alignments.blank(len(usable))

    def save(self, folder: AnyPath) -> None:
        save(make_folder(folder) / ALIGNER_FILE, self)


def load_aligner(folder: AnyPath) -> WordAligner:
    """Opens what `align words --save` wrote. Its arrays are mapped, not read."""
    if not (path := Path(folder) / ALIGNER_FILE).is_file():
        raise DragomanError(
            "no saved aligner is here; give the folder that `align words --save` made", folder
        )
    aligner = read_versioned(
        path, WordAligner, "format", FORMAT, "an aligner", "use that one, or train again"
    )
    require_choice("method", aligner.method, METHODS)
    return aligner


def make_folder(folder: AnyPath) -> Path:
    try:
        Path(folder).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise DragomanError(f"cannot save here ({error.strerror}); choose another folder", folder) from None
    return Path(folder)
