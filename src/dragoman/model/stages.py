"""The stages of training that come before any engine. Each is a pure function, cached by its inputs."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import count
from typing import NamedTuple

import numpy as np

from dragoman.align.words.aligner import Aligner, Settings
from dragoman.align.words.alignments import Alignments
from dragoman.align.words.carried import link_carried
from dragoman.align.words.grid import Side
from dragoman.align.words.links import Links
from dragoman.corpus.suspects import misaligned, untranslated
from dragoman.corpus.trust import corpus_trust
from dragoman.formats.units import Unit
from dragoman.kernels.ragged import Array, Ragged
from dragoman.kernels.workers import Workers, chunks
from dragoman.lm.automaton import LanguageModel
from dragoman.lm.classes import class_model, word_classes
from dragoman.lm.kneser_ney import Pruning, estimate
from dragoman.lm.names import CLASS_MODEL, word_model_names
from dragoman.memory.store import Memory
from dragoman.progress import Progress
from dragoman.text.numbers import NumberStyle
from dragoman.text.orthography import Orthography
from dragoman.text.segments import Segment, Tokeniser
from dragoman.text.tokens import Tokens

_WORD_ORDER, _CLASS_ORDER = 5, 6
_ENOUGH_FOR_CLASSES = 30_000  # tokens
_PLENTY = 4_000_000  # tokens, from which on rare long n-grams are not worth their room
_WORD_PRUNING, _CLASS_PRUNING = Pruning((0, 0, 1)), Pruning((0, 0, 1, 3))
# Two more passes of Model 1 find the verbs that move far, but overfit a handful of sentences.
_FAR_REACHING, _HANDFUL = Settings(passes=(4, 2)), 100
_LARGE, _PART_CELLS = Settings(passes=(2, 2)), 1 << 27
_CHUNK_BYTES = 1 << 20


class Text(NamedTuple):
    """One language's training text as integers: the translations, then any monolingual text."""

    orthography: Orthography
    words: Ragged
    contents: Array  # of the carried words, as in `Tokens.contents`
    trust: Array  # by row of the translations


class Audition(NamedTuple):
    """Several corpora, and the text by which to judge them."""

    corpora: Array  # by translation
    dev: Ragged


class Half(NamedTuple):
    """One side of a pair's training data."""

    text: Text
    rows: Array

    def words(self) -> Ragged:
        return self.text.words.take(self.rows)

    def side(self) -> Side:
        return Side(self.words(), self.text.orthography.vocabulary.words())

    def contents(self) -> Array:
        words, contents = self.text.words, np.zeros(len(self.text.words.values), np.uint32)
        contents[self.text.orthography.carried[words.values]] = self.text.contents
        return words.with_values(contents).take(self.rows).values


class Alignment(NamedTuple):
    """A pair's links, from the language that sorts first, and the segments that they belong to."""

    links: Ragged  # as `Links.packed` gives them
    rows: dict[str, Array]  # by language: of its `Text`
    units: Array  # of the memory
    suspects: dict[str, Array]  # by fault: the units that are left out for it

    def directed(self, source: str, target: str, texts: dict[str, Text]) -> Links:
        sides = (texts[language].words.take(self.rows[language]) for language in sorted(self.rows))
        links = Links.of(self.links, *sides)
        return links if source < target else links.reversed()


def memory(units: Iterable[Unit]) -> Memory:
    return Memory.of(units)


def text(
    language: str,
    word_characters: str,
    translations: Ragged,
    more: Ragged,
    progress: Progress,
    audition: Audition | None = None,
) -> Text:
    numbers = NumberStyle.standard(language)
    tokeniser = Tokeniser(language, word_characters, numbers.group.isspace())
    progress.expect(1.2 * (len(translations.values) + len(more.values)))

    def segments() -> Iterator[Segment]:
        for texts in (translations, more):
            for chunk in map(texts.cut, chunks(texts.lengths, _CHUNK_BYTES)):
                yield from map(tokeniser.segment, chunk.strings())
                progress.advance(len(chunk.values))

    tokens = Tokens.of(segments())
    trust = np.ones(translations.rows, np.float32)
    if audition:
        dev = Tokens.of(map(tokeniser.segment, audition.dev.strings()))
        known = dict(zip(tokens.keys, count()))
        wanted = [known[key] for key in np.array(dev.keys, object)[dev.key_ids] if key in known]
        keys = tokens.piece_ids.with_values(tokens.key_ids).cut(slice(0, translations.rows))
        trust = corpus_trust(keys, audition.corpora, np.array(wanted, np.int32))
    # The house style is that of the trusted translations; other text speaks only where they are silent.
    says = np.where(np.pad(trust, (0, more.rows)) == 1, np.float32(1), np.float32(1e-7))
    orthography = Orthography.learn(tokeniser, numbers, tokens, says)
    words = orthography.encode(tokens)
    return Text(orthography, words, tokens.contents()[orthography.carried[words.values]], trust)


def language_models(target: Text, classes: bool, workers: Workers) -> dict[str, LanguageModel]:
    """Of the trusted translations' words, of all the text's if there is more, and of word classes."""
    vocabulary, progress, lengths = target.orthography.vocabulary, workers.progress, target.words.lengths
    everything, trusted = (
        np.flatnonzero(lengths),
        np.flatnonzero(lengths[: len(target.trust)] * (target.trust == 1)),
    )
    texts = [target.words.take(trusted)] if 0 < len(trusted) < len(everything) else []
    texts.append(target.words.take(everything))

    def of_words(sentences: Ragged) -> LanguageModel:
        pruning = _WORD_PRUNING if len(sentences.values) > _PLENTY else None
        return LanguageModel.compile(estimate(sentences, vocabulary.size, _WORD_ORDER, progress, pruning))

    def of_classes(sentences: Ragged) -> LanguageModel:
        pruning = _CLASS_PRUNING if len(sentences.values) > _PLENTY else None
        of_word = word_classes(sentences, vocabulary.words())
        return class_model(sentences, of_word, _CLASS_ORDER, progress, pruning)

    jobs: dict[str, Callable[[], LanguageModel]] = {
        name: partial(of_words, sentences)
        for name, sentences in zip(word_model_names(len(texts)), texts, strict=True)
    }
    # Text of another kind blurs the classes, so it serves only where the trusted text is too little.
    if classes and (ample := [text for text in texts if len(text.values) >= _ENOUGH_FOR_CLASSES]):
        jobs[CLASS_MODEL] = partial(of_classes, ample[0])
    return dict(zip(jobs, workers.stream(lambda job: job(), jobs.values()), strict=True))


def word_links(source: Side, target: Side, workers: Workers) -> Alignments:
    """A large corpus is aligned in equal parts, each on its own, which bounds memory."""
    cells = source.words.lengths * target.words.lengths
    parts = chunks(cells, cells.sum() // (cells.sum() // _PART_CELLS + 1) + 1)
    settings = _LARGE if len(parts) > 1 else _FAR_REACHING if len(cells) > _HANDFUL else Settings()
    workers.progress.expect(len(parts) * Aligner.steps(settings))
    return Alignments.concatenate(
        Aligner(source.take(rows), target.take(rows), settings, workers).train().align("grow-diag-final-and")
        for rows in (np.arange(part.start, part.stop) for part in parts)
    )


def alignment(halves: dict[str, Half], units: Array, workers: Workers) -> Alignment:
    """Pairs that prove to be no translations are left out."""
    first, second = (halves[language] for language in sorted(halves))
    source, target = first.side(), second.side()
    copies = untranslated(source, target)
    kept = np.flatnonzero(~copies)
    source, target = source.take(kept), target.take(kept)
    alignments = word_links(source, target, workers)
    strays = misaligned(alignments, source.words, target.words)
    suspects = {"untranslated": units[copies], "misaligned": units[kept[strays]]}
    rows, kept = alignments.links.take(np.flatnonzero(~strays)), kept[~strays]
    first, second = Half(first.text, first.rows[kept]), Half(second.text, second.rows[kept])
    sides = first.words(), second.words()
    links = link_carried(Links.of(rows, *sides), *sides, first.contents(), second.contents())
    remaining = {language: half.rows[kept] for language, half in halves.items()}
    return Alignment(links.packed(*sides), remaining, units[kept], suspects)
