"""The linear model and its tuner."""
