import random

import numpy as np
from reference.samples import example_lines

import dragoman
from dragoman.corpus.trust import corpus_trust
from dragoman.kernels.ragged import Ragged


def test_corpora_of_one_kind_are_all_trusted_and_a_stranger_is_not():
    generator = np.random.default_rng(0)
    words = generator.zipf(1.3, (4000, 10)) % 3000
    corpora = np.arange(4000) // 100
    words[corpora == 7] += 3000
    trust = corpus_trust(Ragged.from_rows(words), corpora, generator.zipf(1.3, 20_000) % 3000)
    assert set(corpora[trust < 1]) == {7}


def test_a_small_corpus_of_the_right_kind_is_trusted_beside_a_large_stranger():
    generator = np.random.default_rng(0)
    corpora = np.repeat(np.arange(5), [5000, 50, 200, 1000, 50_000])
    words = generator.zipf(1.3, (len(corpora), 10)) % 3000
    words[corpora == 4, 3:] += 3000
    trust = corpus_trust(Ragged.from_rows(words), corpora, generator.zipf(1.3, 20_000) % 3000)
    assert set(corpora[trust < 1]) == {4}
    assert trust.min() < 0.05


def test_a_name_that_is_left_as_it_is_on_purpose_is_learnt(train):
    texts = example_lines("en", "fr")
    assert train(en=texts["en"] + ["Passport"] * 80, fr=texts["fr"] + ["Passport"] * 80).info()["pairs"][0][
        "segments"
    ] > len(texts["en"])


def write(path, pairs):
    path.parent.mkdir()
    path.write_text("".join(f"{en} ||| {fr}\n" for en, fr in pairs), "utf-8")
    return path


def test_the_corpus_like_the_dev_set_decides_wording_and_style(tmp_path, notes):
    texts = example_lines("en", "fr")
    pairs = list(zip(texts["en"], texts["fr"], strict=True))
    ours = write(tmp_path / "ours" / "all.en-fr", pairs[150:])
    others = [
        (f"passport{kind} zone{n % 90}?", f"sauf-conduit{kind} aire{n % 90}?")
        for n in range(3000)
        for kind in ("", " x")
    ]
    theirs = write(tmp_path / "theirs" / "all.en-fr", others)
    dev = {tag: lines[:150] for tag, lines in texts.items()}
    model = dragoman.train([theirs, ours], tmp_path / "m", pairs="en-fr", dev=dev, progress=notes)
    alone = dragoman.train(ours, tmp_path / "alone", pairs="en-fr", dev=dev)
    assert notes.having("counts for less: theirs/all.en-fr")
    text = "Do you have a passport?"
    assert model.translate(text, engine="phrase") == alone.translate(text, engine="phrase")
    assert "aire7" in model.translate("zone7")


def test_planted_noise_is_left_out(train, notes):
    texts, generator = example_lines("en", "fr"), random.Random(0)
    pairs = list(zip(texts["en"], texts["fr"], strict=True))
    pairs += [(generator.choice(texts["en"]), generator.choice(texts["fr"])) for _ in range(100)]
    pairs += [(line, line) for line in generator.sample(texts["en"], 100)]
    generator.shuffle(pairs)
    model = train({"progress": notes}, en=[en for en, _ in pairs], fr=[fr for _, fr in pairs])
    assert notes.having("that seem misaligned")
    assert notes.having("that seem untranslated")
    assert len(texts["en"]) - 10 < model.info()["pairs"][0]["segments"] < len(texts["en"]) + 60
