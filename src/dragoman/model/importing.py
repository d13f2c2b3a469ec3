"""A Moses model becomes a model folder."""

from collections.abc import Callable, Iterable
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from dragoman.engines.phrase.table import ROW, SCORES, PhraseTable
from dragoman.errors import DragomanError
from dragoman.formats.fields import WordNumbers
from dragoman.formats.files import AnyPath
from dragoman.formats.moses_ini import UNKNOWN_WORD_SCORE, Configuration, read_ini
from dragoman.formats.moses_tables import Rows, read_table, unescape
from dragoman.kernels.hashing import Numbering, hash_rows, hash_table_rows, look_up
from dragoman.kernels.jit import kernel
from dragoman.kernels.ragged import Array, Ragged, group, places_in_rows, row
from dragoman.lm.arpa import read_arpa
from dragoman.lm.automaton import NO_CONTEXT, LanguageModel, score_token
from dragoman.lm.names import word_model_names
from dragoman.model.folder import drafting, identify, open_generation
from dragoman.model.manifest import EngineEntry, LanguageEntry, Manifest, PairEntry
from dragoman.model.model import Model
from dragoman.progress import Progress
from dragoman.search.chart import MOST_LANGUAGE_MODELS
from dragoman.search.coverage import LONGEST_PHRASE, MOST_DISTORTION
from dragoman.search.decoder import SEARCH_FEATURES, SearchSettings
from dragoman.search.options import LINKED_WORDS, ORIENTATIONS
from dragoman.text.languages import normalise
from dragoman.text.orthography import Orthography
from dragoman.text.vocabulary import SPECIAL_WORDS, UNKNOWN, Vocabulary
from dragoman.tune.tuner import Weights

KEPT_TRANSLATIONS = 100  # or the table limit, if that is more
_MOSES_SCORES = 4
_BEAM = 128  # finds model scores at least as high as Moses2 does with a pop limit of 400


class _Contents(NamedTuple):
    table: PhraseTable
    lms: list[LanguageModel]
    words: list[list[str]]  # of the source and of the target


class _Pairs(NamedTuple):
    """A phrase table's rows in the order of its file, which need not be sorted."""

    sources: Ragged  # distinct
    targets: Ragged
    owners: Array  # by row: its source phrase
    keys: Array  # by row: a hash of both phrases
    rows: Array
    scores: Array


class _Text(NamedTuple):
    """All that translating reads of a language's `stages.Text`."""

    orthography: Orthography


def import_moses(
    ini: AnyPath, output: AnyPath, *, source: str, target: str, progress: Progress | None = None
) -> Model:
    """Makes the model folder `output` from a moses.ini. The model takes and gives tokenised text."""
    progress, tags = progress or Progress(), [normalise(source), normalise(target)]
    if tags[0] == tags[1]:
        raise DragomanError(
            f"both languages are {tags[0]}; give two, such as {tags[0]} and {tags[0]}-x-other"
        )
    moses = read_ini(Path(ini), MOST_LANGUAGE_MODELS, progress)
    paths = Path(ini), moses.table, moses.reordering, *moses.lms
    data = [identify(path) | {"role": "moses"} for path in paths if path]
    # The files share their words, so the first stage that is not cached reads them all.
    contents = cache(partial(_read, moses, progress))
    with drafting(Path(output), progress) as draft:
        _spare_trained_model(Path(output))
        tables = draft.stage("Reading the Moses model", data, imported_tables, contents)
        lms = draft.stage(f"Language model {tags[1]}", data, imported_language_models, contents)
        languages = {}
        for side, tag in enumerate(tags):
            text = draft.stage(f"Vocabulary {tag}", [data, side, tag], imported_text, contents, side, tag)
            size = text.value.orthography.vocabulary.size
            languages[tag] = LanguageEntry(text.file, lms.file if side else "", size, True)
        table = tables.value["phrases"]
        engine = EngineEntry(
            ["phrases"], _score_names(moses), _weights(moses), _settings(moses, table, progress)
        )
        pair = PairEntry(tags[0], tags[1], tables.file, {"phrase": engine}, phrases=len(table.rows))
        draft.publish(Manifest(languages, [pair], "", data))
        return Model(output)


def _spare_trained_model(folder: Path) -> None:
    try:
        trained = open_generation(folder).manifest.memory
    except DragomanError:  # there is none
        return
    if trained:
        raise DragomanError("importing would replace this trained model; choose another folder", folder)


def imported_tables(contents: Callable[[], _Contents]) -> dict[str, PhraseTable]:
    return {"phrases": contents().table}


def imported_language_models(contents: Callable[[], _Contents]) -> dict[str, LanguageModel]:
    return dict(zip(word_model_names(len(contents().lms)), contents().lms, strict=True))


def imported_text(contents: Callable[[], _Contents], side: int, language: str) -> _Text:
    return _Text(Orthography.pretokenised(language, Vocabulary.of(contents().words[side])))


def _score_names(moses: Configuration) -> list[str]:
    size = len(moses.table_weights)
    return list(SCORES[:size]) if size == _MOSES_SCORES else [f"table score {n + 1}" for n in range(size)]


def _weights(moses: Configuration) -> Weights:
    return {
        **dict(zip(_score_names(moses), moses.table_weights, strict=True)),
        "words": -moses.word_weight,
        "phrases": moses.phrase_weight,
        "unknown": UNKNOWN_WORD_SCORE * moses.unknown_weight,
        **dict(zip(SEARCH_FEATURES, [moses.distortion_weight, *moses.reordering_weights], strict=True)),
        **dict(zip(word_model_names(len(moses.lms)), moses.lm_weights, strict=True)),
    }


def _settings(moses: Configuration, table: PhraseTable, progress: Progress) -> SearchSettings:
    limit = moses.distortion_limit
    if not 0 <= limit <= MOST_DISTORTION:
        progress.note(
            f"the distortion limit is lowered to {MOST_DISTORTION}, the most that the search allows"
        )
        limit = MOST_DISTORTION
    return SearchSettings(_BEAM, limit, table.offered)


def _read(moses: Configuration, progress: Progress) -> _Contents:
    progress.expect(len(moses.lms) + 1 + bool(moses.reordering))
    lms, known = [], list(SPECIAL_WORDS)
    for path in moses.lms:
        levels, known = read_arpa(path, progress, known, unescape)
        lms.append(LanguageModel.compile(levels))
        del levels
    source, target = WordNumbers(respell=unescape), WordNumbers(known, unescape)
    pairs = _read_pairs(moses, source, target, progress)
    kept = _best_rows(pairs, moses, [_widened(lm, len(target)) for lm in lms])
    rows, reorderings = pairs.rows[kept], np.zeros((1, 2 * ORIENTATIONS), np.float32)
    if moses.reordering:
        chunks = read_table(moses.reordering, 2 * ORIENTATIONS, source, target, progress)
        rows["reordering"], reorderings = _match_reorderings(pairs.keys[kept], chunks)
    targets = pairs.targets.take(kept)
    rows["target_start"] = targets.offsets[:-1]
    offered = moses.table_limit or len(rows)
    table = PhraseTable.of(
        pairs.sources.values, targets.values, rows, pairs.scores[kept], reorderings, offered
    )
    return _Contents(table, [_widened(lm, len(target)) for lm in lms], [source.words, target.words])


def _widened(lm: LanguageModel, size: int) -> LanguageModel:
    """For a vocabulary that has grown since the model was read."""
    return lm._replace(tokens=np.pad(lm.tokens, (0, size - len(lm.tokens)), constant_values=UNKNOWN))


def _read_pairs(moses: Configuration, source: WordNumbers, target: WordNumbers, progress: Progress) -> _Pairs:
    longest = min(moses.longest_phrase or LONGEST_PHRASE, LONGEST_PHRASE)
    phrases, parts, skipped = Numbering(), [], 0
    for chunk in read_table(moses.table, len(moses.table_weights), source, target, progress):
        usable = np.flatnonzero(
            (chunk.sources.lengths <= longest) & (chunk.targets.lengths <= LONGEST_PHRASE)
        )
        skipped += len(chunk.scores) - len(usable)
        parts.append(_pairs(chunk, usable, phrases))
    if not phrases.size:
        raise DragomanError("the table has no usable row; give the phrase table's text", moses.table)
    if skipped:
        progress.note(f"{moses.table}: skipped {skipped:,} of its rows, whose phrases are too long")
    sources, targets, *columns = zip(*parts, strict=True)
    pairs = _Pairs(Ragged.concatenate(sources), Ragged.concatenate(targets), *map(np.concatenate, columns))
    pairs.rows["source_start"] = pairs.sources.offsets[pairs.owners]
    return pairs


def _pairs(chunk: Rows, usable: Array, phrases: Numbering) -> _Pairs:
    rows = np.zeros(len(chunk.scores), ROW)
    rows["source_length"], rows["target_length"] = chunk.sources.lengths, chunk.targets.lengths
    rows["counts"], rows["links"] = chunk.counts, _link_bits(chunk.links)
    owners, fresh = _add_keys(phrases, hash_rows(chunk.sources)[usable])
    sources, targets = chunk.sources.take(usable[fresh]), chunk.targets.take(usable)
    return _Pairs(sources, targets, owners, _pair_keys(chunk)[usable], rows[usable], chunk.scores[usable])


def _link_bits(links: Ragged) -> Array:
    sources, targets = links.values.T
    near = (sources < LINKED_WORDS) & (targets < LINKED_WORDS)
    bits = np.zeros((links.rows, LINKED_WORDS**2), np.bool_)
    bits[links.row_numbers()[near], (LINKED_WORDS * targets + sources)[near]] = True
    return np.packbits(bits, bitorder="little").view("<u8")


def _pair_keys(chunk: Rows) -> Array:
    return hash_table_rows(
        np.column_stack([hash_rows(chunk.sources), hash_rows(chunk.targets)]).view(np.int32)
    )


def _best_rows(pairs: _Pairs, moses: Configuration, lms: list[LanguageModel]) -> Array:
    """The rows to keep, by source phrase. They are ranked as Moses ranks them for its table limit."""
    limit = moses.table_limit or len(pairs.rows)
    rivals = group(pairs.owners, pairs.sources.rows)
    crowded = np.flatnonzero(np.repeat(rivals.lengths > limit, rivals.lengths))
    rows = rivals.values[crowded]
    targets = pairs.targets.take(rows)
    merits = pairs.scores[rows] @ np.array(moses.table_weights) - moses.word_weight * targets.lengths
    for lm, weight in zip(lms, moses.lm_weights, strict=True):
        _add_fluency(lm, weight, targets, merits)
    rivals.values[crowded] = rows[np.lexsort([-merits, pairs.owners[rows]])]
    return rivals.values[places_in_rows(rivals.lengths) < max(limit, KEPT_TRANSLATIONS)]


def _match_reorderings(keys: Array, chunks: Iterable[Rows]) -> tuple[Array, Array]:
    """Each phrase pair's row in the reordering scores, and those. Row 0 is for the pairs that have none."""
    pairs, different = Numbering(len(keys)), Numbering()
    numbers, matches = pairs.add(keys), np.zeros(len(keys) + 1, np.uint32)  # the last is for `ABSENT`
    scores = [np.zeros((1, 2 * ORIENTATIONS), np.float32)]
    for chunk in chunks:
        rows, fresh = _add_keys(different, hash_table_rows(chunk.scores))
        matches[look_up(pairs.slots, _pair_keys(chunk))] = rows + 1
        scores.append(chunk.scores[fresh])
    return matches[numbers], np.concatenate(scores)


def _add_keys(numbering: Numbering, keys: Array) -> tuple[Array, Array]:
    """The keys' numbers, and where each new number first appears."""
    seen, numbers = numbering.size, numbering.add(keys)
    used, firsts = np.unique(numbers, return_index=True)
    return numbers, firsts[used >= seen]


@kernel
def _add_fluency(lm: LanguageModel, weight: float, phrases: Ragged, merits: Array) -> None:
    for phrase in range(len(merits)):
        state = NO_CONTEXT
        for word in row(phrases, phrase):
            score, state = score_token(lm, state, lm.tokens[word])
            merits[phrase] += weight * score
