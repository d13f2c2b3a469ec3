"""The translation memory: stored segments."""
