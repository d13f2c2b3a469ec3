import subprocess
import sys

import pytest

from dragoman.errors import DragomanError
from dragoman.text.languages import family, normalise, parse_pair, resolve, variants


@pytest.mark.parametrize(
    ("spelling", "tag", "its_family"),
    [
        ("pt_BR", "pt-BR", "pt"),
        ("PT-br", "pt-BR", "pt"),
        ("pb", "pt-BR", "pt"),
        ("deu", "de", "de"),
        ("de-at", "de-AT", "de"),
        ("zh-TW", "zh-TW", "zh-Hant"),
        ("zh-hant", "zh-Hant", "zh-Hant"),
        ("zh-CN", "zh-CN", "zh"),
        ("zh_Hans", "zh-Hans", "zh"),
        ("sr-Latn", "sr-Latn", "sr-Latn"),
        ("qaa-x-river", "qaa-x-river", "qaa-x-river"),
    ],
)
def test_spellings_and_families(spelling, tag, its_family):
    assert (normalise(spelling), family(spelling)) == (tag, its_family)


@pytest.mark.parametrize("nonsense", ["", "english", "xx", "de-en", "eng-deu", "und", "12", "dé"])
def test_nonsense_is_refused(nonsense):
    with pytest.raises(DragomanError, match="not a language code"):
        normalise(nonsense)


def test_the_exact_variant_wins_then_the_nearest():
    assert variants("en_gb", ["en-US", "de", "en-AU", "en-GB"]) == ["en-GB", "en-AU", "en-US"]
    assert variants("de", ["de-AT", "de-DE", "de"]) == ["de", "de-DE", "de-AT"]
    assert resolve("zh-TW", ["zh", "zh-Hant"]) == "zh-Hant"


@pytest.mark.parametrize("wanted", ["zh-Hant", "nonsense"])
def test_a_missing_language_lists_what_exists(wanted):
    with pytest.raises(DragomanError, match="are: en, zh"):
        resolve(wanted, ["zh", "en"])


def test_literal_tags_do_not_load_langcodes():
    program = (
        "import sys; from dragoman.text.languages import *;"
        "resolve('de', ['de']); parse_pair('de-en', ['de', 'en']); assert 'langcodes' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", program], check=True)


@pytest.mark.parametrize(
    ("text", "pair"),
    [
        ("de-en", ("de", "en")),
        ("DE-FR", ("de", "fr")),
        ("eng-deu", ("en", "de")),
        ("pt-BR-en", ("pt-BR", "en")),
        ("pt_BR-en", ("pt-BR", "en")),
        ("pt-BR:en", ("pt-BR", "en")),
        ("en-de-AT", ("en", "de-AT")),
        ("en-de-CH", ("en", "de-CH")),
        ("qaa-x-river-en", ("qaa-x-river", "en")),
    ],
)
def test_pairs(text, pair):
    assert parse_pair(text) == pair


def test_available_languages_settle_an_ambiguous_pair():
    assert parse_pair("fr-ca-de", ["fr", "de"]) == ("fr-CA", "de")
    with pytest.raises(DragomanError, match="fr:ca-DE or fr-CA:de"):
        parse_pair("fr-ca-de")


@pytest.mark.parametrize("text", ["de", "pt-BR", "de-xx", "de-de", "de:en:fr", ""])
def test_what_is_no_pair_is_refused(text):
    with pytest.raises(DragomanError, match="pair"):
        parse_pair(text)
