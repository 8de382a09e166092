"""Markov blankets."""
