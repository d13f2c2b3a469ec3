"""Documents: one module for each format, which hands over its text and writes it back."""
