"""Random fields."""
