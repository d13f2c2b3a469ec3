from itertools import product

import numpy as np
import pytest

from dragoman import DragomanError, Progress
from dragoman.formats import fields
from dragoman.kernels.ragged import Ragged
from dragoman.lm.arpa import read_arpa, write_arpa
from dragoman.lm.automaton import LanguageModel
from dragoman.lm.kneser_ney import estimate
from dragoman.text.vocabulary import SPECIAL_WORDS

# The 4-gram has neither its context nor its suffix, and they lack theirs.
PRUNED = """A comment
\\data\\
ngram 1=5
ngram 2=2
ngram 3=0
ngram 4=1

\\1-grams:
-99\t<s>\t-0.5
-1\t</s>
-0.7\ta\t-0.25
-0.8\tb\t-0.125
-0.9\tc

\\2-grams:
-0.3\t<s> a\t-0.1
-0.2\tc </s>

\\3-grams:

\\4-grams:
-0.05\t<s> a b c

\\end\\
"""


def listed(path):
    """Each n-gram's score and back-off weight."""
    rows = [line.split("\t") for line in path.read_text().split("\n") if "\t" in line]
    return {tuple(words.split()): (float(score), float(*backoff)) for score, words, *backoff in rows}


def backed_off(ngrams, words):
    if words in ngrams or len(words) == 1:
        return ngrams.get(words, [-100])[0]
    return ngrams.get(words[:-1], (0, 0))[1] + backed_off(ngrams, words[1:])


def copy(path, output, compiled):
    levels, words = read_arpa(path, Progress())
    write_arpa(output, LanguageModel.compile(levels) if compiled else levels, words, Progress())
    return listed(output)


@pytest.fixture
def pruned(tmp_path):
    (tmp_path / "pruned.arpa").write_text(PRUNED)
    return tmp_path / "pruned.arpa"


@pytest.mark.parametrize("compiled", [False, True])
def test_missing_contexts_and_suffixes_are_filled_in_without_changing_a_score(pruned, tmp_path, compiled):
    before, after = listed(pruned), copy(pruned, tmp_path / "copy.arpa", compiled)
    added = {" ".join(words): after[words][0] for words in after.keys() - before.keys()}
    assert added == pytest.approx(
        {"<unk>": -100, "a b": -1.05, "b c": -1.025, "<s> a b": -1.15, "a b c": -1.025}
    )
    for words in product(["<s>", "a", "c"], "abc", "abc", ["a", "b", "c", "</s>"]):
        assert backed_off(after, words) == pytest.approx(backed_off(before, words))


def test_levels_point_at_contexts_and_suffixes(pruned):
    levels, words = read_arpa(pruned, Progress(), [*SPECIAL_WORDS, "c", "absent"])
    assert words[3:] == ["c", "absent", "a", "b"]
    assert levels[0].scores / np.log(10) == pytest.approx([-100, 0, -1, -0.9, -np.inf, -0.7, -0.8])
    below = [(word,) for word in words]
    for level in levels[1:]:
        ngrams = [(*below[row], words[word]) for row, word in zip(level.contexts, level.words, strict=True)]
        assert [below[row] for row in level.suffixes] == [ngram[1:] for ngram in ngrams]
        below = ngrams
    assert below == [(" <s>", "a", "b", "c")]


@pytest.mark.parametrize("compiled", [False, True])
@pytest.mark.parametrize("name", ["test.arpa", "test_nounk.arpa"])
def test_public_samples_keep_their_ngrams(data, tmp_path, name, compiled):
    path = data / "formats" / "arpa" / name
    before, after = listed(path), copy(path, tmp_path / name, compiled)
    before["<s>",] = 0, before["<s>",][1]
    for words, values in before.items():
        assert after[words] == pytest.approx(values, abs=1e-5)
    assert after["look", "a"][0] == pytest.approx(-0.30103 - 1.285941)


@pytest.mark.parametrize("order", [1, 2, 4])
def test_an_estimated_model_is_written_alike_from_either_form(tmp_path, order):
    levels = estimate(Ragged.from_rows([[3, 4, 5], [3, 5], [4, 4, 3]]), 7, order, Progress())
    words = [*SPECIAL_WORDS, "a", "b", "c", "unused"]
    write_arpa(tmp_path / "levels.arpa", levels, words, Progress())
    write_arpa(tmp_path / "compiled.arpa", LanguageModel.compile(levels), words, Progress())
    ngrams = listed(tmp_path / "levels.arpa")
    assert ngrams == listed(tmp_path / "compiled.arpa")
    assert ("unused",) not in ngrams
    followers = ["a", "b", "c", "</s>", "<unk>"]
    assert sum(10 ** backed_off(ngrams, ("<s>", "a", word)) for word in followers) == pytest.approx(1)
    assert copy(tmp_path / "levels.arpa", tmp_path / "again.arpa", True).keys() == ngrams.keys()


def test_the_first_listing_of_an_ngram_counts(pruned, tmp_path):
    pruned.write_text(PRUNED.replace("2=2", "2=3").replace("-0.2\tc", "-2\t<s> a\n-inf\tc"))
    ngrams = copy(pruned, tmp_path / "copy.arpa", True)
    assert (*ngrams["<s>", "a"], ngrams["c", "</s>"][0]) == pytest.approx((-0.3, -0.1, -99))


@pytest.mark.parametrize("chunk", [16, 1 << 20])
@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("\\data\\", "data", r"line 24: there is no \\data"),
        ("ngram 1=5", "ngram one", "line 3: expected ngram 1=COUNT"),
        ("2=2", "2=3", "line 19: the header promises 3 2-grams, but 2"),
        ("-0.7\t", "0.7\t", "line 11: '0.7' is not a log-probability"),
        ("-0.25", "nan", "line 11: 'nan' is not a back-off weight"),
        ("c </s>", "c", "line 17: expected a score, 2 words"),
        ("c </s>", "d </s>", "line 17: the word 'd' is not among the 1-grams"),
        ("-1\t</s>", "-1\td", "line 15: .* lack <s> or </s>"),
        ("\\3-grams:", "\\5-grams:", r"line 19: expected \\3-grams:"),
        ("\\end\\\n", "", "line 23: the file ends before"),
        ("\\end\\\n", "\\end\\\nmore\n", "line 25: there is text after"),
        ("A comment", "mmap lm http", "is binary; give the ARPA file"),
    ],
)
def test_a_malformed_file_is_refused_by_line(pruned, monkeypatch, chunk, old, new, message):
    monkeypatch.setattr(fields, "CHUNK_BYTES", chunk)
    pruned.write_text(PRUNED.replace(old, new))
    with pytest.raises(DragomanError, match=message):
        read_arpa(pruned, Progress())


@pytest.mark.parametrize("word", ["<s>", "<unk>", "a\tb"])
def test_a_word_that_would_be_misread_is_not_written(pruned, tmp_path, word):
    levels, words = read_arpa(pruned, Progress())
    with pytest.raises(DragomanError, match="ARPA cannot hold the word"):
        write_arpa(tmp_path / "copy.arpa", levels, [*words[:-1], word], Progress())
