"""The sizes that the tables and the kernels agree on."""

import numpy as np

from dragoman.kernels.ragged import Array

LONGEST = 62  # words on either side, so that a set of positions is the bits of a positive int64
MOST_FERTILE = 9  # words in a cept
CLASSES = 16

# The models differ only in their distortions: where the words of a cept go.
ABSOLUTE, RELATIVE, VACANCIES = 3, 4, 5

# A table of jumps is [context, class of the word, jump + LONGEST]. The first word of a cept has as its
# context the class of the last given word that emitted any. These are the other two contexts.
FIRST_CEPT, SAME_CEPT = CLASSES, CLASSES + 1


def within_limits(given: Array, emitted: Array) -> Array:
    """From their lengths: whether pairs are short enough, and their cepts have room for all emitted words."""
    roomy = emitted <= MOST_FERTILE * given + emitted // 2
    return roomy & (np.maximum(given, emitted) <= LONGEST)
