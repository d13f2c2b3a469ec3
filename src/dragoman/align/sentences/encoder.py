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

from dragoman.align.sentences.bert import EXAMPLE, FIRST_POSITIONS, convert, read_weights
from dragoman.errors import DragomanError
from dragoman.formats.files import AnyPath, read_text
from dragoman.kernels.ragged import Array, Ragged
from dragoman.kernels.workers import Workers, chunks

_LIBRARIES = ("ctranslate2", "huggingface_hub", "safetensors", "tokenizers")
_WEIGHTS = "model.safetensors"
_MOST_TOKENS, _BATCH_TOKENS = 256, 1024


class Encoder:
    """Opening it checks the model, and downloads it if `name` is a name on the Hugging Face hub."""

    def __init__(self, name: AnyPath) -> None:
        if not all(map(find_spec, _LIBRARIES)):
            raise DragomanError('embeddings need the neural extra; install it with: pip install ".[neural]"')
        self._folder = Path(name) if Path(name).is_dir() else _download(os.fspath(name))
        for file in ("config.json", "tokenizer.json", _WEIGHTS):
            if not (self._folder / file).is_file():
                raise DragomanError(f"the model has no {file}; give one such as {EXAMPLE}", name)
        self._config = _read_json(self._folder / "config.json")
        if (kind := self._config.get("model_type")) not in FIRST_POSITIONS:
            raise DragomanError(
                f"a {kind} model cannot be run; give one of the BERT family, such as {EXAMPLE}", name
            )
        self._first_position = FIRST_POSITIONS[kind]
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
            convert(self._config, read_weights(self._folder / _WEIGHTS), used, folder)
            network = ctranslate2.Encoder(folder, inter_threads=workers.threads, intra_threads=1)

        def encode(batch: slice) -> Array:
            part = tokens.cut(batch)
            return self._pooled(np.array(network.forward_batch(part.lists()).last_hidden_state), part.lengths)

        vectors = np.concatenate(list(workers.map(encode, chunks(tokens.lengths, _BATCH_TOKENS))))
        return vectors[np.argsort(order)]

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


def _projection(home: Path) -> Callable[[Array], Array]:
    config, weight = _read_json(home / "config.json"), read_weights(home / _WEIGHTS)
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
        raise DragomanError(f"there is no such folder; give one, or a model's name such as {EXAMPLE}", name)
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
