"""Probabilities in a model whose tables are known."""
