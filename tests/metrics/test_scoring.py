import pytest
import sacrebleu
from hypothesis import given
from hypothesis import strategies as st

import dragoman
from dragoman.formats.files import read_lines


def oracle(hypotheses, references, tokeniser="13a"):
    bleu = sacrebleu.corpus_bleu(hypotheses, references, tokenize=tokeniser).score
    return pytest.approx(
        {"bleu": bleu, "chrf": sacrebleu.corpus_chrf(hypotheses, references).score}, abs=1e-6
    )


lines = st.lists(st.sampled_from(["a", "b", "cd", "e.", ",", "é"]), max_size=9).map(" ".join)


@given(st.lists(st.tuples(lines, lines, lines), min_size=1, max_size=5), st.integers(1, 2))
def test_scores_are_sacrebleu_s(rows, count):
    hypotheses, *references = map(list, zip(*rows, strict=True))
    assert dragoman.score(hypotheses, references[:count]) == oracle(hypotheses, references[:count])


@pytest.mark.parametrize(("pair", "tokeniser"), [("de-en", "13a"), ("en-zh", "zh")])
def test_real_systems_score_as_in_sacrebleu(data, pair, tokeniser):
    folder = data / "syscomb" / f"wmt22-{pair}"
    hypotheses = read_lines(min((folder / "systems").iterdir()))[:500]
    references = [read_lines(path)[:500] for path in sorted(folder.glob("ref*"))]
    assert dragoman.score(hypotheses, references, target=pair[3:]) == oracle(
        hypotheses, references, tokeniser
    )


def test_transposed_references_are_refused():
    with pytest.raises(dragoman.DragomanError, match="2 hypotheses but 1 references"):
        dragoman.score(["we left at noon today", "x"], [["we left at noon today"], ["it rained"]])
