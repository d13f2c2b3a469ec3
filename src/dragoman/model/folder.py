"""The model folder: immutable files named by the hash of their inputs, and one pointer to the current set.

model.json                     the format version and the current generation
stages/generation-HASH.json    its manifest
stages/NAME-HASH.arrays        the result of one stage
"""

import hashlib
import json
import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar, get_type_hints

from dragoman.errors import DragomanError
from dragoman.formats.arrays import ArrayFile, as_json, from_json, save
from dragoman.formats.files import write_atomically
from dragoman.kernels.fingerprint import fingerprint
from dragoman.kernels.ragged import Array
from dragoman.model.manifest import Manifest
from dragoman.progress import Progress

FORMAT = 1
Value = TypeVar("Value")
_POINTER, _STAGES, _LOCK = "model.json", "stages", "lock"
_OUR_FILE = re.compile(r".+-[0-9a-f]{20}\.(arrays|json)|\..+\.tmp")


class Generation(NamedTuple):
    """A manifest with its files open, so that retraining cannot take them away."""

    manifest: Manifest
    files: dict[str, ArrayFile]

    @classmethod
    def of(cls, folder: Path, manifest: Manifest) -> "Generation":
        _allow_open_files(len(manifest.files()))
        return cls(manifest, {file: ArrayFile(folder / _STAGES / file) for file in manifest.files()})


def open_generation(folder: Path) -> Generation:
    name = _current_generation(folder)
    try:
        return Generation.of(folder, read_manifest(folder))
    except DragomanError:
        if _current_generation(folder) == name:
            raise
        return open_generation(folder)  # a trainer finished just now


def read_manifest(folder: Path) -> Manifest:
    return _parse(folder / _STAGES / _current_generation(folder), lambda tree: from_json(tree, Manifest))


def is_model(folder: Path) -> bool:
    """Finished or not."""
    return (folder / _STAGES).is_dir() and ((folder / _POINTER).exists() or (folder / _LOCK).exists())


class Stored(NamedTuple, Generic[Value]):
    file: str
    value: Value


class Draft:
    """The next generation, while it is made."""

    def __init__(self, folder: Path, progress: Progress) -> None:
        self.folder, self._progress = folder, progress
        self.made: set[str] = set()
        self.found: set[str] = set()  # the stages that were there already

    @property
    def reused(self) -> int:
        return len(self.found - self.made)

    def stage(
        self, title: str, inputs: object, function: Callable[..., Value], *arguments: object
    ) -> Stored[Value]:
        """The function's result, from an earlier run if that had the same `inputs` and the same code."""
        key = digest([fingerprint(function.__module__), function.__name__, inputs])
        name, kind = f"{function.__name__.replace('_', '-')}-{key}.arrays", get_type_hints(function)["return"]
        with suppress(DragomanError):  # missing or damaged
            stored = Stored(name, self.read(name, kind))
            self.found.add(name)
            return stored
        with self._progress.stage(title):
            save(self.folder / _STAGES / name, function(*arguments))
        self.made.add(name)
        return Stored(name, self.read(name, kind))

    def keep(self, title: str, value: object) -> str:
        """Stores a value that is quick to make, and returns its file, which is named by its content."""
        name = f"{title}-{digest(value)}.arrays"
        if not self.has(name):
            save(self.folder / _STAGES / name, value)
        return name

    def has(self, file: str) -> bool:
        """Whether it is there, and whole."""
        with suppress(DragomanError):
            return bool(ArrayFile(self.folder / _STAGES / file))
        return False

    def read(self, file: str, kind: type[Value]) -> Value:
        return ArrayFile(self.folder / _STAGES / file).read(kind)

    def adopt(self, made: set[str], found: set[str]) -> None:
        """Takes over the stages that a worker has used."""
        self.made |= made
        self.found |= found

    def spare_all_but(self, files: set[str]) -> None:
        """Keeps the stages that are there through `publish`, for a run that only adds to the model."""
        self.found |= {path.name for path in (self.folder / _STAGES).glob("*.arrays")} - files

    def publish(self, manifest: Manifest) -> None:
        """Makes the generation current, and deletes what it did not use."""
        tree = as_json(manifest)
        name = f"generation-{digest(tree)}.json"
        _write(self.folder / _STAGES / name, tree)
        _write(self.folder / _POINTER, {"format": FORMAT, "generation": name})
        kept = {name, *self.made, *self.found, *manifest.files()}
        for path in [*(self.folder / _STAGES).iterdir(), *self.folder.glob(f".{_POINTER}.*.tmp")]:
            if path.name not in kept and _OUR_FILE.fullmatch(path.name):
                with suppress(PermissionError):  # Windows, while a reader has it mapped; the next run will
                    path.unlink()


@contextmanager
def drafting(folder: Path, progress: Progress) -> Iterator[Draft]:
    """Holds the folder's lock. The current generation stays whole until `publish`."""
    from filelock import FileLock, Timeout

    try:
        ours = (folder / _STAGES).is_dir() or not folder.exists() or not any(folder.iterdir())
        if not ours:
            raise DragomanError(
                "this folder holds other files; choose a new or empty one for the model", folder
            )
        (folder / _STAGES).mkdir(parents=True, exist_ok=True)
        lock = FileLock(folder / _LOCK).acquire(timeout=0)
    except Timeout:
        raise DragomanError("another process is writing this model; wait for it to finish", folder) from None
    except OSError as error:
        raise DragomanError(
            f"cannot make a model here ({error.strerror}); choose another folder", folder
        ) from None
    with lock:
        with suppress(OSError, ValueError, KeyError, TypeError):  # a damaged model may be trained over
            _check_format(json.loads((folder / _POINTER).read_bytes()), folder)
        yield Draft(folder, progress)


def digest(value: object) -> str:
    """A hash of JSON values and arrays."""

    def of_array(array: Array) -> str:
        return hashlib.sha256(array.data).hexdigest()

    return hashlib.sha256(json.dumps(value, default=of_array).encode()).hexdigest()[:20]


def identify(path: Path) -> dict[str, str]:
    """An input's name and the hash of its bytes."""
    if str(path) == "-" or path.is_fifo() or path.is_char_device():  # it can be read once, so is always new
        return {"name": path.name, "sha256": os.urandom(32).hex()}
    try:
        with path.open("rb") as file:
            return {"name": path.name, "sha256": hashlib.file_digest(file, "sha256").hexdigest()}
    except OSError as error:
        raise DragomanError(f"cannot read it ({error.strerror}); check the path", path) from None


def _allow_open_files(count: int) -> None:
    """Each mapping holds a descriptor, and a matrix has more files than some systems allow at first."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 < soft < (wanted := 4 * count + 100):
            with suppress(OSError, ValueError):  # opening them will then say what is wrong
                resource.setrlimit(resource.RLIMIT_NOFILE, (wanted if hard < 0 else min(wanted, hard), hard))


def _current_generation(folder: Path) -> str:
    if not (folder / _POINTER).is_file():
        if (folder / _STAGES).is_dir():
            raise DragomanError("this model's training has not finished; run `dragoman train` again", folder)
        cause = "this is not a model" if folder.exists() else "no such model"
        raise DragomanError(f"{cause}; give the folder that `dragoman train -o` made", folder)
    return _parse(folder / _POINTER, lambda pointer: Path(_check_format(pointer, folder)["generation"]).name)


def _check_format(pointer: dict[str, Any], folder: Path) -> dict[str, Any]:
    if pointer["format"] > FORMAT:
        cause = f"this model has format {pointer['format']}, newer than the {FORMAT} that this version reads"
        raise DragomanError(f"{cause}; upgrade Dragoman", folder)
    return pointer


def _parse(path: Path, read: Callable[[Any], Value]) -> Value:
    try:
        return read(json.loads(path.read_bytes()))
    except (OSError, ValueError, KeyError, TypeError):
        raise DragomanError(
            "the file is missing, cut short or damaged; copy the model again, or retrain it", path
        ) from None


def _write(path: Path, tree: object) -> None:
    with write_atomically(path) as file:
        file.write(json.dumps(tree, indent=1).encode() + b"\n")
