"""Engines: each turns requests into ranked translations."""
