"""IBM Models 3, 4 and 5 (Brown et al. 1993), in which a given word emits a set of words: its cept."""
