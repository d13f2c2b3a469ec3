import random

import pytest

import dragoman
from dragoman.formats.files import read_lines

GOOD = [
    ("the door of the office is open", "die Tür des Büros ist offen"),
    ("the form is signed by the clerk", "das Formular ist vom Beamten unterschrieben"),
    ("OK", "OK"),
    ("New York Stock Exchange", "New York Stock Exchange"),
    ("=SUM(A1:A3) + max(x, y)", "=SUM(A1:A3) + max(x, y)"),
    ("12:30", "12:30"),
    ("Save", "Speichern"),
]


def invented(size, seed=0, start=0):
    """Three private languages that translate word for word."""
    generator = random.Random(seed)
    words = [["".join(generator.choices("abcdefghijklmnop", k=6)) for _ in range(200)] for _ in range(3)]
    rows = [generator.sample(range(start, start + 100), generator.randint(8, 14)) for _ in range(size)]
    return {
        tag: [" ".join(own[word] for word in row) for row in rows]
        for tag, own in zip(("qac", "qab", "qaa"), words, strict=True)
    }


def clean(pairs):
    en, de = zip(*pairs, strict=True)
    return dragoman.clean_corpus({"en": en, "de": de}, threads=1)


def test_a_tiny_corpus_loses_only_what_is_plainly_bad():
    bad = {
        GOOD[0]: "duplicate",
        ("the door", " "): "an empty side",
        ("the door " * 10, "Tür"): "one side over 9 times as long as the other",
        ("the office is open", "The office is open."): "untranslated",
        ("we are closed today", "nous sommes fermés aujourd'hui pour les vacances"): "wrong language",
    }
    result = clean([*GOOD, *bad])
    assert [tuple(unit.texts.values()) for unit in result.kept] == GOOD
    assert [reject.reason for reject in result.rejects] == list(bad.values())


@pytest.mark.parametrize(("pair", "kept"), [(("a", "b"), 1), (("", ""), 0), (("a", ""), 0), (("1", "1"), 1)])
def test_a_single_pair(pair, kept):
    assert len(clean([pair]).kept) == kept


def test_swapped_languages_are_noted_and_not_rejected(notes):
    en, de = ([f"{text} {'x' * number}" for number in range(30)] for text in GOOD[1])
    assert not dragoman.clean_corpus({"en": de, "de": en}, threads=1, progress=notes).rejects
    assert notes.having("en: not checked for the wrong language, as most of it reads as de")


def test_one_bad_translation_leaves_the_others():
    texts = invented(400)
    texts["qaa"][5] = texts["qaa"][300]
    texts["qab"][9] = texts["qac"][9]
    texts["qac"][20] = texts["qac"][200]
    result = dragoman.clean_corpus(texts, threads=1)
    assert [(reject.unit.line, *reject[1:]) for reject in result.rejects] == [
        (6, "misaligned", ["qaa"], False),
        (10, "untranslated", ["qab"], False),
        (21, "misaligned", [], True),
    ]
    assert list(result.kept[5].texts) == ["qac", "qab"]


def test_the_newest_duplicate_stays(tmp_path):
    texts = '<tuv xml:lang="en"><seg>a</seg></tuv><tuv xml:lang="de"><seg>b</seg></tuv>'
    units = (f'<tu tuid="{year}" changedate="{year}0101T000000Z">{texts}</tu>' for year in (2001, 2009, 2005))
    (tmp_path / "in.tmx").write_text(f"<tmx><body>{''.join(units)}</body></tmx>")
    assert [unit.context for unit in dragoman.clean_corpus(tmp_path / "in.tmx", threads=1).kept] == ["2009"]


def test_a_loose_translation_keeps_its_pairs(data):
    texts = {tag: read_lines(data / "bible" / f"train.{tag}.xz")[:600] for tag in ("en", "chr")}
    assert len(dragoman.clean_corpus(texts, threads=1).rejects) <= 4


def test_statistics_count_unknown_words():
    figures = dragoman.corpus_stats(
        {"en": ["a b c", "a b .", ""], "de": ["x", "y", "z"]}, dev={"en-GB": ["a d e d"]}
    )
    assert figures["en"] == {
        "train": {"segments": 2, "words": 6, "vocabulary": 4},
        "dev": {"segments": 1, "words": 4, "vocabulary": 3, "unknown": 3, "unknown_rate": 0.75},
    }
    assert list(figures["de"]) == ["train"]


def test_a_split_is_a_stable_partition_that_keeps_twins_together():
    texts = invented(300)
    for at in range(0, 150, 3):  # chains that run through two languages
        texts["qaa"][at + 1] = texts["qaa"][at].upper() + " 7!"
        texts["qab"][at + 2] = texts["qab"][at + 1]
    parts = dragoman.split_corpus(texts, dev=40, test=50).parts
    assert [len(units) for units in parts.values()] == [210, 40, 50]
    homes = {unit.line - 1: name for name, units in parts.items() for unit in units}
    assert len(homes) == 300
    assert all(homes[at] == homes[at + 1] == homes[at + 2] for at in range(0, 150, 3))
    again = dragoman.split_corpus({tag: lines[::-1] for tag, lines in texts.items()}, dev=0, test=50).parts
    assert [unit.texts for unit in again["test"]] == [unit.texts for unit in parts["test"]][::-1]


def test_selection_finds_the_samples_kind():
    wanted, general = invented(250, start=100), invented(950)
    pool = {tag: general[tag] + wanted[tag][:50] for tag in general}
    for languages in (["qaa"], ["qaa", "qab"]):
        result = dragoman.select_corpus(pool, {tag: wanted[tag][50:] for tag in languages}, threads=1)
        assert {unit.line for unit in result.units} == set(range(951, 1001))
        assert result.scores == sorted(result.scores, reverse=True)


def test_selection_from_next_to_nothing():
    result = dragoman.select_corpus({"en": ["a", ""]}, {"en": ["b"]}, top=5, threads=1)
    assert [unit.texts for unit in result.units] == [{"en": "a"}]
