"""Independence, read from a directed graph."""
