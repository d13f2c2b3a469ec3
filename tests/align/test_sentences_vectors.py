import json
import math

import numpy as np
import pytest
from reference.translations import OURS, THEIRS, documents, is_partition

import dragoman
from dragoman.align.sentences.aligner import align
from dragoman.align.sentences.encoder import Encoder
from dragoman.kernels.workers import Workers
from dragoman.metrics.beads import score_documents

WORDS, WIDTH, HEADS = ["[UNK]", "a", "b", "c", "d", "e"], 32, 2
LAYER = "encoder.layer.0."


def _random_weights():
    generator = np.random.default_rng(0)
    shapes = {
        f"embeddings.{name}_embeddings": (rows, WIDTH)
        for name, rows in (("word", len(WORDS)), ("position", 12), ("token_type", 2))
    }
    linear = (
        "attention.self.query",
        "attention.self.key",
        "attention.self.value",
        "attention.output.dense",
        "intermediate.dense",
        "output.dense",
    )
    shapes |= {LAYER + name: (WIDTH, WIDTH) for name in linear}
    shapes |= {
        f"{name}.LayerNorm": (WIDTH,) for name in ("embeddings", LAYER + "attention.output", LAYER + "output")
    }
    weights = {
        f"{name}.weight": generator.normal(len(shape) == 1, 0.25, shape) for name, shape in shapes.items()
    }
    weights |= {f"{name}.bias": generator.normal(0, 0.1, WIDTH) for name in shapes}
    return {name: weight.astype(np.float32) for name, weight in weights.items()}


def _naive_states(weights, text, first_position):
    def linear(name, states):
        return states @ weights[f"{LAYER}{name}.weight"].T + weights[f"{LAYER}{name}.bias"]

    def norm(name, states):
        states = (states - states.mean(1, keepdims=True)) / states.std(1, keepdims=True)
        return states * weights[f"{name}.LayerNorm.weight"] + weights[f"{name}.LayerNorm.bias"]

    words, positions, types = (
        weights[f"embeddings.{name}_embeddings.weight"] for name in ("word", "position", "token_type")
    )
    ids = [WORDS.index(word) for word in text.split()][: len(positions) - first_position]
    states = norm("embeddings", words[ids] + positions[first_position:][: len(ids)] + types[0])
    query, key, value = (
        linear(f"attention.self.{name}", states).reshape(len(ids), HEADS, -1)
        for name in ("query", "key", "value")
    )
    attention = np.exp(np.einsum("ihd,jhd->hij", query, key) / math.sqrt(WIDTH / HEADS))
    mixed = np.einsum("hij,jhd->ihd", attention / attention.sum(2, keepdims=True), value).reshape(
        states.shape
    )
    states = norm(LAYER + "attention.output", states + linear("attention.output.dense", mixed))
    inner = linear("intermediate.dense", states)
    inner = inner * (1 + np.vectorize(math.erf)(inner / math.sqrt(2))) / 2
    return norm(LAYER + "output", states + linear("output.dense", inner))


@pytest.fixture
def save(tmp_path):
    """Writes a tiny random model, and gives its weights."""
    pytest.importorskip("ctranslate2")
    from safetensors.numpy import save_file
    from tokenizers import Tokenizer, models, pre_tokenizers

    def write(kind="bert", projection=None):
        tokeniser = Tokenizer(models.WordLevel({word: number for number, word in enumerate(WORDS)}, "[UNK]"))
        tokeniser.pre_tokenizer = pre_tokenizers.Whitespace()
        tokeniser.save(str(tmp_path / "tokenizer.json"))
        save_file(weights := _random_weights(), tmp_path / "model.safetensors")
        sizes = {"num_hidden_layers": 1, "num_attention_heads": HEADS, "max_position_embeddings": 12}
        files = {"config.json": {"model_type": kind, "hidden_act": "gelu", "layer_norm_eps": 1e-12} | sizes}
        if projection is not None:
            files["modules.json"] = [
                {"path": name, "type": f"models.{name}"} for name in ("Pooling", "Dense")
            ]
            files["Pooling/config.json"] = {"pooling_mode_cls_token": True}
            files["Dense/config.json"] = {"bias": False, "activation_function": "activation.Tanh"}
        for name, content in files.items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_text(json.dumps(content))
        if projection is not None:
            save_file({"linear.weight": projection}, tmp_path / "Dense" / "model.safetensors")
        return weights

    return write


@pytest.mark.parametrize(
    ("kind", "first_position", "projected"), [("bert", 0, True), ("xlm-roberta", 2, False)]
)
def test_vectors_match_a_naive_forward_pass(tmp_path, save, kind, first_position, projected):
    projection = np.random.default_rng(1).normal(0, 0.3, (8, WIDTH)).astype(np.float32) if projected else None
    weights, texts = save(kind, projection), ["e c a", "c", "a c e " * 9, "e e"]
    for text, vector in zip(texts, Encoder(tmp_path)(texts, Workers(2)), strict=True):
        states = _naive_states(weights, text, first_position)
        expected = np.tanh(projection @ states[0]) if projected else states.mean(0)
        assert vector @ expected / np.linalg.norm(expected) == pytest.approx(1, abs=0.003)


def test_a_folder_serves_as_embeddings(tmp_path, save):
    save()
    source, target = ["a b c.", "d e.", "\u200b", "b b a."], ["a b c.", "d e.", "b b a."]
    beads = dragoman.align_sentences(source, target, embeddings=tmp_path).beads
    assert is_partition(beads, source, target)
    assert beads[0][:2] == ((0,), (0,))


def test_vectors_add_to_the_evidence():
    numbers = {word: number for side in (OURS, THEIRS) for number, word in enumerate(side)}

    def bags_of_words(texts, _workers):
        rows = [[numbers[word] for word in text.lower().replace(".", "").split()] for text in texts]
        bags = np.array([np.bincount(row or [0], minlength=len(OURS)) for row in rows])
        return bags / np.linalg.norm(bags, axis=1, keepdims=True)

    texts = [documents(8, seed, {seed % 8}) for seed in range(30)]
    with_them, without = (
        score_documents([(align(a, b, embed=embed), gold) for a, b, gold in texts])["f"]
        for embed in (bags_of_words, None)
    )
    assert with_them > without + 3


def test_a_model_that_cannot_be_run_is_named(tmp_path, save):
    save("t5")
    with pytest.raises(dragoman.DragomanError, match="a t5 model cannot be run"):
        Encoder(tmp_path)
    with pytest.raises(dragoman.DragomanError, match="no such folder"):
        Encoder(tmp_path / "missing")
    save()
    (tmp_path / "model.safetensors").write_text("cut short")
    with pytest.raises(dragoman.DragomanError, match="cannot read the weights"):
        Encoder(tmp_path)(["a"], Workers())


def test_a_missing_extra_names_the_command(monkeypatch, tmp_path):
    monkeypatch.setattr("dragoman.align.sentences.encoder.find_spec", lambda _: None)
    with pytest.raises(dragoman.DragomanError, match=r'pip install "\.\[neural\]"'):
        dragoman.align_sentences(["a"], ["b"], embeddings=tmp_path)
