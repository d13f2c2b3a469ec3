"""A reviewed alignment as a translation memory, and as gold standards for `dragoman score`."""

import io
import tempfile
import zipfile
from collections.abc import Iterable, Sequence
from pathlib import Path

from dragoman.errors import DragomanError
from dragoman.formats.beads import Bead, beads_text
from dragoman.formats.files import encode_lines
from dragoman.formats.links import LINK, POSSIBLE, SURE, spell_links
from dragoman.formats.tmx_writing import write_tmx
from dragoman.formats.units import Made, Original, Unit
from dragoman.kernels.ragged import Ragged
from dragoman.model.bead_review import Reviewed, Texts
from dragoman.model.word_review import WordLinks
from dragoman.progress import Progress


def memory(texts: Texts, beads: Sequence[Reviewed]) -> bytes:
    """TMX, in which only the confirmed beads are a person's work."""
    with tempfile.TemporaryDirectory() as folder:
        units = [_unit(texts, bead) for bead in beads if bead.source and bead.target]
        write_tmx(path := Path(folder, "memory.tmx"), units, Progress())
        return path.read_bytes()


def gold_beads(texts: Texts, beads: Sequence[Reviewed]) -> bytes:
    """A ZIP of all beads and the sentences. A blank line is a bead of its own, as the aligner has it."""
    gold = [Bead(tuple(bead.source), tuple(bead.target), _certainty(bead)) for bead in beads]
    gold += [Bead((at,), ()) for at, text in enumerate(texts.sentences[0]) if not text]
    gold += [Bead((), (at,)) for at, text in enumerate(texts.sentences[1]) if not text]
    return _archive("sentences", texts.languages, texts.sentences, beads_text(gold).encode())


def gold_links(languages: Sequence[str], pairs: Sequence[WordLinks]) -> bytes:
    """A ZIP of the links and the tokenised text. A space within a token becomes an underscore."""
    if not pairs:
        raise DragomanError("no bead has checked word links yet; open one and save its links")
    sides = [pair.source for pair in pairs], [pair.target for pair in pairs]
    lines = [[" ".join("_".join(own.split()) or "_" for own in tokens) for tokens in side] for side in sides]
    rows = [[(i, j, SURE if sure else POSSIBLE) for i, j, sure in pair.links] for pair in pairs]
    return _archive("words", languages, lines, spell_links(Ragged.from_rows(rows, LINK)))  # type: ignore[arg-type]


def _unit(texts: Texts, bead: Reviewed) -> Unit:
    unit = Unit(dict(zip(texts.languages, texts.of(bead), strict=True)))
    if bead.confirmed:
        return unit
    notes = () if bead.confidence is None else (f"Aligned with confidence {bead.confidence:.3f}",)
    return unit._replace(original=Original({}, notes), made=Made.BY_ALIGNMENT)


def _certainty(bead: Reviewed) -> float:
    return 1.0 if bead.confirmed else bead.confidence or 0.0


def _archive(stem: str, languages: Sequence[str], sides: Sequence[Iterable[str]], gold: bytes) -> bytes:
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(f"{stem}.gold", gold)
        for language, lines in zip(languages, sides, strict=True):
            archive.writestr(f"{stem}.{language}", encode_lines("".join(f"{line}\n" for line in lines)))
    return packed.getvalue()
