"""Which sentence pairs can be learnt from."""

from dragoman.corpus.shifts import out_of_step
from dragoman.kernels.ragged import Array

LONGEST_SEGMENT = 250  # tokens
_WIDEST_RATIO = 9


def faults(source_lengths: Array, target_lengths: Array) -> dict[str, Array]:
    """For each reason to skip a pair, the pairs that it is the first to apply to. They must be in order."""
    shorter, longer = source_lengths.clip(max=target_lengths), source_lengths.clip(min=target_lengths)
    empty = shorter == 0
    long = (longer > LONGEST_SEGMENT) & ~empty
    lopsided = (longer > _WIDEST_RATIO * shorter) & ~empty & ~long
    return {
        "an empty side": empty,
        f"more than {LONGEST_SEGMENT} tokens": long,
        f"one side over {_WIDEST_RATIO} times as long as the other": lopsided,
        "lines out of step": out_of_step(source_lengths, target_lengths) & ~(empty | long | lopsided),
    }
