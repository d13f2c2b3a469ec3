import numpy as np

from dragoman.kernels.ragged import Ragged
from dragoman.lm.classes import word_classes
from dragoman.text.vocabulary import Vocabulary

KINDS = [["la", "une", "sa"], ["fille", "mère", "porte"], ["le", "un", "son"], ["chien", "père", "pont"]]


def test_words_that_keep_the_same_company_share_a_class():
    random = np.random.default_rng(0)
    lines = [[random.choice(kind) for kind in KINDS[start : start + 2]] for start in [0, 0, 2] * 100]
    vocabulary = Vocabulary.of(word for kind in KINDS for word in kind)
    classes = word_classes(Ragged.from_rows([vocabulary.ids(line) for line in lines]), vocabulary.words(), 4)
    found = [set(classes[vocabulary.ids(kind)].tolist()) for kind in KINDS]
    assert sorted(map(tuple, found)) == [(3,), (4,), (5,), (6,)]
