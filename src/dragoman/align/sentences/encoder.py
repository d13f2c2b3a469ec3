"""Sentence vectors from a sentence-transformers model of the BERT family, run by CTranslate2."""

import json
import os
import re
from collections.abc import Callable, Sequence
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from dragoman.errors import DragomanError
from dragoman.formats.files import AnyPath, read_text
from dragoman.kernels.ragged import Array, Ragged
from dragoman.kernels.workers import Workers, chunks

_LIBRARIES = ("ctranslate2", "huggingface_hub", "safetensors", "tokenizers")
_FIRST_POSITIONS = {"bert": 0, "roberta": 2, "xlm-roberta": 2, "camembert": 2}
_WEIGHTS = "model.safetensors"
_MOST_TOKENS, _BATCH_TOKENS = 256, 1024
_EXAMPLE = "sentence-transformers/LaBSE"


class Encoder:
    """Opening it checks the model, and downloads it if `name` is a name on the Hugging Face hub."""

    def __init__(self, name: AnyPath) -> None:
        if not all(map(find_spec, _LIBRARIES)):
            raise DragomanError('embeddings need the neural extra; install it with: pip install ".[neural]"')
        self._folder = Path(name) if Path(name).is_dir() else _download(os.fspath(name))
        for file in ("config.json", "tokenizer.json", _WEIGHTS):
            if not (self._folder / file).is_file():
                raise DragomanError(f"the model has no {file}; give one such as {_EXAMPLE}", name)
        self._config = _read_json(self._folder / "config.json")
        if (kind := self._config.get("model_type")) not in _FIRST_POSITIONS:
            raise DragomanError(
                f"a {kind} model cannot be run; give one of the BERT family, such as {_EXAMPLE}", name
            )
        self._first_position = _FIRST_POSITIONS[kind]
        self._by_first_token, self._projections = False, []
        listing = self._folder / "modules.json"
        for module in _read_json(listing) if listing.is_file() else []:
            home = self._folder / module["path"]
            if module["type"].endswith("Pooling"):
                self._by_first_token = _read_json(home / "config.json").get("pooling_mode_cls_token", False)
            elif module["type"].endswith("Dense"):
                self._projections.append(_projection(home))

    def __call__(self, texts: Sequence[str], workers: Workers) -> Array:
        """A vector of length 1 for each text."""
        import ctranslate2

        tokens = self._tokens(texts)
        used, numbers = np.unique(tokens.values, return_inverse=True)
        order = np.argsort(tokens.lengths, kind="stable")
        tokens = tokens.with_values(numbers).take(order)
        with TemporaryDirectory() as folder:
            self._convert(used, folder)
            network = ctranslate2.Encoder(folder, inter_threads=workers.threads, intra_threads=1)

        def encode(batch: slice) -> Array:
            part = tokens.cut(batch)
            return self._pooled(np.array(network.forward_batch(part.lists()).last_hidden_state), part.lengths)

        return np.concatenate(list(workers.map(encode, chunks(tokens.lengths, _BATCH_TOKENS))))[
            np.argsort(order)
        ]

    def _tokens(self, texts: Sequence[str]) -> Ragged:
        from tokenizers import Tokenizer

        try:
            tokeniser = Tokenizer.from_file(str(self._folder / "tokenizer.json"))
        except Exception as error:  # the library has no class of its own
            raise DragomanError(
                f"cannot read it ({error}); copy it again", self._folder / "tokenizer.json"
            ) from None
        tokeniser.no_padding()
        tokeniser.enable_truncation(
            min(_MOST_TOKENS, self._config["max_position_embeddings"] - self._first_position)
        )
        rows = [tokeniser.encode(text.encode(errors="replace").decode()).ids for text in texts]
        return Ragged.from_rows([row or [0] for row in rows])  # the network takes no empty text

    def _pooled(self, states: Array, lengths: Array) -> Array:
        present = np.arange(states.shape[1]) < lengths[:, None]
        vectors = states[:, 0] if self._by_first_token else states.mean(1, where=present[:, :, None])
        for project in self._projections:
            vectors = project(vectors)
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

    def _convert(self, used: Array, folder: str) -> None:
        """Only the tokens that occur are kept, since their table is most of a multilingual model."""
        from ctranslate2 import specs

        weight, config = _weights(self._folder / _WEIGHTS), self._config
        encoder = specs.TransformerEncoderSpec(
            config["num_hidden_layers"],
            config["num_attention_heads"],
            pre_norm=False,
            activation=specs.Activation.RELU if config["hidden_act"] == "relu" else specs.Activation.GELU,
            layernorm_embedding=True,
        )
        encoder.scale_embeddings = False
        encoder.embeddings[0].weight = weight("embeddings.word_embeddings.weight", used)
        positions = weight("embeddings.position_embeddings.weight")[self._first_position :]
        encoder.position_encodings.encodings = (
            positions + weight("embeddings.token_type_embeddings.weight")[0]
        )
        _set_norm(encoder.layernorm_embedding, weight, "embeddings.LayerNorm")
        for number, layer in enumerate(encoder.layer):
            _set_layer(layer, weight, f"encoder.layer.{number}")
        model = specs.TransformerEncoderModelSpec(encoder)
        model.config.layer_norm_epsilon = config["layer_norm_eps"]
        model.register_vocabulary([*map(str, range(1, len(used))), model.config.unk_token])
        model.validate()
        model.optimize(quantization="int8")
        model.save(folder)


def _set_layer(layer: Any, weight: Callable[..., Array], name: str) -> None:
    attention, feed = layer.self_attention, layer.ffn
    for linear, parts in (
        (attention.linear[0], [f"attention.self.{part}" for part in ("query", "key", "value")]),
        (attention.linear[1], ["attention.output.dense"]),
        (feed.linear_0, ["intermediate.dense"]),
        (feed.linear_1, ["output.dense"]),
    ):
        linear.weight = np.concatenate([weight(f"{name}.{part}.weight") for part in parts])
        linear.bias = np.concatenate([weight(f"{name}.{part}.bias") for part in parts])
    _set_norm(attention.layer_norm, weight, f"{name}.attention.output.LayerNorm")
    _set_norm(feed.layer_norm, weight, f"{name}.output.LayerNorm")


def _set_norm(norm: Any, weight: Callable[..., Array], name: str) -> None:
    norm.gamma, norm.beta = weight(f"{name}.weight"), weight(f"{name}.bias")


def _weights(path: Path) -> Callable[..., Array]:
    """Reads a tensor, or some rows of it, by the end of its name."""
    from safetensors import SafetensorError, safe_open

    try:
        file: Any = safe_open(path, "numpy")
    except (SafetensorError, OSError) as error:
        raise DragomanError(f"cannot read the weights ({error}); copy them again", path) from None
    names = file.keys()

    def weight(ending: str, rows: Array | None = None) -> Array:
        name = next((name for name in names if name.endswith(ending)), None)
        if name is None or (tensor := file.get_slice(name)).get_dtype() not in ("F16", "F32"):
            raise DragomanError(
                f"it has no {ending} of 16 or 32-bit floats; give a model such as {_EXAMPLE}", path
            )
        parts = [tensor[:]] if rows is None else [tensor[row : row + 1] for row in rows.tolist()]
        return np.concatenate(parts, dtype=np.float32)

    return weight


def _projection(home: Path) -> Callable[[Array], Array]:
    config, weight = _read_json(home / "config.json"), _weights(home / _WEIGHTS)
    matrix, bias = weight("linear.weight"), weight("linear.bias") if config.get("bias", True) else 0
    activation = np.tanh if config["activation_function"].endswith("Tanh") else np.asarray
    return lambda vectors: activation(vectors @ matrix.T + bias)


def _read_json(path: Path) -> Any:
    try:
        return json.loads(read_text(path))
    except json.JSONDecodeError as error:
        raise DragomanError("this is not JSON; copy the model again", path, error.lineno) from None


def _download(name: str) -> Path:
    """A model that is in the cache needs no network."""
    if not re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", name) or Path(name).parent.is_dir():
        raise DragomanError(f"there is no such folder; give one, or a model's name such as {_EXAMPLE}", name)
    from huggingface_hub import snapshot_download, try_to_load_from_cache

    if isinstance(cached := try_to_load_from_cache(name, _WEIGHTS), str):
        return Path(cached).parent
    try:
        return Path(snapshot_download(name, allow_patterns=["*.json", _WEIGHTS, f"*_Dense/{_WEIGHTS}"]))
    except Exception as error:  # of the hub, or of whichever HTTP library it uses
        cause = type(error).__name__
        raise DragomanError(
            f"cannot download it ({cause}); check the name and the network, or give a folder", name
        ) from None
