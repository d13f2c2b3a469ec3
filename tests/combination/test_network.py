import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import dragoman
from dragoman.combination.ballots import Hypothesis, Poll
from dragoman.combination.method import Setting, weigh
from dragoman.combination.network import NOTHING, Networks, Pairing
from dragoman.combination.voting import Vote
from dragoman.formats.files import read_lines
from dragoman.kernels.ragged import Ragged
from dragoman.text.segments import Tokeniser

DRINKS = {
    "would your like coffee or tea": 0.25,
    "have you tea or Coffee": 0.35,
    "would like your coffee or": 0.10,
    "I have some coffee tea would you like": 0.30,
}


def vote(texts, weights=None):
    setting = Setting(weights or [1] * len(texts), Tokeniser("en"))
    return Vote([Poll([[Hypothesis(text)] for text in texts])], setting)


def one(*texts, **options):
    return dragoman.combine([[text] for text in texts], **options)[0]


def test_the_published_alignment_gives_the_published_consensus():
    """Leusch et al. 2010, with the first as the primary. Odd places are its words, and even ones its gaps."""
    voted = vote(list(DRINKS), list(DRINKS.values()))
    places = [[1, 3, 5, 7, 9, 11], [1, 3, 11, 9, 7], [1, 5, 3, 7, 9], [0, 6, 6, 7, 11, 1, 3, 5]]
    pairing = Pairing(np.array([0]), Ragged.from_rows([range(4)], np.int64))
    networks = Networks.of(voted.words, pairing, Ragged.from_rows(places))
    rows = [
        ["$" if word == NOTHING else voted.words.keys[voted.words.key_ids[word]] for word in row]
        for row in networks.cells[:-1].T
    ]
    assert list(map(" ".join, rows)) == [
        "$ would your like $ $ coffee or tea",
        "$ have you $ $ $ coffee or tea",
        "$ would your like $ $ coffee or $",
        "i would you like have some coffee $ tea",
    ]
    voted.networks, voted._owners, voted._coherence = networks, np.array([0]), None
    weights = dict.fromkeys(Vote.default_weights(voted.setting), 0) | {"votes": 1}
    vector = np.array(list(weights.values()))
    (best,) = networks.words(voted.listed(vector).best(vector, 1).labels).lists()
    assert (
        " ".join(voted.words.keys[key] for key in voted.words.key_ids[best]) == "would you like coffee or tea"
    )


def test_the_published_example_comes_out_end_to_end():
    assert one(*DRINKS, weights=list(DRINKS.values())) == "would you like coffee or tea"


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (
            ["The cat sat on a mat.", "The dog sat on the mat.", "The cat sits on the mat."],
            "The cat sat on the mat.",
        ),
        (
            ["Please sign form today.", "Please the form today.", "Please sign the form form today ."],
            "Please sign the form today.",
        ),
        (
            [
                "Send %2$d files for {owner} now",
                "Send %2$d file to {owner} now",
                "Mail %2$d files to {owner} now",
            ],
            "Send %2$d files to {owner} now",
        ),
        (["我们明天去上海。", "我们今天去北京。", "他们明天去北京。"], "我们明天去北京。"),
    ],
)
def test_each_makes_a_mistake_and_the_vote_makes_none(texts, expected):
    assert one(*texts) == expected


def test_a_reordered_translation_votes_in_the_primary_s_slots():
    texts = ["On Monday the mayor opened the bridge", "The mayor opened a bridge on Monday"]
    (verdict,) = dragoman.Combiner.untuned(2, weights=[2, 1]).verdicts([[text] for text in texts])
    rows = [" ".join(words).lower() for words in zip(*(slot.words for slot in verdict.slots), strict=True)]
    assert rows == ["on monday the mayor opened the bridge", "on monday the mayor opened a bridge"]
    assert verdict.slots[5].votes == pytest.approx({"the": 2 / 3, "a": 1 / 3}, abs=1e-3)


@pytest.mark.parametrize("words", [-20, 0, 20])
def test_two_builds_of_a_sentence_are_not_mixed_whatever_the_weights(words):
    texts = ["Ja, es gab eine große Wende.", "Ja, es hat eine große Wende gegeben."]
    assert one(*texts, features={"words": words}) in texts


def test_quotation_marks_come_in_pairs_of_one_kind():
    texts = [
        "Er sagte „wir gehen heim“ zu uns.",
        'Er rief "wir gehen fort" zu uns.',
        "Er sagte « wir gehen fort » zu ihr.",
    ]
    assert one(*texts, weights=[1, 1, 1.1]) == "Er sagte « wir gehen fort » zu uns."


sentences = st.lists(
    st.sampled_from(["a", "b", "Cc", "cc", "dog", "dogs", ",", ".", '"', "(", ")", "7", "%s"]),
    min_size=1,
    max_size=9,
)


@given(st.lists(sentences.map(" ".join), min_size=1, max_size=5))
def test_networks_hold_each_translation_and_paths_invent_nothing(texts):
    voted = vote(texts)
    cells, _, offsets, (primaries, _) = voted.networks
    rows = voted.words.texts.lists()
    for network, primary in enumerate(primaries):
        columns = [
            [word for word in column if word != NOTHING]
            for column in cells[offsets[network] : offsets[network + 1] - 1].T.tolist()
        ]
        assert list(map(sorted, columns)) == list(map(sorted, rows))
        assert columns[primary] == rows[primary]
    vector = np.array(list(Vote.default_weights(voted.setting).values()))
    neighbours = {pair for row in rows for pair in zip([0, *row], [*row, 0], strict=True)}
    for row in voted.networks.words(voted.listed(vector).labels).lists():
        assert set(zip([0, *row], [*row, 0], strict=True)) <= neighbours


def test_the_search_ranks_paths_as_their_features_do():
    generator = random.Random(1)
    base = ["we", "will", "send", "you", "the", "new", "form", "by", "post", "next", "week"]
    texts = [" ".join(word + "s" * (generator.random() < 0.25) for word in base) for _ in range(6)]
    voted = vote(texts)
    weights = Vote.default_weights(voted.setting)
    vector = np.array(
        [0 if name == "BLEU" else weight + generator.gauss(0, 0.3) for name, weight in weights.items()]
    )
    scores = weigh(voted.listed(vector).features, vector)[: -len(set(texts))]
    assert len(scores) > 3
    assert scores == pytest.approx(sorted(scores, reverse=True), abs=1e-3)


@pytest.mark.parametrize("language", ["de", "zh", "fr"])
def test_what_all_agree_on_comes_out_untouched(data, language):
    lines = read_lines(data / "ntrex" / f"test.{language}")
    lines += ["Danke, dass Sie sagen, dass sie krank ist.", 'x="a" und „hallo“ \t', "\u200b?"]
    assert dragoman.combine([lines] * 3, target=language) == lines


def test_a_word_that_has_moved_far_is_not_lost():
    texts = [
        "Der Fehler kann die schlimmste Lücke sein, die es gibt.",
        "Der Fehler ist wohl die schlimmste Lücke, die es gibt.",
        "Der Fehler kann die schlimmste Lücke, die es gibt, sein.",
    ]
    assert one(*texts) in texts


def test_a_word_s_kind_does_not_depend_on_the_batch():
    systems = [["See WWW.A.COM now", "www.a.com"], ["See it now", "www.a.com"], ["Go WWW.A.COM", "www.a.com"]]
    votes = [
        vote([lines[0] for lines in systems]),
        Vote(
            [Poll([[Hypothesis(t)] for t in row]) for row in zip(*systems, strict=True)],
            vote(["a"] * 3).setting,
        ),
    ]
    alone, together = (voted.words.kinds[: voted.words.starts[1]].tolist() for voted in votes)
    assert alone == together
