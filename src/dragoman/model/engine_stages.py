"""The stages that make one direction's engines from an aligned corpus."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from dragoman.align.words.lexicon import Lexicon
from dragoman.align.words.links import Links
from dragoman.engines.base import Request
from dragoman.engines.phrase.aligned import Words, aligned_tokens
from dragoman.engines.phrase.engine import PhraseEngine
from dragoman.engines.phrase.guessing import Guesser
from dragoman.engines.phrase.linked import Linked
from dragoman.engines.phrase.neural import Judges, Pairing, word_parts
from dragoman.engines.phrase.parts import Parts
from dragoman.engines.phrase.scoring import phrase_table, word_table
from dragoman.engines.phrase.table import PhraseTable
from dragoman.engines.phrase.tuning import DevSet, default_weights
from dragoman.engines.phrase.tuples import TupleModel
from dragoman.engines.running import translate_in_chunks
from dragoman.kernels.ragged import Array
from dragoman.kernels.workers import Workers
from dragoman.metrics.scoring import score
from dragoman.model.stages import Alignment, Half, Text
from dragoman.progress import Progress
from dragoman.search.decoder import SearchSettings
from dragoman.text.segments import Segment
from dragoman.tune.tuner import FEWEST_SENTENCES, Weights


class Direction(NamedTuple):
    """A pair's training data, from source to target."""

    source: Half
    target: Half
    links: Links
    trust: Array  # by row of the halves

    @classmethod
    def of(cls, source: str, target: str, texts: dict[str, Text], alignment: Alignment) -> Self:
        one, other = (Half(texts[tag], alignment.rows[tag]) for tag in (source, target))
        trust = np.sqrt(one.text.trust[one.rows] * other.text.trust[other.rows])
        return cls(one, other, alignment.directed(source, target, texts), trust / trust.max())

    def linked(self) -> Linked:
        return Linked.of_corpus(self.source.words(), self.target.words(), self.links)


class Tuning(NamedTuple):
    weights: Weights
    reranking: Weights  # empty without judges
    tuned: bool
    scores: dict[str, float]


def tables(data: Direction, workers: Workers) -> dict[str, PhraseTable]:
    """The phrase table is stored without words: its rows point into the two languages' `Text`."""
    learnt = tables_with_words(data, workers)
    _point_into_text(learnt["phrases"].rows["source_start"], data.source)
    _point_into_text(learnt["phrases"].rows["target_start"], data.target)
    return without_texts(learnt)


def without_texts(tables: dict[str, PhraseTable]) -> dict[str, PhraseTable]:
    """For a phrase table that points into the two languages' `Text`, which is stored already."""
    nothing = tables["phrases"].source_words[:0]
    return tables | {"phrases": tables["phrases"]._replace(source_words=nothing, target_words=nothing)}


def tables_with_words(data: Direction, workers: Workers) -> dict[str, PhraseTable]:
    halves = data.source, data.target
    carried = [half.text.orthography.carried for half in halves]
    source, target = (
        Words(words, kinds[words.values])
        for words, kinds in zip((half.words() for half in halves), carried, strict=True)
    )
    trust = np.repeat(data.trust, source.words.lengths), np.repeat(data.trust, target.words.lengths)
    lexicon = Lexicon.of(source.words.values, target.words.values, data.links, trust)
    del trust
    phrases = phrase_table(*aligned_tokens(source, target, data.links, lexicon), data.trust, workers)
    words = word_table(lexicon, carried[0], carried[1], phrases.scores.shape[1])
    return {"phrases": phrases, "words": words}


def _point_into_text(starts: Array, half: Half) -> None:
    """From positions among the half's sentences, each between its two markers."""
    text = half.text.words
    firsts = np.cumsum(text.lengths[half.rows] + 2) - text.lengths[half.rows] - 1
    sentences = np.searchsorted(firsts, starts, side="right") - 1
    starts[:] = starts + (text.offsets[half.rows] - firsts)[sentences]


def guesser(source: Text, target: Text, words: PhraseTable) -> Guesser:
    return Guesser.learn(source.orthography, target.orthography, words)


def tuple_model(data: Direction, progress: Progress) -> TupleModel:
    return TupleModel.learn(data.linked().take(np.flatnonzero(data.trust == 1)), progress)


def judges(data: Direction, workers: Workers) -> Judges:
    corpus = Pairing.of(data.linked())
    source, target = (
        word_parts(words, half.text.orthography.vocabulary.words())
        for words, half in zip(corpus.words, data[:2], strict=True)
    )
    return Judges.learn(corpus, data.trust, (source, target), workers)


def tuning(
    parts: Parts,
    settings: SearchSettings,
    judges: Judges | None,
    dev: tuple[Sequence[Segment], Sequence[Segment]],
    workers: Workers,
) -> Tuning:
    weights = start = default_weights(parts)
    reranker, (sources, references) = None, dev
    workers.progress.expect(1)
    if len(sources) >= FEWEST_SENTENCES:
        dev_set = DevSet(lambda _: parts, settings, sources, references, workers)
        weights = dev_set.search_weights(start)
        reranker = judges and dev_set.reranker(weights, judges)
    scores = {}
    if sources:
        languages = parts.source.tokeniser.language, parts.target.tokeniser.language
        engine = PhraseEngine("phrase", parts, weights, settings, reranker)
        results = translate_in_chunks(engine, [Request(source, *languages) for source in sources], workers)
        texts = [best.text for best, *_ in results]
        scores = score(texts, [line.text for line in references], target=languages[1])
    return Tuning(weights, reranker.weights if reranker else {}, weights != start, scores)
