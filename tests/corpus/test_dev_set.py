import itertools

import numpy as np

from dragoman.corpus.columns import Column
from dragoman.corpus.dev_set import cut_dev_set
from dragoman.kernels.ragged import Ragged

WORDS = ["".join(letters) for letters in itertools.product("abcdefghijklmno", repeat=3)]


def cut(**texts):
    size = len(texts["en"])
    columns = {tag: Column(np.arange(size), Ragged.from_strings(lines)) for tag, lines in texts.items()}
    masks = cut_dev_set(columns, [("en", "de")], size, fewest=100)
    return [{texts["en"][unit] for unit in np.flatnonzero(mask)} for mask in masks]


def test_the_cut_survives_reordering_and_a_new_language():
    chosen, _ = cut(en=WORDS, de=WORDS)
    assert len(chosen) == len(WORDS) // 20
    assert cut(en=WORDS[::-1], de=WORDS[::-1], zu=WORDS)[0] == chosen


def test_near_duplicates_in_any_language_are_withheld():
    english = WORDS + [f"{word.upper()} 12!" for word in WORDS] + [f"other {word}" for word in WORDS]
    chosen, withheld = cut(en=english, de=WORDS + [f"anders {word}" for word in WORDS] + WORDS)
    plain = chosen & set(WORDS)
    assert plain
    assert all({f"{word.upper()} 12!", f"other {word}"} <= withheld for word in plain)


def test_little_data_is_all_kept_for_training():
    assert cut(en=WORDS[:1000], de=WORDS[:1000]) == [set(), set()]
