"""The training plan for one pair of languages, from its word links to its tuned engines."""

from collections.abc import Sequence
from typing import NamedTuple

from dragoman.engines.phrase.neural import Judges
from dragoman.engines.phrase.parts import Parts
from dragoman.engines.phrase.table import SCORES, PhraseTable
from dragoman.engines.phrase.tuning import default_weights
from dragoman.engines.phrase.tuples import TupleModel
from dragoman.kernels.workers import Workers
from dragoman.lm.automaton import LanguageModel
from dragoman.model import engine_stages, stages
from dragoman.model.effort import Effort
from dragoman.model.folder import Draft, Stored
from dragoman.model.manifest import EngineEntry, LanguageEntry, PairEntry
from dragoman.search.decoder import SearchSettings
from dragoman.text.segments import Segment
from dragoman.tune.tuner import FEWEST_SENTENCES

_NGRAM_SEARCH = SearchSettings(distortion_limit=10)  # its small steps need a wider beam than phrases do


class Language(NamedTuple):
    """What is learnt once for a language, and serves each of its pairs."""

    tag: str
    text: Stored[stages.Text]
    lms: Stored[dict[str, LanguageModel]] | None

    @classmethod
    def of(cls, draft: Draft, tag: str, entry: LanguageEntry) -> "Language":
        lms = Stored(entry.lms, draft.read(entry.lms, dict[str, LanguageModel])) if entry.lms else None
        return cls(tag, Stored(entry.text, draft.read(entry.text, stages.Text)), lms)


def train_pair(
    source: Language,
    target: Language,
    alignment: Stored[stages.Alignment],
    dev: tuple[Sequence[Segment], Sequence[Segment]],
    effort: Effort,
    draft: Draft,
    workers: Workers,
) -> PairEntry:
    name = f"{source.tag}-{target.tag}"
    texts = {language.tag: language.text.value for language in (source, target)}
    data = engine_stages.Direction.of(source.tag, target.tag, texts, alignment.value)
    inputs = [alignment.file, name]
    tables = draft.stage(f"Phrases {name}", inputs, engine_stages.tables, data, workers)
    pair = PairTrainer(name, source, target, dev, effort, draft, workers).from_corpus(tables, data)
    return pair._replace(segments=len(alignment.value.units), alignment=alignment.file)


class PairTrainer(NamedTuple):
    """The stages that follow a pair's tables, however those were made."""

    name: str  # for progress and notes
    source: Language
    target: Language
    dev: tuple[Sequence[Segment], Sequence[Segment]]
    effort: Effort
    draft: Draft
    workers: Workers

    def from_corpus(self, tables: Stored[dict[str, PhraseTable]], data: engine_stages.Direction) -> PairEntry:
        """With the models that need the corpus that the tables were learnt from."""
        name, draft, progress = self.name, self.draft, self.workers.progress
        tuples = judges = None
        if self.effort.tuples:
            tuples = draft.stage(f"Tuples {name}", tables.file, engine_stages.tuple_model, data, progress)
        if self.effort.networks and len(self.dev[0]) < FEWEST_SENTENCES:
            progress.note(f"{name}: the networks are left out, as only tuning can tell what they are worth")
        elif self.effort.networks:
            judges = draft.stage(f"Networks {name}", tables.file, engine_stages.judges, data, self.workers)
        return self.from_tables(tables, tuples, judges)

    def from_tables(
        self,
        tables: Stored[dict[str, PhraseTable]],
        tuples: Stored[TupleModel] | None = None,
        judges: Stored[Judges] | None = None,
    ) -> PairEntry:
        name, source, target, dev, effort, draft, workers = self
        assert target.lms
        texts, guesser = (source.text.value, target.text.value), None
        if effort.guesses:
            words = tables.value["words"]
            guesser = draft.stage(f"Endings {name}", tables.file, engine_stages.guesser, *texts, words)
        scores = SCORES[: tables.value["phrases"].scores.shape[1]]
        plain = Parts(
            source.text.value.orthography,
            target.text.value.orthography,
            [table.over(*(text.words.values for text in texts)) for table in tables.value.values()],
            scores,
            target.lms.value,
        )
        parts = plain._replace(tuple_model=tuples and tuples.value, guesser=guesser and guesser.value)
        of_guesser, of_tuples, of_judges = (
            stored.file if stored else "" for stored in (guesser, tuples, judges)
        )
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
            tuned=tuning.tuned,
            dev_segments=len(dev[0]),
            dev_scores=tuning.scores,
        )
