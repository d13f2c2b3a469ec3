"""The phrase-based engine and its tables."""
