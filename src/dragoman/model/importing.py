"""A Moses model becomes a model folder."""

from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from dragoman.engines.phrase.table import SCORES, PhraseTable
from dragoman.errors import DragomanError
from dragoman.formats.fields import WordNumbers
from dragoman.formats.files import AnyPath
from dragoman.formats.moses_ini import UNKNOWN_WORD_SCORE, Configuration, read_ini
from dragoman.formats.moses_tables import unescape
from dragoman.lm.arpa import read_arpa
from dragoman.lm.automaton import LanguageModel
from dragoman.lm.names import word_model_names
from dragoman.model.folder import drafting, identify, open_generation
from dragoman.model.imported_table import read_phrase_table, widened
from dragoman.model.manifest import EngineEntry, LanguageEntry, Manifest, PairEntry
from dragoman.model.model import Model
from dragoman.progress import Progress
from dragoman.search.chart import MOST_LANGUAGE_MODELS
from dragoman.search.coverage import MOST_DISTORTION
from dragoman.search.decoder import SEARCH_FEATURES, SearchSettings
from dragoman.text.languages import normalise
from dragoman.text.orthography import Orthography
from dragoman.text.vocabulary import SPECIAL_WORDS, Vocabulary
from dragoman.tune.tuner import Weights

_MOSES_SCORES = 4
_BEAM = 128  # finds model scores at least as high as Moses2 does with a pop limit of 400


class _Contents(NamedTuple):
    table: PhraseTable
    lms: list[LanguageModel]
    words: list[list[str]]  # of the source and of the target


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
    table = read_phrase_table(moses, source, target, lms, progress)
    return _Contents(table, [widened(lm, len(target)) for lm in lms], [source.words, target.words])
