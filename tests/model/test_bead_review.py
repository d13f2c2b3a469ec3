import random

import pytest

from dragoman.errors import DragomanError
from dragoman.model.bead_review import Reviewed, linking
from dragoman.model.word_review import propose_links


def diagonal(size):
    return [Reviewed([at], [at], 0.9, True) for at in range(size)]


def test_any_edits_leave_a_partition_in_the_sources_order_and_can_be_undone():
    draw, beads = random.Random(1), diagonal(12)
    for _ in range(2000):
        source, target = (draw.sample(range(12), draw.randint(0, 3)) for _ in range(2))
        if source or target:
            splice = linking(beads, source, target)
            before, beads = beads, splice.applied(beads)
            assert splice.inverse().applied(beads) == before
            assert (sorted(source), sorted(target)) in [bead[:2] for bead in beads]
            assert all(sorted(at for bead in beads for at in bead[side]) == [*range(12)] for side in (0, 1))
            assert all(bead.source or bead.target for bead in beads)
            assert (firsts := [bead.source[0] for bead in beads if bead.source]) == sorted(firsts)


def test_only_the_changed_beads_lose_their_confirmation():
    splice = linking(diagonal(5), [1], [1, 2])
    assert (splice.start, splice.added) == (1, [Reviewed([1], [1, 2]), Reviewed([2], [])])
    assert not linking(diagonal(5), [1], [1]).added


@pytest.mark.parametrize("sides", [([], []), ([0, 3], [0]), ([0], [-1])])
def test_sentences_that_are_not_there_are_refused(sides):
    with pytest.raises(DragomanError, match="numbers of sentences"):
        linking(diagonal(3), *sides)


def test_a_pair_is_linked_by_the_opposite_direction_or_else_by_spelling(train):
    model = train(en=["red", "house", "car"] * 5, fr=["rouge", "maison", "auto"] * 5)
    turned = propose_links(model, ["fr", "en"], ["rouge", "house red"])
    assert turned == (["rouge"], ["house", "red"], [(0, 1, True)], "model")
    spelt = propose_links(model, ["it", "pl"], ["40 Roberto", "Robert 40"])
    assert (spelt.by, spelt.links) == ("spelling", [(0, 1, True), (1, 0, True)])
