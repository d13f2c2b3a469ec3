from itertools import combinations

import numpy as np
from hypothesis import given
from reference.bitexts import aligned_pairs, corpus_of

from dragoman import Progress
from dragoman.engines.phrase.linked import Linked
from dragoman.engines.phrase.neural import VIEWS, Pairing
from dragoman.engines.phrase.tuples import TupleModel, are_minimal
from dragoman.kernels.ragged import Ragged
from dragoman.search.options import Options
from dragoman.text.vocabulary import BEGIN, END, UNKNOWN


def naive_tuples(source, target, links):
    unread = set(range(len(source))) - {i for i, _ in links}

    def unlinked_from(place):
        while place in unread:
            unread.remove(place)
            yield (source[place],), None
            place += 1

    yield from unlinked_from(0)
    for j, word in enumerate(target):
        own = sorted(i for i, other in links if other == j)
        yield tuple(source[i] for i in own), word
        yield from unlinked_from(own[-1] + 1) if own else ()


def as_option(source, target, links):
    bits = np.array([sum(1 << 8 * j + i for i, j in links)], np.uint64)
    return Options(np.array([0]), np.array([len(source)]), Ragged.from_rows([target]), bits, None, None)


@given(aligned_pairs(7))
def test_a_sentence_and_an_option_are_read_as_the_same_tuples(pair):
    corpus = Linked.of_corpus(*corpus_of([pair]))
    model, expected = TupleModel.learn(corpus, Progress()), list(naive_tuples(*pair))
    numbers = [3 + list(dict.fromkeys(expected)).index(item) for item in expected]
    assert model.symbols(corpus).lists() == [numbers]
    assert model.symbols(Linked.of_options(corpus.source, as_option(*pair))).lists() == [numbers]
    assert set(model.symbols(Linked.of_corpus(*corpus_of([([9], [9], {(0, 0)})]))).values) == {UNKNOWN}


@given(aligned_pairs(7))
def test_a_minimal_pair_has_no_cut_that_its_links_allow(pair):
    _, target, links = pair

    def holds(cut):
        sides = [[i for i, j in links if (j < cut) == before] for before in (True, False)]
        return all(sides) and any(max(a) < min(b) or max(b) < min(a) for a, b in combinations(sides, 2))

    assert are_minimal(as_option(*pair))[0] == (not any(map(holds, range(len(target)))))


def test_what_each_network_sees():
    pairing = Pairing.of(Linked.of_corpus(*corpus_of([([3, 4], [7, 8, 9], {(1, 0), (0, 2)})])))
    lines = {name: pairing.examples(view, (5, 10)).values for name, view in VIEWS.items()}
    labels, previous, centres = (
        {name: own[:, column].tolist() for name, own in lines.items()} for column in (-1, 1, 9)
    )
    assert labels == {
        "network": [7, 8, 9, END],
        "backward network": [9, 8, 7, BEGIN],
        "source network": [3, 4, END],
        "order network": [6 + 2, 13, 6 - 1, 6 + 2],
    }
    assert previous["backward network"] == [END, 9, 8, 7]
    assert centres["network"] == [10 + word for word in (4, 3, 3, END)]
    assert centres["source network"] == [5 + word for word in (9, 7, END)]
