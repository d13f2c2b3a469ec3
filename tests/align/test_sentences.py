import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from reference.translations import OURS, THEIRS, documents, is_partition, sentence_pairs, shapes

import dragoman
from dragoman.align.sentences.aligner import Bitext, Translation, align, align_many
from dragoman.align.sentences.corridor import corridor_of
from dragoman.align.sentences.hints import hints_of
from dragoman.align.sentences.learning import first_dictionary
from dragoman.align.sentences.sides import side_of
from dragoman.kernels.workers import Workers
from dragoman.metrics.beads import score_beads, score_documents


def test_merges_are_found_with_no_shared_spelling():
    source, target, gold = documents(400, 1)
    assert score_beads(align(source, target), gold)["f"] > 98


@pytest.mark.parametrize("passage", [range(300), range(150, 450), range(300, 600)])
def test_a_long_untranslated_passage_is_left_out(passage):
    source, target, gold = documents(600, 2, passage)
    assert score_beads(align(source, target), gold)["f"] > 97
    mirrored = [bead._replace(source=bead.target, target=bead.source) for bead in gold]
    assert score_beads(align(target, source), mirrored)["f"] > 97


def test_pitfall_15_lopsided_input_is_aligned_with_a_warning(notes):
    source = [f"Room {number} is on the left." for number in range(101, 113)]
    target = ["La salle 104 est à gauche.", "La salle 109 est à gauche."]
    beads = dragoman.align_sentences(source, target, progress=notes).beads
    assert shapes(beads) == [((at,), {3: (0,), 8: (1,)}.get(at, ())) for at in range(12)]
    assert notes.having("has 12 sentence(s) but the target has 2")


def test_pitfall_16_a_heading_is_lone_and_a_crossed_pair_is_found():
    beads = align(
        ["Fees", "Pay 40 euros.", "Office 12 is shut."], ["Le bureau 12 est fermé.", "Payez 40 euros."]
    )
    assert shapes(beads) == [((0,), ()), ((1,), (1,)), ((2,), (0,))]
    assert all(0 < bead.confidence <= 1 for bead in beads)


def test_a_moved_passage_is_followed():
    source, target = map(list, zip(*sentence_pairs(500, 3), strict=True))
    order = [*range(100), *range(130, 400), *range(100, 130), *range(400, 500)]
    beads = align(source, [target[at] for at in order])
    assert is_partition(beads, source, target)
    assert sum(((at,), (order.index(at),)) in shapes(beads) for at in range(100, 130)) >= 28


def test_unrelated_texts_get_few_sure_beads_and_a_warning(notes):
    alignment = dragoman.align_sentences(documents(60, 4)[0], documents(60, 5)[1], progress=notes)
    counts = alignment.counts()
    assert counts["pairs"] - counts["doubtful"] < 6
    assert notes.having("few sentences match")


_SENTENCES = st.lists(
    st.text(max_size=20) | st.sampled_from(["Yes.", "12", "门。", "ありがとう", "\ud800"]), max_size=7
)


@settings(max_examples=25)
@given(st.lists(st.tuples(_SENTENCES, _SENTENCES), max_size=3))
def test_any_text_is_partitioned(pairs):
    with np.errstate(divide="raise", invalid="raise"):
        results = align_many([Bitext(*pair) for pair in pairs])
    for beads, pair in zip(results, pairs, strict=True):
        assert is_partition(beads, *pair)
        assert all(0 <= bead.confidence <= 1 for bead in beads)


def _short_documents():
    return [documents(8, seed, {random.Random(seed).randrange(8)}) for seed in range(60)]


def _score(results, texts):
    return score_documents([(beads, gold) for beads, (*_, gold) in zip(results, texts, strict=True)])["f"]


def test_short_documents_share_one_dictionary():
    texts = _short_documents()
    together = _score(align_many([Bitext(source, target) for source, target, _ in texts]), texts)
    alone = _score([align(source, target) for source, target, _ in texts], texts)
    assert together > max(alone + 3, 97)


def test_known_translations_help_a_short_document():
    texts, known = _short_documents()[:20], list(map(Translation, OURS, THEIRS))
    with_them, without = (
        _score([align(a, b, known=some) for a, b, _ in texts], texts) for some in (known, [])
    )
    assert with_them > max(without + 3, 97)


def test_paragraphs_decide_what_lengths_cannot():
    source, target = (
        ["Aaaa aaaa aaaa aaaa.", "Bb bb.", "Cccc cccc cccc cccc."],
        ["Лллл лллл лллл лллл лл."] * 2,
    )
    first, last = (align_many([Bitext(source, target, (own, [0, 1]))])[0] for own in ([0, 0, 1], [0, 1, 1]))
    assert shapes(first) == [((0, 1), (0,)), ((2,), (1,))]
    assert shapes(last) == [((0,), (0,)), ((1, 2), (1,))]


def test_any_number_of_threads_gives_the_same_beads():
    source, target, _ = documents(1500, 6, range(40, 60))
    source, target = ([" ".join([sentence] * 3) for sentence in side] for side in (source, target))
    assert align(source, target, workers=Workers(1)) == align(source, target, workers=Workers(3))


def test_a_text_that_repeats_itself_still_has_anchors():
    source = [f"{text} {number}" for number, (text, _) in enumerate(sentence_pairs(300, 7))]
    target = [f"{text} {number}" for number, (_, text) in enumerate(sentence_pairs(300, 7))]
    beads = align(source * 14 + source[:1] * 2000, target * 14)
    assert sum(bead.source == bead.target for bead in beads) > 0.99 * 300 * 14


def test_the_search_grows_linearly_even_with_no_anchor():
    (source, ours), (target, theirs) = (
        side_of([[text] * 100_000], [[0] * 100_000]) for text in ("Yes.", "Oui.")
    )
    corridor = corridor_of(
        (source, target), first_dictionary((source, target), hints_of(ours, theirs, [])), None
    )
    assert (corridor.highs - corridor.lows).sum() < 100 * 100_000


def test_the_yearbook_article_is_aligned_and_its_sure_beads_are_right(data):
    stem = data / "sent-align" / "textberg-de-fr" / "dev"
    beads = dragoman.align_sentences(stem.with_suffix(".de"), stem.with_suffix(".fr"), lines=True).beads
    assert score_beads(beads, stem.with_suffix(".gold"))["f"] > 92
    sure, doubtful = ([bead for bead in beads if (bead.confidence > 0.9) == side] for side in (True, False))
    assert score_beads(sure, stem.with_suffix(".gold"))["precision"] > 95
    assert score_beads(doubtful, stem.with_suffix(".gold"))["precision"] < 85
