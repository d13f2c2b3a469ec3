"""The memory above the engines: it answers what it knows, and gives them hints for the rest."""
