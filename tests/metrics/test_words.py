from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sacrebleu.tokenizers import tokenizer_13a, tokenizer_char, tokenizer_zh

from dragoman.metrics.words import characters_of, locate_words, words_of

ORACLES = {
    "13a": tokenizer_13a.Tokenizer13a(),
    "zh": tokenizer_zh.TokenizerZh(),
    "char": tokenizer_char.TokenizerChar(),
    "none": str,
}
PIECES = [*"a5.,- \n\t\xa0中。…$'٣😀\ud800", "&amp;", "&quot;", "&lt;", "&gt;", "lt;", "<skipped>"]
texts = st.lists(st.lists(st.sampled_from(PIECES), max_size=12).map("".join), max_size=20)


def check(lines, tokeniser):
    expected = words_of([ORACLES[tokeniser](line.rstrip()) for line in lines], "none").lists()
    found = words_of(lines, tokeniser).lists()
    assert [line for line, a, b in zip(lines, found, expected, strict=True) if a != b] == []


@given(texts, st.sampled_from(list(ORACLES)))
def test_words_are_sacrebleu_s(lines, tokeniser):
    check(lines, tokeniser)


@pytest.mark.parametrize("tokeniser", ["13a", "zh"])
def test_every_short_run_of_digits_and_points_is_cut_as_in_sacrebleu(tokeniser):
    check(["".join(run) for length in range(6) for run in product("a5.,- 中", repeat=length)], tokeniser)


@pytest.mark.parametrize("tokeniser", ["13a", "zh"])
def test_every_character_is_cut_as_in_sacrebleu(tokeniser):
    points = [*range(0x10100), 0x20000, 0x2F800, 0x10FFFF]
    check(["x".join(map(chr, points[at : at + 100])) for at in range(0, len(points), 100)], tokeniser)


@given(texts)
def test_white_space_is_python_s(lines):
    words = locate_words(lines, "none")
    spans = words.hashes.with_values(words.spans).lists()
    for line, own, characters in zip(lines, spans, characters_of(lines).lists(), strict=True):
        assert [line[start:end] for start, end in own] == line.split()
        assert "".join(map(chr, characters)) == "".join(line.split())
