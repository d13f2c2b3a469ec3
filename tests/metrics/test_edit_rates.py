from random import Random

import pytest
import sacrebleu

import dragoman
from dragoman.formats.files import read_lines


def levenshtein(one, other):
    costs = list(range(len(other) + 1))
    for i, word in enumerate(one, 1):
        above, costs = costs, [i]
        for j, wanted in enumerate(other):
            costs.append(min(costs[j] + 1, above[j + 1] + 1, above[j] + (word != wanted)))
    return costs[-1]


def drawn(random, count, vocabulary):
    return [f"w{random.randrange(vocabulary)}" for _ in range(count)]


def shifted(random, words, shifts):
    words = list(words)
    for _ in range(shifts):
        start = random.randrange(len(words))
        phrase = words[start : start + random.randint(1, 13)]
        del words[start : start + len(phrase)]
        target = max(start + random.randint(-60, 60), 0)
        words[target:target] = phrase
    return words


def rates(pairs, metric):
    hypotheses, references = ([" ".join(words) for words in side] for side in zip(*pairs, strict=True))
    return dragoman.compare({"": hypotheses}, references, metric).sentence_scores()[""][metric]


def check_ter(pairs):
    expected = [sacrebleu.sentence_ter(" ".join(one), [" ".join(other)]).score for one, other in pairs]
    assert rates(pairs, "ter") == pytest.approx(expected)


@pytest.mark.parametrize(
    ("words", "reference_words", "vocabulary", "count"),
    [
        pytest.param(8, 8, 3, 300, id="ties"),
        pytest.param(40, 40, 3, 4, id="limit of trials"),
        pytest.param(12, 90, 20, 20, id="edge of the band"),
        pytest.param(90, 12, 20, 10, id="flat band"),
        pytest.param(2, 150, 40, 30, id="widened band"),
    ],
)
def test_ter_of_random_lines_is_sacrebleu_s(words, reference_words, vocabulary, count):
    random = Random(0)
    check_ter(
        [(drawn(random, words, vocabulary), drawn(random, reference_words, vocabulary)) for _ in range(count)]
    )


def test_ter_of_long_and_far_shifts_is_sacrebleu_s():
    random = Random(0)
    references = [drawn(random, 90, 200) for _ in range(4)]
    check_ter([(shifted(random, words, 2)[random.randrange(30) :], words) for words in references])


def test_ter_shifts_a_word_only_as_far_as_sacrebleu_does():
    reference = [f"w{number}" for number in range(55)]
    pairs = [([*reference[1:far], reference[0], *reference[far:]], reference) for far in range(49, 54)]
    check_ter(pairs + [pair[::-1] for pair in pairs])


@pytest.mark.parametrize("length", [60, 100, 101, 131])
def test_ter_finds_a_word_only_within_sacrebleu_s_band(length):
    reference = [f"w{number}" for number in range(length)]
    check_ter([(words, reference) for word in reference for words in ([word, "x"], ["x", word])])


def test_ter_of_a_real_system_is_sacrebleu_s(data):
    folder = data / "syscomb" / "wmt22-en-de"
    hypotheses = read_lines(min((folder / "systems").iterdir()))[:200]
    references = [read_lines(path)[:200] for path in sorted(folder.glob("ref*"))]
    expected = sacrebleu.corpus_ter(hypotheses, references).score
    assert dragoman.score(hypotheses, references, ["ter"]) == pytest.approx({"ter": expected})


def test_wer_is_the_edit_distance_across_blocks():
    random, lengths = Random(0), [1, 5, 63, 64, 65, 128, 200]
    pairs = [(drawn(random, a, 4), drawn(random, b, 4)) for a in [0, *lengths] for b in lengths]
    assert rates(pairs, "wer") == pytest.approx([100 * levenshtein(a, b) / len(b) for a, b in pairs])


def test_a_whole_book_on_one_line_is_scored():
    reference = [f"w{number}" for number in range(100_000)]
    hypothesis = reference[2:5] + reference[:2] + reference[5:-1]
    assert rates([(hypothesis, reference)], "ter") == [0.002]
    assert rates([(hypothesis, reference)], "wer") == [0.005]
