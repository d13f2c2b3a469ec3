"""Example-based translation: match an example, align its parts, recombine."""
