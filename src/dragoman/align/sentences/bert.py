"""The weights of a model of the BERT family, and their conversion for CTranslate2."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from dragoman.errors import DragomanError
from dragoman.kernels.ragged import Array

FIRST_POSITIONS = {"bert": 0, "roberta": 2, "xlm-roberta": 2, "camembert": 2}  # by the kind of model
EXAMPLE = "sentence-transformers/LaBSE"

Weights = Callable[..., Array]


def convert(config: dict[str, Any], weight: Weights, used: Array, folder: str) -> None:
    """Only the tokens that occur are kept, since their table is most of a multilingual model."""
    from ctranslate2 import specs

    encoder = specs.TransformerEncoderSpec(
        config["num_hidden_layers"],
        config["num_attention_heads"],
        pre_norm=False,
        activation=specs.Activation.RELU if config["hidden_act"] == "relu" else specs.Activation.GELU,
        layernorm_embedding=True,
    )
    encoder.scale_embeddings = False
    encoder.embeddings[0].weight = weight("embeddings.word_embeddings.weight", used)
    positions = weight("embeddings.position_embeddings.weight")[FIRST_POSITIONS[config["model_type"]] :]
    encoder.position_encodings.encodings = positions + weight("embeddings.token_type_embeddings.weight")[0]
    _set_norm(encoder.layernorm_embedding, weight, "embeddings.LayerNorm")
    for number, layer in enumerate(encoder.layer):
        _set_layer(layer, weight, f"encoder.layer.{number}")
    model = specs.TransformerEncoderModelSpec(encoder)
    model.config.layer_norm_epsilon = config["layer_norm_eps"]
    model.register_vocabulary([*map(str, range(1, len(used))), model.config.unk_token])
    model.validate()
    model.optimize(quantization="int8")
    model.save(folder)


def _set_layer(layer: Any, weight: Weights, name: str) -> None:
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


def _set_norm(norm: Any, weight: Weights, name: str) -> None:
    norm.gamma, norm.beta = weight(f"{name}.weight"), weight(f"{name}.bias")


def read_weights(path: Path) -> Weights:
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
                f"it has no {ending} of 16 or 32-bit floats; give a model such as {EXAMPLE}", path
            )
        parts = [tensor[:]] if rows is None else [tensor[row : row + 1] for row in rows.tolist()]
        return np.concatenate(parts, dtype=np.float32)

    return weight
