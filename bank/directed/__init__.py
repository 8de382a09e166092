"""Directed models: what a graph says about the joint distribution."""
