"""XLIFF 1.1, 1.2 and 2: its segments and inline codes, and whole files as corpora."""
