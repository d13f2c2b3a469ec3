"""Looking words up in a pair's word list, as in a dictionary."""

from collections import defaultdict
from typing import NamedTuple

from dragoman.engines.word_list import WordList
from dragoman.kernels.ragged import Array
from dragoman.text.segments import Kind, kind_of

_LEAST_CHANCE, _MOST_TRANSLATIONS = 0.01, 12


class Equivalent(NamedTuple):
    text: str
    chance: float  # that the word becomes this one


class Headword(NamedTuple):
    word: str  # as it was asked for
    translations: list[Equivalent]  # the likeliest first; none if the word is unknown


def look_up(word_list: WordList, text: str) -> list[Headword]:
    """Each different word of the text, in the letter case in which the engines would read it."""
    source = word_list.source
    segment = source.tokeniser.segment(text)
    ids = source.encode(source.tokens([segment])).values
    words = {
        token.text: ids[at : at + 1]
        for at, token in enumerate(segment.tokens)
        if kind_of(token.text) < Kind.MARK
    }
    return [Headword(word, _equivalents(word_list, own)) for word, own in words.items()]


def _equivalents(word_list: WordList, word: Array) -> list[Equivalent]:
    found, target = word_list.look_up(word), word_list.target
    chances: dict[str, float] = defaultdict(float)  # a chain may reach a word in several ways
    is_word = target.kinds[found.words] < Kind.MARK
    texts = target.vocabulary.words(found.words[is_word])
    for text, chance in zip(texts, found.chances[is_word].tolist(), strict=True):
        chances[text] += chance
    best = sorted(chances, key=lambda text: -chances[text])[:_MOST_TRANSLATIONS]
    return [Equivalent(text, round(chances[text], 3)) for text in best if chances[text] >= _LEAST_CHANCE]
