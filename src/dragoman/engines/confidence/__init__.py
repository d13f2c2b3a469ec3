"""How likely a post-editor is to keep each word and each segment."""
