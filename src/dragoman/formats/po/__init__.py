"""Gettext catalogues: their entries, headers and messages, and whole files as corpora."""
