"""The model folder: training it, opening it and translating with it."""
