from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

import dragoman
from dragoman.align.words.names import HEURISTICS

LINKS = st.sets(st.tuples(st.integers(0, 5), st.integers(0, 5)), max_size=12)


def spelt(links):
    return " ".join(f"{i}-{j}" for i, j in links)


def naive(forward, backward, heuristic):
    plain = {
        "forward": forward,
        "backward": backward,
        "intersect": forward & backward,
        "union": forward | backward,
    }
    if heuristic in plain:
        return plain[heuristic]
    kept, size = forward & backward, -1

    def free(link):
        return sum(all(link[side] != other[side] for other in kept) for side in (0, 1))

    while size < len(kept):
        size = len(kept)
        for i, j in sorted(forward | backward):
            if free((i, j)) and kept & set(product((i - 1, i, i + 1), (j - 1, j, j + 1))):
                kept.add((i, j))
    if "final" in heuristic:
        for link in [*sorted(forward), *sorted(backward)]:
            if free(link) >= 1 + heuristic.endswith("and"):
                kept.add(link)
    return kept


@pytest.mark.parametrize("heuristic", HEURISTICS)
@given(st.lists(st.tuples(LINKS, LINKS), max_size=4))
def test_heuristics_equal_a_naive_twin(heuristic, pairs):
    forward, backward = ([spelt(pair[side]) for pair in pairs] for side in (0, 1))
    expected = [spelt(sorted(naive(*pair, heuristic))) for pair in pairs]
    assert dragoman.symmetrise_links(forward, backward, heuristic).lines() == expected


def test_inverting_sorts_and_keeps_possible_links():
    lines = ["0-2 1-0\t1-0 3p1 3?4 3-4 ||| -2.5", "", "65535-10\r\n"]
    assert dragoman.invert_links(lines).lines() == ["0-1 1?3 2-0 4-3", "", "10-65535"]


@pytest.mark.parametrize("bad", ["1", "1-", "-1", "1--2", "1-2-3", "a-b", "1:2", "0-65536", "9" * 30 + "-1"])
def test_malformed_links_are_refused_by_line(bad):
    with pytest.raises(dragoman.DragomanError, match=f"line 2: '{bad}'"):
        dragoman.invert_links(["0-0", f"0-0 {bad}"])


def test_scores_tell_sure_links_from_possible():
    expected = {"precision": 75, "recall": 50, "f": 60, "aer": 100 - 100 * 4 / 6}
    links = ["0-0 1-1 1-1", "0-0 2-2"]
    assert dragoman.score_links(links, ["0-0 1?1", "0p0 1-1"]) == pytest.approx(expected)
    assert dragoman.score_links(links, ["1-1 2p2", "1p1 2-2"], one_based=True) == pytest.approx(expected)
    assert dragoman.score_links([""], ["0-0"]) == {"precision": 0, "recall": 0, "f": 0, "aer": 100}


def test_gold_that_counts_from_the_wrong_number_is_pointed_out(notes):
    dragoman.score_links(["0-0"] * 10, ["1-1"] * 10, progress=notes)
    assert notes.having("--one-based")
    with pytest.raises(dragoman.DragomanError, match="line 1: '0-1' counts from 0"):
        dragoman.score_links(["0-0"], ["0-1"], one_based=True)
