import random

import numpy as np
import pytest
import sacrebleu

import dragoman
from dragoman import Combiner
from dragoman.combination.recipe import Recipe
from dragoman.formats.files import read_lines
from dragoman.metrics import chrf
from dragoman.metrics.pairwise import Grouped, Pairs

METHODS = ["network", "mbr", "select"]


def wmt(data, pair):
    """The systems by name and the references, for the even documents and for the odd."""
    folder = data / "syscomb" / f"wmt22-{pair}"
    documents = [line.split("\t")[1] for line in read_lines(folder / "docs.tsv")]
    odd = np.array(list(map(list(dict.fromkeys(documents)).index, documents))) % 2 == 1
    files = {path.stem: np.array(read_lines(path), object) for path in sorted((folder / "systems").iterdir())}
    references = np.array(read_lines(folder / f"refA.{pair[3:]}"), object)
    return [
        ({name: list(lines[half]) for name, lines in files.items()}, list(references[half]))
        for half in (~odd, odd)
    ]


@pytest.fixture(scope="module")
def german(data):
    dev, test = wmt(data, "de-en")
    return Combiner.tuned(*dev, target="en"), *test


def spoilt(lines, rate, seed, join=" "):
    generator, split = random.Random(seed), (str.split if join else list)
    return [join.join(word for word in split(line) if generator.random() > rate) for line in lines]


def test_the_consensus_beats_the_best_system_and_minimum_risk(german):
    combiner, systems, references = german
    ours = dragoman.score(combiner.combine(systems), references)
    assert ours["bleu"] > dragoman.score(systems["Online-G"], references)["bleu"] + 1.5
    theirs = dragoman.score(dragoman.combine(systems, method="mbr"), references)
    assert ours["bleu"] > theirs["bleu"] and ours["chrf"] > theirs["chrf"]


def test_a_far_leader_is_not_outvoted(data):
    dev, (systems, references) = wmt(data, "fr-de")
    combined = Combiner.tuned(*dev, target="de").combine(systems)
    assert (
        dragoman.score(combined, references)["bleu"]
        > dragoman.score(systems["Online-W"], references)["bleu"] - 0.2
    )


def test_a_result_does_not_depend_on_its_batch_its_threads_or_a_saved_file(german, tmp_path):
    combiner, systems, _ = german
    together = combiner.combine(systems, threads=2)
    alone = [combiner.combine([[lines[row]] for lines in systems.values()])[0] for row in range(0, 1000, 7)]
    assert alone == together[:1000:7]
    combiner.save(tmp_path / "weights.json")
    assert (
        Combiner.load(tmp_path / "weights.json").combine(dict(reversed(systems.items())), threads=1)
        == together
    )


def test_the_references_typography_is_learnt(german):
    assert german[0].combine([["He said \"it's {a'b}\"."]] * 9) == ["He said “it’s {a'b}”."]


def test_the_best_system_is_kept_when_nothing_beats_it(data):
    references = read_lines(data / "ntrex" / "test.en")[:200]
    systems = [spoilt(references, 0.3, 1), references, spoilt(references, 0.3, 2)]
    combiner = Combiner.tuned(systems, references)
    assert combiner.recipe.method == "single"
    assert combiner.combine([["a b", "c d"], ["e", ""], ["a b", "c d"]]) == ["e", "c d"]


@pytest.mark.parametrize("target", ["ja", None])
def test_japanese_is_tuned_and_scored_by_characters(data, target):
    lines = read_lines(data / "ntrex" / "test.ja")
    dev, test = (
        [spoilt(half, 0.03, seed, "") for seed in range(5)] for half in (lines[:200], lines[200:400])
    )
    combiner = Combiner.tuned(dev, lines[:200], target=target)
    best = max(dragoman.score(system, lines[:200], target="ja")["bleu"] for system in dev)
    assert combiner.recipe.dev_scores["single"] == pytest.approx(best, abs=0.01)
    assert dragoman.score(combiner.combine(test), lines[200:400], target="ja")["bleu"] > best + 4


def test_pairwise_chrf_is_sacrebleu_s(german):
    rows = [["a", "ab", "aaaa aaaa"], *list(zip(*german[1].values(), strict=True))[:20]]
    texts = Grouped(
        chrf.characters_of([text for row in rows for text in row]), np.cumsum([0, *map(len, rows)])
    )
    expected = [sacrebleu.sentence_chrf(one, [other]).score for row in rows for one in row for other in row]
    assert Pairs.of(texts, texts, chrf.ORDER).chrf() == pytest.approx(expected)


@pytest.mark.parametrize("method", METHODS)
def test_output_that_drops_or_repeats_is_flagged_and_does_not_win(method):
    systems = [["Sind es 5?"], ["Halt! Sind es 5 5 5?"], ["Halt! Sind es 5?"]]
    combiner = Combiner.untuned(3, method=method, weights=[5, 5, 1])
    (verdict,) = combiner.verdicts(systems, source=["Stop! Is it 5?"])
    assert verdict.text == "Halt! Sind es 5?"
    assert [voice.flaws for voice in verdict.voices] == [
        ["too short"],
        ["repeats itself", "numbers differ from the source's"],
        [],
    ]
    assert dragoman.combine(systems, method=method) == ["Halt! Sind es 5?"]


@pytest.mark.parametrize("method", [*METHODS, "single"])
def test_the_empty_candidate_never_wins(method):
    systems = [["", " "], ["open it", ""], ["open it now", ""]]
    first, second = dragoman.combine(systems, method=method, weights=[9, 1, 1])
    assert first.startswith("open it") and second == ""


def test_a_translation_that_lost_a_placeholder_abstains():
    systems = [["Sende Dateien an sie"], ["Sende Dateien an sie"], ["Sende %d Dateien an {owner}"]]
    assert dragoman.combine(systems, source=["Send %d files to {owner}"]) == systems[2]


def test_selection_reads_lists_and_scores():
    lists = [
        [[("the red car", -1.0), ("the red automobile", -2.0)]],
        [[("a blue automobile", -3.0), ("the red automobile", -4.0)]],
    ]
    assert dragoman.combine(lists, method="select") == ["the red automobile"]
    assert dragoman.combine(lists, method="select", features={"score": 1000}) == ["the red car"]


def test_a_line_too_long_to_align_is_chosen_whole(notes):
    long = " ".join(f"word{number}" for number in range(5000))
    assert dragoman.combine([[long, "a"], [long[:-9], "a"], [long, "b"]], progress=notes) == [long, "a"]
    assert notes.having("chosen whole")


@pytest.mark.parametrize(
    ("systems", "options", "message"),
    [
        ([["a", "b"], ["c"]], {}, "system 1 has 2 lines but system 2 has 1"),
        ([["a"], ["c"]], {"source": ["x", "y"]}, "has 1 lines but the source has 2"),
        (["a b", "c d"], {}, "list of lines"),
        ([["a"], [None]], {}, "list of lines"),
        ([["a"], ["b"]], {"weights": [1]}, "2 systems but 1 weights"),
        ([["a"], ["b"]], {"weights": [1, -1]}, "0 or more"),
        ([["a"], ["b"]], {"features": {"colour": 1}}, "no feature"),
        ([["a"], ["b"]], {"method": "rover"}, "no method"),
    ],
)
def test_mistakes_are_named(systems, options, message):
    with pytest.raises(dragoman.DragomanError, match=message):
        dragoman.combine(systems, **options)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    ("source", "wrong", "right"),
    [
        ("Schreib an bob@a.org jetzt", "Write to us now", "Write to bob@a.org now"),
        ("Siehe https://a.org/Info", "See https://a.org/info", "See https://a.org/Info"),
        ("Es kostet 15 Euro.", "It costs 50 euros.", "It costs 15 euros."),
        ("Der Hund schläft.", "Der Hund schläft.", "The dog sleeps."),
        ("Der Hund schläft.", "THE DOG IS SLEEPING.", "The dog sleeps."),
        ("Der Hund schläft.", 'The dog sleeps."', "The dog sleeps."),
    ],
)
def test_a_flaw_loses_a_tie(method, source, wrong, right):
    assert dragoman.combine([[wrong], [right]], source=[source], method=method) == [right]


@pytest.mark.parametrize("method", METHODS)
def test_runners_up_that_are_far_behind_do_not_outvote_the_first(method):
    listed = [("the cat sat on the mat", -1), ("the dog sat on the mat", -90), ("the dog sat on a mat", -95)]
    assert dragoman.combine([[listed]] * 2, method=method) == ["the cat sat on the mat"]


def test_lists_are_cut_to_fit_whoever_votes():
    lists = [[[(f"{word} number {rank}", 0) for rank in range(64)]] for word in ("a", "b")]
    (verdict,) = Combiner.untuned(3, weights=[1, 0, 0]).verdicts([[""], *lists])
    assert len(verdict.slots[-1].votes) == 32


def test_a_learnt_name_does_not_override_a_clear_vote(german):
    assert german[0].recipe.evidence.names["dslr"] == "dslm"
    assert german[0].combine([["A DSLR camera."]] * 8 + [["A DSLM camera."]]) == ["A DSLR camera."]


def test_code_keeps_its_quotation_marks(german):
    assert german[0].combine([['Call print("it") now.']] * 9) == ['Call print("it") now.']


def test_invisible_lines_are_blank():
    assert dragoman.combine([["\u200b"]] * 2) == [""]


def test_a_system_that_is_out_of_step_is_refused(german):
    lines = german[1]["Online-A"]
    with pytest.raises(dragoman.DragomanError, match="out of step from about line 301"):
        dragoman.combine([lines, [*lines[:300], *lines[301:], ""]])


def test_weights_carry_over_to_other_systems():
    recipe = Recipe("network", ["a", "b", "c"], [1, 0.5, 0.2], {"votes": 2, "votes of 1": 3, "votes of 3": 4})
    assert recipe.among(["c", "new"])[1:4] == (["c", "new"], [0.2, 0.5], {"votes": 2, "votes of 1": 4})
