"""The stages of training. Each is a pure function, so its result can be cached by its inputs."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from dragoman.align.words.aligner import Aligner, Settings
from dragoman.align.words.carried import link_carried
from dragoman.align.words.grid import Side
from dragoman.align.words.lexicon import Lexicon
from dragoman.align.words.links import Links
from dragoman.engines.base import Request
from dragoman.engines.phrase.aligned import Words, aligned_tokens
from dragoman.engines.phrase.engine import CLASS_MODEL, WORD_MODEL, Parts, PhraseEngine
from dragoman.engines.phrase.scoring import phrase_table, word_table
from dragoman.engines.phrase.table import PhraseTable
from dragoman.engines.phrase.tuning import default_weights, tuned_weights
from dragoman.engines.running import translate_in_chunks
from dragoman.formats.units import Unit
from dragoman.kernels.ragged import Array, Ragged
from dragoman.kernels.workers import Workers, chunks
from dragoman.lm.automaton import LanguageModel
from dragoman.lm.classes import class_model
from dragoman.lm.kneser_ney import estimate
from dragoman.memory.store import Memory
from dragoman.metrics.scoring import score
from dragoman.progress import Progress
from dragoman.search.decoder import SearchSettings
from dragoman.text.numbers import NumberStyle
from dragoman.text.orthography import Orthography
from dragoman.text.segments import Kind, Segment, Tokeniser
from dragoman.text.tokens import Tokens
from dragoman.tune.tuner import FEWEST_SENTENCES, Weights

_WORD_ORDER, _CLASS_ORDER, _CLASSES = 5, 6, 150
_ENOUGH_FOR_CLASSES = 30_000  # tokens
# Two more passes of Model 1 find the verbs that move far, but overfit a handful of sentences.
_FAR_REACHING, _HANDFUL = Settings(passes=(4, 2)), 100
_CHUNK_BYTES = 1 << 20


class Text(NamedTuple):
    """One language's training text as integers: the translations, then any monolingual text."""

    orthography: Orthography
    words: Ragged
    contents: Array  # as in `Tokens.contents`
    translated: int  # rows


class Half(NamedTuple):
    """One side of a pair's training data."""

    text: Text
    rows: Array

    def words(self) -> Ragged:
        return self.text.words.take(self.rows)

    def contents(self) -> Array:
        return self.text.words.with_values(self.text.contents).take(self.rows).values


class Alignment(NamedTuple):
    """A pair's links, from the language that sorts first, and the segments that they belong to."""

    links: Links
    rows: dict[str, Array]  # by language: of its `Text`
    units: Array  # of the memory

    def directed(self, source: str, target: str) -> Links:
        return self.links if source < target else self.links.reversed()


class Tuning(NamedTuple):
    weights: Weights
    tuned: bool
    scores: dict[str, float]


def memory(units: Iterable[Unit]) -> Memory:
    return Memory.of(units)


def text(language: str, word_characters: str, translations: Ragged, more: Ragged, progress: Progress) -> Text:
    numbers = NumberStyle.standard(language)
    tokeniser = Tokeniser(language, word_characters, numbers.group.isspace())
    progress.expect(1.2 * (len(translations.values) + len(more.values)))

    def segments() -> Iterator[Segment]:
        for texts in (translations, more):
            for chunk in map(texts.cut, chunks(texts.lengths, _CHUNK_BYTES)):
                yield from map(tokeniser.segment, chunk.strings())
                progress.advance(len(chunk.values))

    tokens = Tokens.of(segments())
    orthography = Orthography.learn(tokeniser, numbers, tokens)
    return Text(orthography, orthography.encode(tokens), tokens.contents(), translations.rows)


def language_models(target: Text, progress: Progress) -> dict[str, LanguageModel]:
    """Of the translations, of all the text if there is more, and of its word classes if there is enough."""
    vocabulary, models = target.orthography.vocabulary, {}
    names = WORD_MODEL, f"{WORD_MODEL} 2"
    for name, rows in zip(names, sorted({target.translated, target.words.rows}), strict=False):
        sentences = target.words.take(np.flatnonzero(target.words.lengths[:rows]))
        models[name] = LanguageModel.compile(estimate(sentences, vocabulary.size, _WORD_ORDER, progress))
    if len(sentences.values) >= _ENOUGH_FOR_CLASSES:
        models[CLASS_MODEL] = class_model(sentences, vocabulary.words(), _CLASSES, _CLASS_ORDER, progress)
    return models


def alignment(halves: dict[str, Half], units: Array, workers: Workers) -> Alignment:
    source, target = (halves[language] for language in sorted(halves))
    settings = _FAR_REACHING if len(units) > _HANDFUL else Settings()
    workers.progress.expect(Aligner.steps(settings))
    one, other = (Side(half.words(), half.text.orthography.vocabulary.words()) for half in (source, target))
    alignments = Aligner(one, other, settings, workers).train().align("grow-diag-final-and")
    linked = Links.of(alignments.links, one.words, other.words)
    linked = link_carried(linked, one.words, other.words, source.contents(), target.contents())
    return Alignment(linked, {language: half.rows for language, half in halves.items()}, units)


def tables(source: Half, target: Half, linked: Links, workers: Workers) -> dict[str, PhraseTable]:
    sides = [Words(half.words(), half.contents() != 0) for half in (source, target)]
    lexicon = Lexicon.of(sides[0].words.values, sides[1].words.values, linked)
    phrases = phrase_table(*aligned_tokens(sides[0], sides[1], linked, lexicon), workers)
    carried = [half.text.orthography.kinds >= Kind.NUMBER for half in (source, target)]
    return {"phrases": phrases, "words": word_table(lexicon, carried[0], carried[1])}


def tuning(
    parts: Parts, sources: Sequence[Segment], references: Sequence[Segment], workers: Workers
) -> Tuning:
    weights = start = default_weights(parts)
    if not sources:
        return Tuning(weights, False, {})
    workers.progress.expect(1)
    if len(sources) >= FEWEST_SENTENCES:
        weights = tuned_weights(parts, SearchSettings(), sources, references, workers)
    languages = parts.source.tokeniser.language, parts.target.tokeniser.language
    engine = PhraseEngine("phrase", parts, weights, SearchSettings())
    results = translate_in_chunks(engine, [Request(source, *languages) for source in sources], workers)
    scores = score(
        [best.text for best, *_ in results], [line.text for line in references], target=languages[1]
    )
    return Tuning(weights, weights != start, scores)
