"""The training plan for one pair of languages, from its word links to its tuned engines."""

from collections.abc import Sequence
from typing import NamedTuple

from dragoman.engines.phrase.parts import Parts
from dragoman.engines.phrase.table import SCORES
from dragoman.engines.phrase.tuning import default_weights
from dragoman.kernels.workers import Workers
from dragoman.lm.automaton import LanguageModel
from dragoman.model import engine_stages, stages
from dragoman.model.effort import Effort
from dragoman.model.folder import Draft, Stored
from dragoman.model.manifest import EngineEntry, PairEntry
from dragoman.search.decoder import SearchSettings
from dragoman.text.segments import Segment
from dragoman.tune.tuner import FEWEST_SENTENCES

_NGRAM_SEARCH = SearchSettings(distortion_limit=10)  # its small steps need a wider beam than phrases do


class Language(NamedTuple):
    """What is learnt once for a language, and serves each of its pairs."""

    tag: str
    text: Stored[stages.Text]
    lms: Stored[dict[str, LanguageModel]] | None


def train_pair(
    source: Language,
    target: Language,
    alignment: Stored[stages.Alignment],
    dev: tuple[Sequence[Segment], Sequence[Segment]],
    effort: Effort,
    draft: Draft,
    workers: Workers,
) -> PairEntry:
    assert target.lms
    name = f"{source.tag}-{target.tag}"
    texts = {language.tag: language.text.value for language in (source, target)}
    data = engine_stages.Direction.of(source.tag, target.tag, texts, alignment.value)
    inputs, progress = [alignment.file, name], workers.progress
    tables = draft.stage(f"Phrases {name}", inputs, engine_stages.tables, data, workers)
    guesser = tuples = judges = None
    if effort.guesses:
        guesser = draft.stage(f"Endings {name}", inputs, engine_stages.guesser, data, tables.value["words"])
    if effort.tuples:
        tuples = draft.stage(f"Tuples {name}", inputs, engine_stages.tuple_model, data, progress)
    if effort.networks and len(dev[0]) < FEWEST_SENTENCES:
        progress.note(f"{name}: the networks are left out, as only tuning can tell what they are worth")
    elif effort.networks:
        judges = draft.stage(f"Networks {name}", inputs, engine_stages.judges, data, workers)
    scores = SCORES[: tables.value["phrases"].scores.shape[1]]
    plain = Parts(
        data.source.text.orthography,
        data.target.text.orthography,
        [table.over(*(text.words.values for text in texts.values())) for table in tables.value.values()],
        scores,
        target.lms.value,
    )
    parts = plain._replace(tuple_model=tuples and tuples.value, guesser=guesser and guesser.value)
    of_guesser, of_tuples, of_judges = (stored.file if stored else "" for stored in (guesser, tuples, judges))
    tuning = draft.stage(
        f"Tuning {name}",
        [tables.file, target.lms.file, of_guesser, of_tuples, of_judges, effort.search, dev],
        engine_stages.tuning,
        parts,
        effort.search,
        judges and judges.value,
        dev,
        workers,
    ).value
    phrase = EngineEntry(
        list(tables.value), list(scores), tuning.weights, effort.search, of_guesser, of_tuples
    )
    engines = {
        "phrase": phrase._replace(judges=of_judges, reranking=tuning.reranking),
        **({"ngram": phrase._replace(minimal=True, search=_NGRAM_SEARCH)} if tuples else {}),
        "word": EngineEntry(
            ["words"], list(scores), default_weights(plain), SearchSettings(distortion_limit=0)
        ),
    }
    return PairEntry(
        source.tag,
        target.tag,
        tables.file,
        engines,
        phrases=len(tables.value["phrases"].rows),
        segments=len(alignment.value.units),
        tuned=tuning.tuned,
        dev_segments=len(dev[0]),
        dev_scores=tuning.scores,
        alignment=alignment.file,
    )
