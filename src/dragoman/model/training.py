"""The training plan: which tasks run, on what, and in which order."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import permutations
from pathlib import Path

from dragoman.errors import DragomanError, require_choice
from dragoman.formats.files import AnyPath
from dragoman.kernels.fingerprint import fingerprint
from dragoman.kernels.ragged import Ragged
from dragoman.memory.corrections import Store, without_forgotten
from dragoman.memory.store import Memory
from dragoman.model import stages
from dragoman.model.calibration import calibrated
from dragoman.model.cut import Cut, cut
from dragoman.model.effort import EFFORTS, Effort
from dragoman.model.folder import Draft, Stored, digest, read_manifest
from dragoman.model.glossary import PackedGlossary, Terms, load_glossary
from dragoman.model.held_out import held_out
from dragoman.model.join_plan import tune_what_is_cheap
from dragoman.model.manifest import Manifest, PairEntry
from dragoman.model.model import Model
from dragoman.model.sources import (
    Inputs,
    Pair,
    Source,
    columns_of,
    languages_of,
    no_usable_segment,
    open_source,
    read_monolingual,
    variants_of,
)
from dragoman.model.tasks import Tasks, working_on
from dragoman.model.trainer import Corpus, train_bridge, train_couple, train_language
from dragoman.model.wishes import ALL, Wishes
from dragoman.progress import Progress
from dragoman.text.languages import items, resolve


def train(
    inputs: Inputs,
    output: AnyPath,
    *,
    pairs: str | Sequence[str | Pair] | None = None,
    pivots: str | Sequence[str] | None = None,
    avoid: str | Sequence[str] | None = None,
    bridges: str | Sequence[str] | None = None,
    dev: Inputs | None = None,
    mono: Inputs | None = None,
    glossary: Terms | None = None,
    effort: str | Effort = "default",
    word_characters: Mapping[str, str] | None = None,
    threads: int | None = None,
    cluster: str | None = None,
    progress: Progress | None = None,
) -> Model:
    """Trains a model into the folder `output`, reusing the stages there whose inputs are unchanged.

    `inputs`, `dev` and `mono` are files, or lists of strings by language. `pairs` are written "de-en";
    without any, every pair is served, through `pivots` that are by default chosen from the data, and never
    through those to `avoid`. `bridges` are written "table:fr,en,de". `effort` is "fast", "default" or "high".
    `word_characters` gives, by language, further characters that join two letters into one word.
    The model keeps the `glossary`, and translates under it. `cluster` is a Dask scheduler's address.
    """
    if not isinstance(effort, Effort):
        require_choice("effort", effort, EFFORTS)
    chosen, named = effort if isinstance(effort, Effort) else EFFORTS[effort], items(pairs)
    asked, heard = [] if named == [ALL] else named, progress or Progress()
    source, dev_source = (open_source(files, asked, heard, threads=threads) for files in (inputs, dev or ()))
    with working_on(Path(output), threads, progress, cluster) as tasks:
        draft, earlier = tasks.draft, _earlier_manifest(Path(output))
        memory = _read(draft, "Reading", _remembered(source, Path(output), heard), asked)
        wishes = Wishes.of(
            memory.value,
            named,
            items(pivots),
            items(avoid),
            [bridges] if isinstance(bridges, str) else bridges or (),
            earlier.hubs,
        )
        tags, targets = languages_of(wishes.engines), sorted({target for _, target in wishes.engines})
        _note_plan(memory.value, wishes, heard)
        more = read_monolingual(mono or (), targets)
        terms = _keep_glossary(draft, glossary, wishes.engines, heard)
        corpus = Corpus(memory.file, tags)
        if dev:
            corpus = corpus._replace(
                dev=_dev_set(_read(draft, "Reading the dev set", dev_source, asked), wishes.engines)
            )
        else:
            corpus = corpus._replace(
                cut=_cut(draft, memory.value, [*wishes.engines, *wishes.pairs], earlier, heard)
            )
        joiners = {resolve(tag, tags): value for tag, value in (word_characters or {}).items()}
        jobs = [
            (
                corpus,
                chosen,
                tag,
                tag in targets,
                joiners.get(tag, ""),
                Ragged.from_strings(more.lines.get(tag, [])),
            )
            for tag in tags
        ]
        languages = dict(zip(tags, tasks.map("Languages", train_language, jobs), strict=True))
        roles = {"train": source.fingerprints, "dev": dev_source.fingerprints, "mono": more.fingerprints}
        data = [file | {"role": role} for role, files in roles.items() for file in files]
        manifest = Manifest(
            languages,
            [],
            memory.file,
            data,
            cut=corpus.cut,
            wanted=wishes.pairs,
            hubs=wishes.hubs,
            barred=wishes.barred,
            glossary=terms,
        )
        manifest = manifest._replace(
            pairs=_train_engines(tasks, corpus, chosen, manifest, wishes), dev=_keep_dev_set(draft, corpus)
        )
        bridged = tasks.map(
            "Bridges", train_bridge, [(chosen, manifest, bridge) for bridge in wishes.bridges]
        )
        manifest = calibrated(tasks, manifest) if chosen.joins else manifest
        draft.publish(tune_what_is_cheap(tasks, manifest._replace(bridges=bridged), earlier, chosen))
        if draft.reused:
            heard.note(f"reused {draft.reused} finished stages from an earlier run")
        return Model(output)


def _earlier_manifest(folder: Path) -> Manifest:
    with suppress(DragomanError):  # there is none, or it is damaged
        return read_manifest(folder)
    return Manifest({}, [], "", [])


def _remembered(source: Source, folder: Path, progress: Progress) -> Source:
    """Without what `forget` has taken out, although the files still have it."""
    if not (forgotten := Store(folder).changes().forgotten):
        return source
    progress.note(f"leaving out {len(forgotten):,} forgotten segment(s)")
    fingerprints = [*source.fingerprints, {"forgotten": digest([own[:4] for own in forgotten])}]
    return Source(without_forgotten(source.units, forgotten), fingerprints)


def _read(draft: Draft, title: str, source: Source, pairs: list[str]) -> Stored[Memory]:
    # The stage gets its units ready-made, so does not import the readers.
    readers = fingerprint(open_source.__module__)
    return draft.stage(title, [source.fingerprints, pairs, readers], stages.memory, source.units)


def _note_plan(memory: Memory, wishes: Wishes, progress: Progress) -> None:
    languages = languages_of(wishes.engines)
    for language in languages:
        if (found := variants_of(memory, language, languages)) != [language]:
            progress.note(
                f"{language} is read from {', '.join(found)}"
                + ", in that order of preference" * (len(found) > 1)
            )
    if wishes.hubs and set(wishes.engines) != set(wishes.pairs):
        progress.note(f"training {len(wishes.engines)} engines, with {', '.join(wishes.hubs)} as pivots")


def _keep_glossary(draft: Draft, terms: Terms | None, pairs: Sequence[Pair], progress: Progress) -> str:
    if not terms:
        return ""
    tags = languages_of(pairs)
    glossary = load_glossary(terms, *pairs[0] if len(tags) == 2 else (), progress=progress)
    glossary.require_any(list(permutations(tags, 2)))
    return draft.keep("glossary", PackedGlossary.of(glossary))


def _dev_set(dev: Stored[Memory], pairs: Sequence[Pair]) -> str:
    columns = columns_of(dev.value, languages_of(pairs))
    if not any(len(columns[a].shared_rows(columns[b])[0]) for a in columns for b in columns if a != b):
        found = ", ".join(dev.value.columns) or "no text"
        raise DragomanError(
            f"the dev set has {found}, so serves none of the pairs; give one in their languages"
        )
    return dev.file


def _cut(draft: Draft, memory: Memory, pairs: Sequence[Pair], earlier: Manifest, progress: Progress) -> str:
    before = draft.read(earlier.cut, Cut) if earlier.cut and draft.has(earlier.cut) else None
    couples = sorted({(min(pair), max(pair)) for pair in pairs})
    made = cut(columns_of(memory, languages_of(pairs)), couples, len(memory.lines), before)
    if made.chosen.any():
        progress.note(f"set {made.chosen.sum():,} segments aside as the dev set")
    return draft.keep("cut", made)


def _keep_dev_set(draft: Draft, corpus: Corpus) -> str:
    return draft.keep("held-out", held_out((tag, corpus.columns(draft, tag)) for tag in corpus.languages))


def _train_engines(
    tasks: Tasks, corpus: Corpus, effort: Effort, manifest: Manifest, wishes: Wishes
) -> list[PairEntry]:
    """One task for both directions of a pair, since one alignment serves them."""
    couples: dict[frozenset[str], list[Pair]] = {}
    for pair in wishes.engines:
        couples.setdefault(frozenset(pair), []).append(pair)
    jobs = [
        (corpus, effort, manifest.languages, own, not wishes.required.isdisjoint(own))
        for own in couples.values()
    ]
    trained = {
        (entry.source, entry.target): entry
        for own in tasks.map("Engines", train_couple, jobs)
        for entry in own
    }
    if not trained:
        raise no_usable_segment(wishes.engines[0])
    return [trained[pair] for pair in wishes.engines if pair in trained]
