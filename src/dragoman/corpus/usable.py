"""Which sentence pairs can be learnt from."""

from dragoman.kernels.ragged import Array

LONGEST_SEGMENT = 250  # tokens
_WIDEST_RATIO = 9


def faults(source_lengths: Array, target_lengths: Array) -> dict[str, Array]:
    """For each reason to skip a pair, the pairs that it is the first to apply to."""
    shorter, longer = source_lengths.clip(max=target_lengths), source_lengths.clip(min=target_lengths)
    empty = shorter == 0
    long = (longer > LONGEST_SEGMENT) & ~empty
    return {
        "an empty side": empty,
        f"more than {LONGEST_SEGMENT} tokens": long,
        f"one side over {_WIDEST_RATIO} times as long as the other": (longer > _WIDEST_RATIO * shorter)
        & ~empty
        & ~long,
    }
