"""Word links as `i-j`, a line for each sentence pair."""

import numpy as np

LINK = np.dtype([("source", "u2"), ("target", "u2"), ("score", "f4")])
