"""Choosing what to train and tune on."""
