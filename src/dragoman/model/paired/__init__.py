"""Translated documents as training text: pairing the files, and then their sentences."""
