import json
import math
import random

import pytest
from reference.kneser_ney import BEGIN, END, NaiveKneserNey

import dragoman
from dragoman import DragomanError
from dragoman.formats import arrays, fields

LINES = ["a b c", "a b d", "", "b c a b", "e"]


def random_lines(seed, words="abcdefgh", count=200):
    chance = random.Random(seed)
    weights = [1 / rank for rank in range(1, len(words) + 1)]
    return [" ".join(chance.choices(words, weights, k=chance.randrange(9))) for _ in range(count)]


def probability(lm, history, word):
    return 10 ** lm.word_scores(f"<s> {history} {word}", markers=False)[-1].log10


def test_words_sentences_and_the_corpus_get_the_definition_s_scores():
    train, test = random_lines(0), random_lines(1, "abcdefghz", 70)
    lm = dragoman.train_lm(train, 3)
    naive = NaiveKneserNey([list(map(ord, line.split())) for line in train], 3)
    expected = []
    for line in test:
        words = [BEGIN, *map(ord, line.split()), END]
        scores = [math.log10(naive.probability(words[:at], words[at])) for at in range(1, len(words))]
        assert [word.log10 for word in lm.word_scores(line)] == pytest.approx(scores, abs=1e-5)
        expected.append((pytest.approx(sum(scores), abs=1e-4), len(scores), line.count("z")))
        assert lm.score(line) == expected[-1][0]
    assert lm.sentence_scores(test) == expected
    summary, (scores, tokens, unknown) = lm.summary(test), zip(*lm.sentence_scores(test), strict=True)
    assert summary[:3] == (70, sum(tokens), sum(unknown))
    assert summary.known_perplexity < summary.perplexity == pytest.approx(10 ** (-sum(scores) / sum(tokens)))


def test_matched_lengths_and_unknown_words():
    lm = dragoman.train_lm(LINES, 3)
    found = [(word.word, word.length, word.unknown) for word in lm.word_scores("a b c z b")]
    lengths = zip(["a", "b", "c", "z", "b", "</s>"], [2, 3, 3, 1, 1, 2], strict=True)
    assert found == [(word, length, word == "z") for word, length in lengths]
    assert (lm.order, "a" in lm, "z" in lm) == (3, True, False)


def test_without_markers_the_text_may_hold_its_own():
    lm = dragoman.train_lm(LINES, 3)
    assert lm.score("<s> a b </s>", markers=False) == pytest.approx(lm.score("a b"))
    assert [line.tokens for line in lm.sentence_scores(["", "a b", ""], markers=False)] == [0, 2, 0]
    assert lm.word_scores("<s>")[0].unknown


@pytest.mark.parametrize("name", ["lm", "lm.arpa", "lm.arpa.gz", "lm.arpa.xz"])
@pytest.mark.parametrize("options", [{"order": 1}, {"order": 12}, {"prune": [1, 2], "vocabulary_size": 5}])
def test_a_saved_model_scores_alike(tmp_path, name, options):
    lm, test = dragoman.train_lm(random_lines(0), **options), random_lines(1, "abcdefghz", 20)
    lm.save(tmp_path / name)
    assert dragoman.load_lm(tmp_path / name).summary(test) == pytest.approx(lm.summary(test))


def test_a_public_sample_gives_its_known_scores(data):
    words = dragoman.load_lm(data / "formats/arpa/test.arpa").word_scores("looking on a little the")
    assert [word.length for word in words[:5]] == [2, 3, 4, 5, 1]
    expected = [-0.484652, -0.348837, -0.0155266, -0.00306122, -4.04005]
    assert [word.log10 for word in words[:5]] == pytest.approx(expected, abs=1e-5)


def test_the_vocabulary_is_limited_by_list_and_by_frequency():
    def known(**options):
        lm = dragoman.train_lm(LINES, **options)
        return "".join(word for word in "abcde" if word in lm)

    assert known(vocabulary=["e a", "c z"]) == "ace"
    assert known(vocabulary_size=2) == "ab"
    assert known(vocabulary=["e a", "c z"], vocabulary_size=2) == "ac"


def test_symbols_in_the_text_are_kept_or_settled_with_a_note(notes):
    def trained(text, symbols):
        return dragoman.train_lm([text, "b"], 2, symbols=symbols, progress=notes)

    text = "<s> a <unk> b </s>"
    assert not any(word.unknown for word in trained(text, "keep").word_scores(text))
    assert trained(text, "skip").score("a b") == trained("a b", "keep").score("a b")
    assert [word[2:] for word in trained(text, "unk").word_scores("a z b")[1:3]] == [(2, True), (2, False)]
    assert len(notes.having("holds 3 of <s>")) == 3


@pytest.mark.parametrize("as_json", [False, True])
def test_reports_do_not_depend_on_threads(tmp_path, monkeypatch, as_json):
    monkeypatch.setattr(fields, "CHUNK_BYTES", 50)
    (tmp_path / "text").write_text("\n".join(random_lines(1)))
    lm = dragoman.train_lm(random_lines(0))
    one, many = (b"".join(lm.report(tmp_path / "text", as_json=as_json, threads=n)) for n in (1, 16))
    assert one == many


def test_no_text_has_no_perplexity():
    (report,) = dragoman.train_lm(LINES).report([], as_json=True)
    assert json.loads(report)["perplexity"] is None


@pytest.mark.parametrize(
    ("saved", "message"), [({"language_model_version": 0}, "has format 0"), ([1], "not a language model")]
)
def test_other_binary_files_are_refused(tmp_path, saved, message):
    arrays.save(tmp_path / "lm", saved)
    with pytest.raises(DragomanError, match=message):
        dragoman.load_lm(tmp_path / "lm")


def test_a_line_may_end_with_a_break_but_not_hold_one():
    lm = dragoman.train_lm(LINES)
    assert lm.score("a b\n") == lm.score("a b")
    with pytest.raises(DragomanError, match="line 2: it holds a line break"):
        lm.summary(["a", "a\nb"])


@pytest.fixture(scope="module")
def models():
    return [
        dragoman.train_lm(random_lines(0, "abcdef"), 4, prune=[0, 1]),
        dragoman.train_lm(random_lines(1, "ghfedc"), 2),
        dragoman.train_lm(LINES, 3),
    ]


def test_a_mixture_sums_to_one(models, tmp_path):
    dragoman.interpolate_lms(models, [5, 3, 2]).save(tmp_path / "mix.arpa")
    mixture = dragoman.load_lm(tmp_path / "mix.arpa")
    for history in random_lines(2, "abgcdefhz", 40):
        total = sum(probability(mixture, history, word) for word in [*"abcdefghz", "</s>"])
        assert total == pytest.approx(1, abs=1e-5)


def test_a_mixture_s_listed_ngrams_have_the_weighted_mean(models):
    mixture = dragoman.interpolate_lms(models, [5, 3, 2])
    for history, word in [("", "a"), ("", "g"), ("a b", "c"), ("a a", "a"), ("z g", "h")]:
        shares = [probability(lm, history, word) * (word in lm) for lm in models]
        expected = 0.5 * shares[0] + 0.3 * shares[1] + 0.2 * shares[2]
        assert probability(mixture, history, word) == pytest.approx(expected, rel=1e-5)


def test_a_model_mixed_with_itself_or_with_nothing_is_unchanged(models):
    test = random_lines(3, "abcdefg", 30)
    for mixture in ([models[0]] * 2, None), (models, [1, 0, 0]):
        assert dragoman.interpolate_lms(*mixture).summary(test) == pytest.approx(models[0].summary(test))


def test_fitted_weights_follow_the_dev_text():
    models = [dragoman.train_lm([word], 1) for word in "ab"]
    assert dragoman.fit_lm_weights(models, ["a", "a z", "a b"]) == pytest.approx([0.75, 0.25])
