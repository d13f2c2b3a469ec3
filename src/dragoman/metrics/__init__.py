"""Translation metrics, as statistics that add up over sentences."""
