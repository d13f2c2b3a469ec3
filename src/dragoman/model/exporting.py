"""One pair of a model becomes a Moses model."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from dragoman.engines.phrase.engine import PhraseEngine
from dragoman.engines.phrase.parts import Parts
from dragoman.engines.phrase.table import PhraseTable, first_rows
from dragoman.errors import DragomanError
from dragoman.formats.files import AnyPath, write_atomically
from dragoman.formats.moses_ini import UNKNOWN_WORD_SCORE, Configuration, spell_ini
from dragoman.formats.moses_tables import Rows, escape, sort_keys, spell_rows, spell_words, word_ranks
from dragoman.kernels.ragged import Array, Ragged, places_in_rows
from dragoman.kernels.workers import chunks
from dragoman.lm.arpa import write_arpa
from dragoman.lm.names import CLASS_MODEL, TUPLE_MODEL, WORD_MODEL
from dragoman.model.model import Model
from dragoman.progress import Progress
from dragoman.search.decoder import SEARCH_FEATURES
from dragoman.search.options import LINKED_WORDS
from dragoman.text.vocabulary import SPECIAL_WORDS

_INI, _TABLE, _REORDERING = "moses.ini", "phrase-table.gz", "reordering-table.gz"
_HEADER = "# Exported by Dragoman with"  # and the other files' names
_SHARES = {CLASS_MODEL: 0.7, TUPLE_MODEL: 1.2}  # about what each charges, against the model of words
_CHUNK_ROWS = 1 << 13


def export_moses(
    model: AnyPath | Model,
    output: AnyPath,
    *,
    source: str | None = None,
    target: str | None = None,
    progress: Progress | None = None,
) -> Path:
    """Writes a pair's default engine into the folder `output`, and returns the path of its moses.ini."""
    progress, folder = progress or Progress(), Path(output)
    engine = (model if isinstance(model, Model) else Model(model)).engine(source, target)
    engine = _within_moses(engine, progress)
    lms = engine.parts.lms
    lm_names = [f"lm{number if number > 1 else ''}.arpa" for number in range(1, len(lms) + 1)]
    moses = _configuration(engine, _as_moses_finds_it(folder, progress), lm_names)
    header = _claim(folder, [_TABLE, _REORDERING, *lm_names])
    with progress.stage("Writing the tables"):
        _write_tables(engine.parts, folder, progress)
    with progress.stage("Writing the language models"):
        progress.expect(len(lms))
        words = engine.parts.target.vocabulary.words()
        escaped = [*SPECIAL_WORDS, *map(escape, words[len(SPECIAL_WORDS) :])]
        for name, lm in zip(lm_names, lms, strict=True):
            write_arpa(folder / name, lm, escaped, progress)
    with write_atomically(folder / _INI) as file:
        file.write((header + spell_ini(moses, [lm.order for lm in lms])).encode(errors="surrogateescape"))
    return folder / _INI


def _as_moses_finds_it(folder: Path, progress: Progress) -> Path:
    """Moses reads a relative path from where it is run, and cannot quote one."""
    if re.search(r"[\s#=$]", str(folder.resolve())):
        progress.note(f"moses.ini cannot hold the path {folder.resolve()}, so run Moses in that folder")
        return Path()
    return folder.resolve()


def _within_moses(engine: PhraseEngine, progress: Progress) -> PhraseEngine:
    """Without what Moses has no feature for. The model of words takes over the other models' weight."""
    parts, dropped = engine.parts, [name for name in _SHARES if name in engine.weights]
    if lost := [*dropped, *(["networks"] if engine.reranker else [])]:
        progress.note(f"left out, which costs some BLEU: {', '.join(lost)}; tune the weights again in Moses")
    weights = dict(engine.weights)
    weights[WORD_MODEL] += sum(_SHARES[name] * weights[name] for name in dropped)
    models = {name: lm for name, lm in parts.language_models.items() if name not in dropped}
    parts = parts._replace(language_models=models, tuple_model=None, guesser=None)
    return PhraseEngine(engine.name, parts, weights, engine.settings)


def _configuration(engine: PhraseEngine, folder: Path, lm_names: list[str]) -> Configuration:
    weights, parts = engine.weights, engine.parts
    distortion, *reordering = (weights[name] for name in SEARCH_FEATURES)
    return Configuration(
        table=folder / _TABLE,
        table_weights=[weights[name] for name in parts.scores],
        table_limit=engine.settings.options_per_span,
        reordering=folder / _REORDERING,
        reordering_weights=reordering,
        lms=[folder / name for name in lm_names],
        lm_weights=[weights[name] for name in parts.language_models],
        unknown_weight=weights["unknown"] / UNKNOWN_WORD_SCORE,
        word_weight=-weights["words"],
        phrase_weight=weights["phrases"],
        distortion_weight=distortion,
        distortion_limit=engine.settings.distortion_limit,
        longest_phrase=parts.tables[0].longest,
    )


def _claim(folder: Path, names: list[str]) -> str:
    """Leaves a moses.ini that only names our files, so that an interrupted export can be run again."""
    ini, header = folder / _INI, f"{_HEADER} {' '.join(names)}\n"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        first = ini.read_text("utf-8", "replace").partition("\n")[0] if ini.is_file() else ""
        ours = [_INI, *first.split()] if first.startswith(_HEADER) else []
        for name in (_INI, *names):
            if (folder / name).exists() and name not in ours:
                raise DragomanError(
                    "this file is not from an earlier export; choose another folder", folder / name
                )
        for stale in folder.glob("lm*.arpa"):
            if stale.name in ours and stale.name not in names:
                stale.unlink()
    except OSError as error:
        raise DragomanError(f"cannot export here ({error.strerror}); choose another folder", folder) from None
    with write_atomically(ini) as file:
        file.write(header.encode())
    return header


def _write_tables(parts: Parts, folder: Path, progress: Progress) -> None:
    table = _folded(parts.tables)
    source, target = (spell_words(side.vocabulary.words()) for side in (parts.source, parts.target))
    progress.expect(len(table.rows))
    with write_atomically(folder / _TABLE) as phrases, write_atomically(folder / _REORDERING) as reorderings:
        for numbers in _sorted_rows(table, word_ranks(source), word_ranks(target)):
            rows = table.rows[numbers]
            chunk = Rows(
                _phrases(table.source_words, rows, "source"),
                _phrases(table.target_words, rows, "target"),
                table.scores[numbers],
                _links(rows["links"]),
                rows["counts"],
            )
            texts = spell_rows(chunk, table.reorderings[rows["reordering"]], source, target)
            phrases.write(texts[0].data)
            reorderings.write(texts[1].data)
            progress.advance(len(rows))


def _folded(tables: Sequence[PhraseTable]) -> PhraseTable:
    """The first table, with later ones' rows for the words that it cannot translate alone, but no index."""
    whole = tables[0]
    for table in tables[1:]:
        served = whole.source_words[whole.rows["source_start"][whole.rows["source_length"] == 1]]
        lacking = ~np.isin(table.source_words[table.rows["source_start"]], served)
        needed = lacking & (table.rows["source_length"] == 1)
        rows = table.rows[needed]
        rows["source_start"] += len(whole.source_words)
        rows["target_start"] += len(whole.target_words)
        rows["reordering"] += len(whole.reorderings)
        whole = whole._replace(
            source_words=np.concatenate([whole.source_words, table.source_words]),
            target_words=np.concatenate([whole.target_words, table.target_words]),
            rows=np.concatenate([whole.rows, rows]),
            scores=np.concatenate([whole.scores, table.scores[needed]]),
            reorderings=np.concatenate([whole.reorderings, table.reorderings]),
            slots=whole.slots[:0],
        )
    return whole


def _sorted_rows(table: PhraseTable, source_ranks: Array, target_ranks: Array) -> Iterator[Array]:
    """Row numbers in chunks. The source phrases are sorted first, and then each chunk's translations."""
    firsts = first_rows(table.rows)
    order = np.argsort(sort_keys(_phrases(table.source_words, table.rows[firsts], "source"), source_ranks))
    firsts, sizes = firsts[order], np.diff(firsts, append=len(table.rows))[order]
    for run in chunks(sizes, _CHUNK_ROWS):
        rows = np.repeat(firsts[run], sizes[run]) + places_in_rows(sizes[run])
        keys = sort_keys(_phrases(table.target_words, table.rows[rows], "target"), target_ranks)
        yield rows[np.lexsort([keys, np.repeat(np.arange(run.start, run.stop), sizes[run])])]


def _phrases(words: Array, rows: Array, side: str) -> Ragged:
    return Ragged.gather(words, rows[f"{side}_start"], rows[f"{side}_length"].astype(np.int64))


def _links(bits: Array) -> Ragged:
    places = np.flatnonzero(
        np.unpackbits(bits.astype("<u8").view(np.uint8), bitorder="little").view(np.bool_)
    )
    targets, sources = np.divmod(places % LINKED_WORDS**2, LINKED_WORDS)
    return Ragged.from_lengths(np.column_stack([sources, targets]), np.bitwise_count(bits).astype(np.int64))
