import json
import shutil
import subprocess

import numpy as np
import pytest
from reference.samples import example_lines

import dragoman
from dragoman.combination.ballots import Hypothesis
from dragoman.engines.base import Request
from dragoman.engines.outside.engine import OutsideEngine
from dragoman.engines.outside.pieces import Conventions
from dragoman.engines.outside.service import HOLE, Service

WORDS = ["▁the", "▁gate", "▁is", "▁open", "▁translate", "▁English", "▁to", "▁French:", "▁la", "▁porte"]
needs_apertium = pytest.mark.skipif(
    not shutil.which("apertium")
    or b"spa-eng" not in subprocess.run(["apertium", "-l"], capture_output=True).stdout,
    reason="needs apertium-eng-spa",
)


def write_tokeniser(folder, *more, **config):
    tokenizers = pytest.importorskip("tokenizers")
    tokens = ["<unk>", "<s>", "</s>", *WORDS, *more]
    tokeniser = tokenizers.Tokenizer(
        tokenizers.models.WordLevel({t: n for n, t in enumerate(tokens)}, "<unk>")
    )
    tokeniser.pre_tokenizer = tokenizers.pre_tokenizers.Metaspace()
    tokeniser.save(str(folder / "tokenizer.json"))
    (folder / "shared_vocabulary.json").write_text(json.dumps(tokens))
    (folder / "config.json").write_text(json.dumps(config))


@pytest.mark.parametrize(
    ("tokens", "config", "wanted"),
    [
        ([], {}, ([], ["</s>"], [])),
        ([], {"add_source_eos": True}, ([], [], [])),
        (["<extra_id_0>"], {}, (["▁translate", "▁English", "▁to", "▁French:"], ["</s>"], [])),
        ([">>deu<<", ">>fra<<"], {}, ([">>fra<<"], ["</s>"], [])),
        (["eng_Latn", "fra_Latn", "zho_Hans"], {}, (["eng_Latn"], ["</s>"], ["fra_Latn"])),
        (["__en__", "__fr__"], {}, (["__en__"], ["</s>"], ["__fr__"])),
    ],
    ids=["opus", "marian", "t5", "opus with many targets", "nllb", "m2m"],
)
def test_each_family_is_told_the_languages_in_its_own_way(tmp_path, tokens, config, wanted):
    write_tokeniser(tmp_path, *tokens, **config)
    assert Conventions(tmp_path).frame("en", "fr-CA") == wanted


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    """A random model, laid out as M2M-100 is."""
    specs, sentencepiece = pytest.importorskip("ctranslate2").specs, pytest.importorskip("sentencepiece")
    folder, random, width = tmp_path_factory.mktemp("tiny"), np.random.default_rng(0), 16
    with (folder / "sentencepiece.bpe.model").open("wb") as file:
        lines = iter(example_lines("en")["en"])
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=lines, model_writer=file, vocab_size=150, minloglevel=2
        )
    pieces = sentencepiece.SentencePieceProcessor(model_file=file.name)
    tokens = [*map(pieces.id_to_piece, range(150)), "__en__", "__fr__"]

    def fill(layer, rows, columns=width):
        layer.weight = random.normal(size=(rows, columns)).astype(np.float32) / 4

    def norm(*layers):
        for layer in layers:
            layer.gamma, layer.beta = np.ones(width, np.float32), np.zeros(width, np.float32)

    spec = specs.TransformerSpec.from_config(1, 2)
    (reading,), (writing,) = spec.encoder.layer, spec.decoder.layer
    for table in (spec.encoder.embeddings[0], spec.decoder.embeddings, spec.decoder.projection):
        fill(table, len(tokens))
    for attention, sizes in (
        (reading.self_attention, (3, 1)),
        (writing.self_attention, (3, 1)),
        (writing.attention, (1, 2, 1)),
    ):
        norm(attention.layer_norm)
        for layer, size in zip(attention.linear, sizes, strict=True):
            fill(layer, size * width)
    for network in (reading.ffn, writing.ffn):
        norm(network.layer_norm)
        fill(network.linear_0, width)
        fill(network.linear_1, width)
    norm(spec.encoder.layer_norm, spec.decoder.layer_norm)
    spec.decoder.projection.bias = np.array(
        [4 * (t == "</s>") - 20 * (t[0] != "▁" and t != "</s>") - 20 * (t == "▁") for t in tokens], np.float32
    )
    spec.register_source_vocabulary(tokens)
    spec.register_target_vocabulary(tokens)
    spec.validate()
    spec.optimize()
    spec.save(str(folder))
    return folder


def test_a_neural_model_translates_alike_in_any_batch_and_moves_with_the_model(folder, tiny, tmp_path):
    dragoman.add_engine(
        folder, "nn", ctranslate2=shutil.copytree(tiny, folder / "nn"), pairs="en-fr", tune=False
    )
    model = dragoman.load(folder.rename(tmp_path / "moved"))
    lines = [
        "Open the gate.",
        "Where is {name} now?",
        "The blue gate of the old garden is open.",
        "日本 is far",
    ]
    together = [best for best, *_ in model.alternatives(lines, "en", "fr", route="nn")]
    assert [own.text for own in together] == [model.translate(line, "en", "fr", route="nn") for line in lines]
    assert (
        {own.engine for own in together} == {"nn"}
        and "{name}" in together[1].text
        and "日本" in together[3].text
    )
    assert not any("__" in own.text or "▁" in own.text for own in together)


def test_a_folder_that_cannot_serve_is_explained(folder, tiny, tmp_path):
    copy = shutil.copytree(tiny, tmp_path / "copy")
    for spoil, pairs, message in [
        (lambda: None, "en-de", "no token for de"),
        (lambda: (copy / "model.bin").write_bytes(b"\6\0\0\0"), "en-fr", "cannot load the model"),
        ((copy / "sentencepiece.bpe.model").unlink, "en-fr", "tokeniser is missing"),
        ((copy / "model.bin").unlink, "en-fr", "no CTranslate2 model"),
    ]:
        spoil()
        with pytest.raises(dragoman.DragomanError, match=message):
            dragoman.add_engine(folder, "nn", ctranslate2=copy, pairs=pairs)


class WithoutCapitalUmlauts(Service):
    def translate(self, queries, source, target):
        return [[Hypothesis(f"{HOLE}xq"), Hypothesis(f"{HOLE}ffnet {HOLE}mit")] for _ in queries]

    def can_spell(self, text):
        return not set(text) & set("ÖÜ")


def test_letters_that_a_model_lacks_come_from_our_words_or_the_source(town_hall):
    engine = OutsideEngine("nn", WithoutCapitalUmlauts, town_hall._library.word_list("en", "de"))
    ((best,),) = engine.translate([Request(town_hall.tokeniser("en").segment("Does Ümit open"), "en", "de")])
    assert best.text == "Öffnet Ümit"


@needs_apertium
def test_apertium_is_a_pivot_leg_for_languages_without_data(folder):
    dragoman.add_engine(folder, "in", apertium="spa-eng")
    model = dragoman.add_engine(folder, "out", apertium="eng-spa")
    french = model.translate("¿Dónde es el <b>pasaporte</b> de {name}?", "es", "fr")
    assert "<b>passeport</b>" in french and "{name}" in french
    spanish = model.translate("Où se trouve la bibliothèque ?", "fr", "es")
    assert "biblioteca" in spanish
    marks = "The house costs $5 ^ 2 * [a] \\ b/c + #3 @ ~1."
    assert all(
        mark in model.translate(marks, "en", "es") for mark in ["casa", "$5 ^ 2 * [", "\\", "+ #3 @ ~1."]
    )
    with pytest.raises(dragoman.DragomanError, match=r"it has: .*eng-spa"):
        dragoman.add_engine(folder, "other", apertium="eng-fin")


@needs_apertium
def test_apertium_gives_the_same_in_any_order(folder, data):
    model = dragoman.add_engine(folder, "rules", apertium="eng-spa")
    lines = (data / "office" / "dev.en").read_text("utf-8").splitlines()[30:70]
    assert model.translate(lines, "en", "es") == model.translate(lines[::-1], "en", "es")[::-1]
