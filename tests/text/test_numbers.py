import pytest

from dragoman.text.numbers import NumberStyle, respell
from dragoman.text.segments import Tokeniser


def respelt(text, source, target):
    style = NumberStyle.standard(source)
    tokens = [t.text for t in Tokeniser(source, groups_by_space=style.group.isspace()).segment(text).tokens]
    numbers = [at for at, token in enumerate(tokens) if token[-1].isdigit()]
    return [respell(tokens, at, style, NumberStyle.standard(target)) for at in numbers]


@pytest.mark.parametrize(
    ("text", "source", "target", "numbers"),
    [
        ("3,000.5 or 1,234,567", "en", "de", ["3.000,5", "1.234.567"]),
        ("3.000,5 oder -2,5", "de", "en", ["3,000.5", "-2.5"]),
        ("1 250,50 €", "fr", "de", ["1.250,50"]),
        ("1,250", "en", "fr", ["1\u202f250"]),
        ("12,34,567", "en", "de", ["1.234.567"]),
        ("1.250 grams", "en", "de", ["1,250"]),
        ("$2.50, 1.5 metres, 0.75, 1.5 to 2.5 million", "en", "de", ["2,50", "1,5", "0,75", "1,5", "2,5"]),
        ("Python 3.11 in section 4.200, version 0.9", "en", "de", ["3.11", "4.200", "0.9"]),
        ("am 1.1.1930 um 10.30 bei 192.168.100.200", "de", "en", ["1.1.1930", "10.30", "192.168.100.200"]),
        ("Artikel 2.000 Euro", "de", "en", ["2,000"]),
        ("use Firefox 115.2 at 9.30 h", "en", "de", ["115.2", "9.30"]),
        ("1,2,3 in 2024", "de", "en", ["1,2,3", "2024"]),
        ("3,000.5", "en", "qaa", ["3,000.5"]),
    ],
)
def test_a_number_keeps_its_value(text, source, target, numbers):
    assert respelt(text, source, target) == numbers


def test_the_corpus_overrules_the_standard():
    german = NumberStyle.standard("de")
    assert german.adapted(["1'250.50", "2'000.00", "0.5", "3'000"])[:2] == (".", "'")
    assert german.adapted(["4.2", "1.10", "7.4", "0.9", "1\xa0000"])[:2] == (",", "\xa0")
