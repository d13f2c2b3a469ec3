"""Which documents a run reads, and where their translations go."""

from pathlib import Path

from dragoman.errors import DragomanError
from dragoman.formats.documents.opening import format_of, is_document
from dragoman.formats.files import plain_name, visible_files
from dragoman.formats.lines import language_code
from dragoman.progress import Progress
from dragoman.text.languages import family


def output_of(path: Path, output: Path | None, source: str, target: str) -> Path:
    """By default, report.docx and report.en.docx give report.de.docx."""
    if output:
        return output / path.name if output.is_dir() else output
    path = path if path.name not in ("", "..") else path.resolve()
    suffix = "" if path.is_dir() else Path(plain_name(path)).suffix
    stem = plain_name(path).removesuffix(suffix)
    before, dot, label = stem.rpartition(".")
    named = (tag := language_code(label)) and family(tag) == family(source)
    beside = path.with_name((before + dot if named else stem + ".") + target + suffix)
    if beside.exists():  # it may well be a person's translation
        raise DragomanError("this is there already; name the output with -o, which may replace it", beside)
    return beside


def require_sound(path: Path, output: Path) -> None:
    if output.exists() and path.exists() and output.samefile(path):
        raise DragomanError("the output would overwrite the input; choose another name", output)
    if output.suffix and format_of(output) != format_of(path):
        raise DragomanError(f"a translation keeps its format; name it like NAME{path.suffix}", output)


def documents_in(folder: Path, output: Path, progress: Progress) -> list[Path]:
    """Without those of an earlier run's output, if that is inside the folder."""
    if str(output) == "-" or output.is_file():
        raise DragomanError("a folder is translated into a folder; name one with -o", output)
    home, away = folder.resolve(), output.resolve()
    inside = away.is_relative_to(home) and away != home
    files = [path for path in visible_files(folder) if not (inside and path.resolve().is_relative_to(away))]
    if not (documents := list(filter(is_document, files))):
        raise DragomanError("there are no documents in this folder; check the path", folder)
    inputs = {path.resolve() for path in documents}
    if any((output / path.relative_to(folder)).resolve() in inputs for path in documents):
        raise DragomanError("the output would overwrite the input; choose another folder", output)
    if others := [path for path in files if not is_document(path)]:
        progress.note(f"passed over {len(others):,} file(s) that are not documents, such as {others[0]}")
    return documents
