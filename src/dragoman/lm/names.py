"""The features by which an engine weighs its language models."""

WORD_MODEL, CLASS_MODEL, TUPLE_MODEL = "language model", "class model", "tuple model"


def word_model_names(count: int) -> list[str]:
    return [WORD_MODEL, *(f"{WORD_MODEL} {number}" for number in range(2, count + 1))]
