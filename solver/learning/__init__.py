"""Tables estimated from data."""
