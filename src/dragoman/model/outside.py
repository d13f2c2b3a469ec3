"""Adds, lists and removes a model's outside engines."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from dragoman.engines.base import Request
from dragoman.engines.outside.engine import OutsideEngine
from dragoman.engines.outside.service import OutsideError
from dragoman.errors import DragomanError
from dragoman.formats.files import AnyPath
from dragoman.model.consent import give_consent, withdraw_consent
from dragoman.model.facts import describe_outside
from dragoman.model.folder import Generation, read_manifest
from dragoman.model.held_out import HeldOut
from dragoman.model.joining import outside_job, tune_joins
from dragoman.model.library import Library
from dragoman.model.manifest import APERTIUM, CHAT, CTRANSLATE2, LIBRETRANSLATE, Manifest, OutsideEntry
from dragoman.model.model import Model
from dragoman.model.outside_settings import DEFAULT_TIMEOUT, completed, place_of, require_sound
from dragoman.model.outside_ways import is_remote
from dragoman.model.routes import Matrix
from dragoman.model.services import kept_answers, open_service
from dragoman.model.sources import Pair
from dragoman.model.tasks import Tasks, working_on
from dragoman.model.voters import outside_in
from dragoman.progress import Progress
from dragoman.text.languages import items


def add_engine(
    model: AnyPath | Model,
    name: str,
    *,
    ctranslate2: AnyPath | None = None,
    libretranslate: str | None = None,
    chat: str | None = None,
    chat_model: str | None = None,
    apertium: str | None = None,
    pairs: str | Sequence[str | Pair] | None = None,
    key_env: str | None = None,
    auto: bool = False,
    timeout: float = DEFAULT_TIMEOUT,
    tune: bool = True,
    threads: int | None = None,
    progress: Progress | None = None,
) -> Model:
    """Checks an outside engine and adds it to the model, in the place of any that has its name.

    Give one of a `ctranslate2` folder, a `libretranslate` or `chat` server's address, and an `apertium` pair.
    `key_env` names the environment variable that has a server's key. A server is in the `auto` route only
    with `auto`. With `tune`, one that may be in that route is tried on the dev set, and joins if it helps.
    """
    folder, heard = _folder(model), progress or Progress()
    places = {CTRANSLATE2: ctranslate2, LIBRETRANSLATE: libretranslate, CHAT: chat, APERTIUM: apertium}
    kind, place = place_of(folder, {kind: place for kind, place in places.items() if place is not None})
    entry = OutsideEntry(name.lower(), kind, place, [], chat_model or "", key_env or "", auto, float(timeout))
    require_sound(entry)
    with working_on(folder, threads, progress, None) as tasks:
        before = read_manifest(folder)
        entry = completed(entry, items(pairs), folder, before)
        manifest = _with(before, entry)
        _try_out(Library(folder, Generation.of(folder, manifest)), entry, heard)
        give_consent(entry)
        tasks.draft.spare_all_but(set())
        tasks.draft.publish(manifest)
        _discard(folder, [own for own in before.outside if own.name == entry.name], entry)
        if tune:
            pairs_served = entry.pairs if Matrix(manifest).outside.suit_auto([entry.name]) else []
            manifest = _tuned(tasks, manifest, [*pairs_served, *_undone(before, manifest)])
    _note_uses(manifest, entry, heard)
    return Model(folder)


def remove_engine(model: AnyPath | Model, name: str, *, progress: Progress | None = None) -> Model:
    """With its translations of the dev set. A vote that has other outside engines is tuned again."""
    folder, name = _folder(model), name.lower()
    with working_on(folder, None, progress, None) as tasks:
        before = read_manifest(folder)
        if not (gone := [entry for entry in before.outside if entry.name == name]):
            names = ", ".join(entry.name for entry in before.outside) or "none"
            raise DragomanError(f"no outside engine {name!r}; this model has: {names}", folder)
        tasks.draft.spare_all_but({entry.file for entry in before.routes})
        tasks.draft.publish(manifest := _without(before, name))
        _discard(folder, gone, None)
        _tuned(tasks, manifest, _undone(before, manifest))
    return Model(folder)


def list_engines(model: AnyPath | Model) -> list[dict[str, Any]]:
    """The outside engines, as JSON values."""
    return describe_outside(Matrix(read_manifest(_folder(model))))


def _folder(model: AnyPath | Model) -> Path:
    folder = model.path if isinstance(model, Model) else Path(model)
    read_manifest(folder)  # so that no folder is made where there is no model
    return folder


def _with(manifest: Manifest, entry: OutsideEntry) -> Manifest:
    if entry in manifest.outside:
        return manifest
    rest = _without(manifest, entry.name)
    return rest._replace(outside=[*rest.outside, entry])


def _without(manifest: Manifest, name: str) -> Manifest:
    return manifest._replace(
        outside=[entry for entry in manifest.outside if entry.name != name],
        routes=[own for own in manifest.routes if all(name not in outside_in(v) for v in own.dev_scores)],
    )


def _discard(folder: Path, entries: Sequence[OutsideEntry], successor: OutsideEntry | None) -> None:
    for entry in entries:
        if entry != successor:
            withdraw_consent(entry)
        if not successor or entry.stamp != successor.stamp:
            kept_answers(folder, entry).unlink(missing_ok=True)


def _try_out(library: Library, entry: OutsideEntry, progress: Progress) -> None:
    """On a country's name, which is known in every language and gives nothing away."""
    service = open_service(library.path, entry)
    for source, target in entry.pairs:
        text = _sample(source)
        engine = OutsideEngine(entry.name, lambda: service, library.word_list(source, target))
        ((result,),) = engine.translate([Request(library.tokeniser(source).segment(text), source, target)])
        if not result.text:
            raise DragomanError(
                f"{entry.name} gave no translation of {text!r} into {target}; check its settings"
            )
        progress.note(f"{entry.name} works for {source}-{target}: {text} → {result.text}")


def _sample(language: str) -> str:
    from babel import Locale, localedata

    bare = language.partition("-")[0]
    return str(Locale(bare if localedata.exists(bare) else "en").territories.get("US", "United States"))


def _undone(before: Manifest, now: Manifest) -> list[Pair]:
    """The pairs that have lost their tuned `auto`."""
    return [(entry.source, entry.target) for entry in before.routes if entry.auto and entry not in now.routes]


def _tuned(tasks: Tasks, manifest: Manifest, pairs: Sequence[Sequence[str]]) -> Manifest:
    """Published, with the outside engines tried on those pairs that have a dev set."""
    matrix = Matrix(manifest)
    contested = [(a, b) for a, b in pairs if matrix.allowed(a, b) and matrix.allowed_outside(a, b)]
    if not (manifest.dev and contested):
        return manifest
    dev = tasks.draft.read(manifest.dev, HeldOut)
    jobs = [outside_job(matrix, *pair) for pair in contested if dev.suffices(*pair)]
    try:
        tasks.draft.publish(manifest := tune_joins(tasks, manifest, jobs, []))
    except OutsideError as error:
        tasks.workers.progress.note(f"the routes are not tuned: {error}")
    return manifest


def _note_uses(manifest: Manifest, entry: OutsideEntry, progress: Progress) -> None:
    matrix, name = Matrix(manifest), entry.name
    if is_remote(entry) and not entry.auto:
        progress.note(f"{name} is sent text only when a route names it, as in --route {name}")
        return
    for source, target in entry.pairs:
        route = matrix.route(source, target)
        note = f"Route {source}-{target}: {route}"
        if name not in route.voters:
            tried = any(name in own.dev_scores for own in manifest.routes if own[:2] == (source, target))
            why = "it gains nothing on the dev set" if tried else "no dev set has shown a gain"
            note += f"; {name} is left out, since {why}, but --route {name} uses it"
        elif route.tuned and route.tuned[:3] == (source, target, route.voters):
            note += f", dev BLEU {route.tuned.dev_bleu:.1f} ({name} alone {route.tuned.dev_scores[name]:.1f})"
        progress.note(note)
