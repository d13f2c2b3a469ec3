"""Opens a model's outside engines."""

from functools import cache, partial
from pathlib import Path

from dragoman.engines.base import Engine
from dragoman.engines.outside.engine import OutsideEngine
from dragoman.engines.outside.keeping import Kept
from dragoman.engines.outside.service import OutsideError, Rested, Service
from dragoman.model.consent import has_consent
from dragoman.model.folder import digest
from dragoman.model.library import Library
from dragoman.model.manifest import APERTIUM, CHAT, CTRANSLATE2, LIBRETRANSLATE, OutsideEntry
from dragoman.model.outside_ways import OutsideLeg

_KEPT = "outside"


def open_outside(library: Library, leg: OutsideLeg, keep: bool = False) -> Engine:
    """With `keep`, its answers are stored in the model."""
    service = partial(_shared, library, leg.entry)
    file = kept_answers(library.path, leg.entry)
    return OutsideEngine(
        leg.entry.name,
        cache(lambda: Kept(service(), file)) if keep else service,
        library.word_list(leg.source, leg.target),
    )


def kept_answers(folder: Path, entry: OutsideEntry) -> Path:
    return folder / _KEPT / f"{digest(entry.stamp)}.jsonl"


def open_service(folder: Path, entry: OutsideEntry) -> Service:
    """Each kind's libraries are loaded only for it."""
    if entry.kind == CTRANSLATE2:
        from dragoman.engines.outside.neural import Neural

        return Neural(folder / entry.place)
    if entry.kind == APERTIUM:
        from dragoman.engines.outside.apertium import Apertium

        return Apertium(entry.place, entry.timeout)
    if entry.kind == LIBRETRANSLATE:
        from dragoman.engines.outside.libretranslate import LibreTranslate

        return LibreTranslate(entry.place, entry.key_variable, entry.timeout)
    if entry.kind == CHAT:
        from dragoman.engines.outside.chat import Chat

        return Chat(entry.place, entry.model, entry.key_variable, entry.timeout)
    raise OutsideError(f"this version has no engines of the kind {entry.kind!r}; upgrade Dragoman")


def _shared(library: Library, entry: OutsideEntry) -> Service:
    """A model's routes share each service, with its weights, connections and record of failure."""
    services = library.services
    with library.services_lock:
        if entry.name not in services:
            if not has_consent(entry):
                raise OutsideError(
                    "it was added by another user or on another machine; see `dragoman engine list`, "
                    "and if you trust it, add it again"
                )
            try:
                services[entry.name] = Rested(open_service(library.path, entry))
            except OutsideError as error:
                services[entry.name] = str(error)
        if isinstance(service := services[entry.name], str):
            raise OutsideError(service)
        return service
