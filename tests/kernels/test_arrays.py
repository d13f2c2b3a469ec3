import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dragoman import DragomanError
from dragoman.kernels.hashing import ABSENT, Numbering, look_up
from dragoman.kernels.ragged import Ragged, group, heaviest
from dragoman.kernels.workers import Workers, chunks


@given(st.lists(st.lists(st.integers(0, 2**64 - 1) | st.integers(0, 300), max_size=200), max_size=4))
def test_numbering_is_a_dictionary_that_grows(batches):
    numbering, expected = Numbering(), {}
    for batch in batches:
        numbers = numbering.add(np.array(batch, np.uint64))
        assert numbers.tolist() == [expected.setdefault(key, len(expected)) for key in batch]
    assert numbering.keys().tolist() == list(expected)
    found = look_up(numbering.slots, np.arange(400, dtype=np.uint64))
    assert found.tolist() == [expected.get(key, ABSENT) for key in range(400)]


@given(st.lists(st.text(), min_size=1))
def test_ragged_strings_survive_taking_and_cutting(strings):
    ragged = Ragged.from_strings(strings)
    assert ragged.take(np.arange(len(strings))[::-1]).strings() == strings[::-1]
    assert ragged.cut(slice(1, len(strings))).strings() == strings[1:]


def test_grouping_and_the_heaviest_of_each_group():
    labels = np.array([2, 0, 2, 2])
    assert group(labels, 4).lists() == [[1], [], [0, 2, 3], []]
    assert heaviest(labels, np.array([1, 1, 5, 5]), 3).tolist() == [1, 0, 2]


@pytest.mark.parametrize("threads", [1, 2, 16])
def test_workers_keep_the_order(threads):
    assert list(Workers(threads).map(abs, range(0, -99, -1))) == list(range(99))


def test_chunks_cover_everything_once():
    assert chunks(np.array([4, 4, 30, 1, 1]), 10) == [slice(0, 3), slice(3, 5)]
    assert chunks(np.array([], np.int64), 10) == []


def test_no_threads_is_a_mistake():
    with pytest.raises(DragomanError, match="1 or more"):
        Workers(0)
